"""Whole verdicts as people read them. `UPDATE_SNAPSHOTS=1` writes the files anew."""

import os
from dataclasses import replace
from pathlib import Path

import click
import pytest

from reviewbot.engine.steps import steps_of
from reviewbot.report.markdown import verdict_comment
from reviewbot.report.text import verdict_text
from tests.fixes.pull import Pull, arg, config, recipe, restore, row, script
from tests.support.patches import EDIT
from tests.support.repo import CHANGELOG

FOLDER = Path(__file__).with_name("snapshots")
CHECKS = ("codeowner", "upstream-images", "engine-patches", "golden-al", "consistency", "coverage")

# What the target branch has, and what the pull request does.
CHANGES = {
    "two-faults": ((), [config("image", "vendor/tuned:v1"), restore(CHANGELOG)]),
    "old-and-new": (arg("stream-interval", 100), [script(EDIT), recipe("plugins", ["fast"])]),
    "cannot-launch": ((), row("srt-recipe", "agentc.yaml")),
    "held": ((), recipe("plugins", ["fast"])),
    "warned": (recipe("plugins", ["fast"]), arg("mem-fraction-static", 0.9)),
}


def verdict_of(name):
    given, change = CHANGES[name]
    pull = Pull(given, None)
    pull.make(change)
    # The list of changes and the policy's closing line have tests of their own.
    return replace(pull.verdict(CHECKS), head="a" * 40, changes=(), not_covered="code quality")


@pytest.mark.parametrize("name", CHANGES)
def test_the_wording(name):
    verdict = verdict_of(name)
    for ending, text in (("md", verdict_comment(verdict)), ("txt", verdict_text(verdict))):
        file = FOLDER / f"{name}.{ending}"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            file.write_text(click.unstyle(text), encoding="utf-8")
        assert click.unstyle(text) == file.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", sorted(CHANGES.keys() - {"warned"}))
def test_the_first_15_lines_say_what_blocks_who_acts_and_what_to_do(name):
    verdict = verdict_of(name)
    opening = "\n".join(verdict_comment(verdict).splitlines()[:15]).replace("\\", "")
    steps = steps_of(verdict)
    assert steps
    for step in steps:
        assert step.cause in opening
        assert f"| {step.actor} | {step.action} |" in opening
