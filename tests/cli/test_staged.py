"""`check --staged`, and the pre-commit hook that runs it."""

import subprocess
import sys

import pytest
import yaml

from reviewbot.evidence.git import git_environment
from tests.support import ROOT
from tests.support.cli import run
from tests.support.november import SETUP, with_script
from tests.support.repo import CHANGELOG, PROJECT, RECIPE, commit, submitting

SCRIPT = f"{SETUP}/prepare.sh"
STRAY = "configs/old-master.yaml"
EDITED = submitting(with_script("true\n", PROJECT)) | {STRAY: "a: ["}


@pytest.mark.parametrize(
    ("added", "options", "is_committed"),
    [
        ([RECIPE, CHANGELOG, SCRIPT], [], True),
        ([RECIPE, CHANGELOG], [], False),
        ([RECIPE, SCRIPT], [], False),
        ([RECIPE, SCRIPT], ["--all"], True),
        ([SCRIPT], [RECIPE, CHANGELOG, SCRIPT], True),
        ([RECIPE, CHANGELOG, SCRIPT], [RECIPE, CHANGELOG], False),
    ],
)
def test_the_hook_judges_what_is_being_committed(tmp_path, added, options, is_committed):
    commit(tmp_path, PROJECT)
    (tmp_path / SETUP).mkdir(parents=True)
    for path, text in EDITED.items():
        (tmp_path / path).write_text(text)
    (definition,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    hook = tmp_path / ".git/hooks/pre-commit"
    command = f"'{sys.executable}' -m {definition['entry']} --offline"
    hook.write_text(f"#!/bin/sh\nexec {command} --only consistency,engine-patches\n")
    hook.chmod(0o755)

    def git(*args):
        person = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        words = ["git", "-C", tmp_path, *person, *args]
        return subprocess.run(words, capture_output=True, text=True, env=git_environment())

    git("add", *added)
    done = git("commit", "--no-gpg-sign", "-m", "Change", *options)
    assert (done.returncode == 0) == is_committed, done.stderr
    assert ("Rejected" in done.stderr) != is_committed
    assert (f"{SCRIPT}, which is untracked" in done.stderr) == (SCRIPT not in added)


def test_a_commit_has_nothing_staged(capsys):
    ran = run(capsys, "check", "--staged", "--head", "HEAD")
    assert (ran.code, "--staged does not go with --head" in ran.err) == (2, True)
