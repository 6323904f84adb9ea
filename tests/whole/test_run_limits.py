"""The limits on a whole run, each lowered so that a small repository passes it."""

import pytest

from tests.support.cli import run
from tests.support.repo import PROJECT, commit, submitting

NOTES = {f"docs/note-{n}.md": "x" * 100 for n in range(5)}


def check(capsys, folder, *args):
    return run(capsys, "check", "--repo", folder, "--offline", "--only", "coverage", *args)


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("facts.core.MAX_CHANGED_FILES", 5, "has 6 files, which is past the limit of 5"),
        ("evidence.git.MAX_BYTES_READ", 100, "must read are past the limit"),
        ("evidence.outside.MAX_SECONDS", -1, "minutes of processor time"),
    ],
)
def test_a_change_past_a_limit_gets_no_verdict(tmp_path, capsys, monkeypatch, limit, value, words):
    base, head = commit(tmp_path, PROJECT), commit(tmp_path, submitting(PROJECT) | NOTES)
    assert check(capsys, tmp_path, "--base", base, "--head", head).code == 0
    monkeypatch.setattr(f"reviewbot.{limit}", value)
    ran = check(capsys, tmp_path, "--base", base, "--head", head)
    assert (ran.code, ran.out) == (2, "")
    assert words in ran.err


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_UNTRACKED_FILES", 4, "5 files are untracked, which is past the limit of 4"),
        ("MAX_BYTES_READ", 499, "the untracked files are past the limit"),
    ],
)
def test_too_much_untracked_is_refused_until_it_is_ignored(
    tmp_path, capsys, monkeypatch, limit, value, words
):
    commit(tmp_path, PROJECT)
    (tmp_path / "docs").mkdir()
    for path, text in NOTES.items():
        (tmp_path / path).write_text(text)
    monkeypatch.setattr(f"reviewbot.evidence.worktree.{limit}", value)
    ran = check(capsys, tmp_path)
    assert ran.code == 2
    assert words in ran.err
    assert check(capsys, tmp_path, "--head", "HEAD").code == 0
    (tmp_path / ".gitignore").write_text("docs/\n")
    assert check(capsys, tmp_path).code == 0
