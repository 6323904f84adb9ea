import pytest

from reviewbot.errors import BrokenFile, InputError
from reviewbot.evidence.git import GitRepository, git
from reviewbot.evidence.tree import MAX_FILE_BYTES
from reviewbot.evidence.worktree import default_branch
from tests.support.repo import Symlink, commit, tree_of


def test_odd_file_names_are_read_whole(tmp_path):
    files = {"-rf": "dash", "two\nlines": "newline", "模型 1.yaml": "wide", "a\tb": "tab"}
    sha = commit(tmp_path, files)
    tree = GitRepository(tmp_path).tree(sha)
    assert {path: tree.text(path) for path in tree.entries} == files


def test_links_are_followed_inside_the_repository_only():
    tree = tree_of(
        {
            "real/file": "text",
            "folder": Symlink("real"),
            "real/up": Symlink("../real/file"),
            "out": Symlink("../secret"),
            "absolute": Symlink("/etc/passwd"),
            "loop": Symlink("loop"),
        }
    )
    assert tree.text("folder/file") == tree.text("real/up") == tree.text("real/../real/file")
    assert [tree.text(p) for p in ("out", "absolute", "loop", "../real/file")] == [None] * 4


def test_a_file_past_the_limit_is_refused_and_reading_goes_on(tmp_path):
    sha = commit(tmp_path, {"big": b"x" * (MAX_FILE_BYTES + 1), "small": "ok"})
    tree = GitRepository(tmp_path).tree(sha)
    with pytest.raises(BrokenFile, match="limit of 16 MiB"):
        tree.read("big")
    assert tree.text("small") == "ok"


def test_a_ref_cannot_be_an_option(tmp_path):
    commit(tmp_path, {"a": "1"})
    with pytest.raises(InputError, match="is not a commit"):
        GitRepository(tmp_path).resolve("--all")


def test_a_hook_does_not_redirect_us(tmp_path, monkeypatch):
    ours = commit(tmp_path / "ours", {"a": "1"})
    commit(tmp_path / "other", {"b": "2"})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    assert GitRepository(tmp_path / "ours").resolve("HEAD") == ours


def test_the_default_branch_is_upstreams_when_there_is_one(tmp_path):
    commit(tmp_path / "source", {"a": "1"})
    clone = tmp_path / "clone"
    git("clone", "-q", str(tmp_path / "source"), str(clone))
    assert default_branch(GitRepository(clone)) == "origin/main"
    git("-C", str(clone), "remote", "add", "-f", "upstream", str(tmp_path / "source"))
    assert default_branch(GitRepository(clone)) == "upstream/main"
