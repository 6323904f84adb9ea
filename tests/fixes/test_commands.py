"""Fixes that ask for a command, followed in a real clone."""

import re
import shlex

import pytest

from reviewbot.evidence.git import git
from tests.support.cli import run
from tests.support.november import PATCH, WORLD, with_script
from tests.support.repo import RECIPE, commit, edited, submitting

RETUNED = edited(WORLD, RECIPE, "0.85", "0.9")


@pytest.fixture
def clone(tmp_path, monkeypatch):
    commit(tmp_path, WORLD)
    monkeypatch.chdir(tmp_path)
    git("switch", "-qc", "change")
    return tmp_path


def failures(capsys, check):
    ran = run(capsys, "check", "--only", check, "--offline", "--pr", "7", "--format=json")
    found = (one for result in ran.json["checks"] for one in result["findings"])
    return {one["code"]: one["fix"] for one in found if one["status"] in ("fail", "unverified")}


def follow(capsys, fix):
    (command,) = re.findall(r"`reviewbot ([^`]+)`", fix)
    assert run(capsys, *shlex.split(command)).code == 0


def test_the_command_writes_the_missing_changelog_entry(clone, capsys):
    commit(clone, RETUNED)
    before = failures(capsys, "consistency")
    follow(capsys, before.pop("consistency/unswept"))
    assert failures(capsys, "consistency") == before


def test_the_command_starts_a_waiver_that_lacks_only_its_answers(clone, capsys):
    commit(clone, submitting(with_script(PATCH, WORLD)))
    (fix,) = failures(capsys, "engine-patches").values()
    follow(capsys, fix)
    assert failures(capsys, "engine-patches")
    answers = iter(["It stalls on long prompts.", "example/engine#7", "Delete it once that ships."])
    waiver = clone / "docs/waiver/7.md"
    waiver.write_text(re.sub(r"(?m)^TODO:.*", lambda _: next(answers), waiver.read_text()))
    assert not failures(capsys, "engine-patches")


def test_merging_the_target_branch_ends_a_conflict(clone, capsys):
    commit(clone, submitting(RETUNED))
    git("switch", "-q", "main")
    commit(clone, edited(WORLD, RECIPE, "0.85", "0.8"))
    git("switch", "-q", "change")
    assert "Merge the target branch" in failures(capsys, "golden-al")["merge/conflict"]
    person = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    git(*person, "merge", "-q", "--no-gpg-sign", "--no-edit", "-X", "ours", "main")
    assert not failures(capsys, "golden-al")
