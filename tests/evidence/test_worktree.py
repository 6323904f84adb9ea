import shutil

import pytest

from reviewbot.errors import BrokenFile, InputError
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.tree import MAX_FILE_BYTES, changed_paths
from reviewbot.evidence.worktree import untracked_among, working_tree
from tests.support.repo import commit


def in_git(folder, *args):
    return GitRepository(folder).run(*args)


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_agrees_with_its_commit(folder):
    before = everything_in(folder)
    tree = working_tree(GitRepository(folder))
    texts = {path: tree.read(path) for path in tree.entries}
    assert everything_in(folder) == before
    committed = GitRepository(folder).tree(commit(folder, {}))
    assert tree.entries == committed.entries
    assert texts == {path: committed.read(path) for path in committed.entries}


def test_the_working_tree_has_uncommitted_changes(tmp_path):
    sha = commit(tmp_path, {"in/kept": "1", "edited": "1", "deleted": "1", ".gitignore": "junk"})
    repository = GitRepository(tmp_path / "in")
    assert working_tree(repository).commit == sha
    for name in ("edited", "new", "junk"):
        (tmp_path / name).write_text("2")
    (tmp_path / "deleted").unlink()
    tree = working_tree(repository)
    assert changed_paths(repository.tree(sha), tree) == ("deleted", "edited", "new")
    assert (tree.commit, tree.text("edited")) == (f"{sha}-dirty", "2")


@pytest.mark.parametrize("old", ["one\n", "one\r\n"])
@pytest.mark.parametrize(
    ("attributes", "setting"),
    [
        ("* text=auto", "core.autocrlf=false"),
        ("", "core.autocrlf=true"),
        ("log -text", "core.autocrlf=input"),
        ("", "core.splitIndex=true"),
        ("", "core.fileMode=false"),
    ],
)
def test_line_ends_and_modes_are_those_that_git_would_store(tmp_path, old, attributes, setting):
    commit(tmp_path, {"log": old})
    in_git(tmp_path, "config", *setting.split("="))
    (tmp_path / ".gitattributes").write_text(attributes)
    (tmp_path / "log").write_bytes(b"one\r\ntwo\r\n")
    (tmp_path / "log").chmod(0o755)
    assert_agrees_with_its_commit(tmp_path)


def test_a_folder_may_become_a_link_and_a_file_a_folder(tmp_path):
    commit(tmp_path, {"folder/file": "1", "file": "1"})
    shutil.rmtree(tmp_path / "folder")
    (tmp_path / "folder").symlink_to("file")
    (tmp_path / "file").unlink()
    (tmp_path / "file").mkdir()
    (tmp_path / "file/inner").write_text("2")
    assert_agrees_with_its_commit(tmp_path)


def test_a_staged_submodule_counts_without_a_checkout(tmp_path):
    commit(tmp_path, {"a": "1"})
    (tmp_path / "module").mkdir()
    in_git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    assert working_tree(GitRepository(tmp_path)).entries["module"].id == "1" * 40
    assert_agrees_with_its_commit(tmp_path)


def test_a_submodule_counts_at_the_commit_that_is_checked_out(tmp_path):
    commit(tmp_path / "module", {"a": "1"})
    in_git(tmp_path / "module", "init", "-q", str(tmp_path))
    commit(tmp_path, {})
    commit(tmp_path / "module", {"a": "2"})
    assert_agrees_with_its_commit(tmp_path)


def test_files_outside_a_sparse_checkout_are_not_deleted(tmp_path):
    sha = commit(tmp_path, {"in/a": "1", "out/b": "1"})
    in_git(tmp_path, "sparse-checkout", "set", "--sparse-index", "in")
    assert working_tree(GitRepository(tmp_path)).commit == sha


def test_a_linked_working_tree_has_its_own_index(tmp_path):
    commit(tmp_path / "a:b", {"a": "1"})
    in_git(tmp_path / "a:b", "worktree", "add", "-q", str(tmp_path / "linked"))
    (tmp_path / "linked/a").write_text("2")
    assert_agrees_with_its_commit(tmp_path / "linked")


def test_no_configured_command_runs(tmp_path):
    outer, inner, program = tmp_path / "outer", tmp_path / "outer/module", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    files = {"a": "1", "b": "1", ".gitattributes": "a filter=x=y\nb filter=long\n"}
    commit(inner, files)
    commit(outer, files)
    settings = {"filter.x=y.clean": program, "filter.long.process": program}
    settings |= {"filter.long.required": "true", "core.fsmonitor": program}
    for folder in (outer, inner):
        for key, value in settings.items():
            in_git(folder, "config", key, str(value))
        shutil.copy(program, folder / ".git/hooks/post-index-change")
        for name in "ab":
            (folder / name).write_text("2")
    repository = GitRepository(outer)
    assert [working_tree(repository).text(name) for name in "ab"] == ["2", "2"]
    assert untracked_among(repository, {"a", "module/a"}) == []
    assert not (tmp_path / "ran").exists()


def test_a_huge_untracked_file_is_listed_but_not_read(tmp_path):
    commit(tmp_path, {"a": "1"})
    with (tmp_path / "weights").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(BrokenFile):
        working_tree(GitRepository(tmp_path)).read("weights")


def test_what_git_cannot_add_is_named(tmp_path):
    commit(tmp_path, {"a": "1"})
    in_git(tmp_path, "init", "-q", "nested")
    with pytest.raises(InputError, match="nested"):
        working_tree(GitRepository(tmp_path))
