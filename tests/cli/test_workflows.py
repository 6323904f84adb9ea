"""The action and the workflows that `reviewbot init` writes."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reviewbot.cli.main import main
from tests.support import ROOT
from tests.support.runs import fork_title

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
CI = str(ROOT / ".github/workflows/ci.yml")
PINS = (ROOT / "action-requirements.txt").read_text()


def template(name):
    workflow = yaml.safe_load((ROOT / "reviewbot/templates" / name).read_text())
    # YAML 1.1 reads the key `on` as true.
    return {**workflow, "on": workflow[True]}


GATE, RELAY = template("reviewbot.yml"), template("reviewbot-relay.yml")


@pytest.fixture
def installed(tmp_path):
    (tmp_path / ".git").mkdir()
    assert main(["init", "--repo", str(tmp_path), "--action", "example/reviewbot@" + "a" * 40]) == 0
    return sorted(map(str, tmp_path.glob(".github/workflows/*.yml")))


def lint(program, *arguments):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if (found := shutil.which(program, path=path)) is None:
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([found, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_zizmor_finds_nothing(installed):
    lint("zizmor", "--offline", "--strict-collection", str(ROOT / "action.yml"), CI, *installed)


def test_actionlint_finds_nothing(installed):
    lint("actionlint", CI, *installed)


def test_every_event_reaches_the_gate():
    assert GATE["on"]["issue_comment"]["types"] == ["created", "edited", "deleted"]
    assert RELAY["name"] in GATE["on"]["workflow_run"]["workflows"]
    relayed = {f"{event} {kind}" for event, its in RELAY["on"].items() for kind in its["types"]}
    assert relayed >= {
        *(f"pull_request {kind}" for kind in ("opened", "reopened", "synchronize")),
        *(f"pull_request_review {kind}" for kind in ("submitted", "edited", "dismissed")),
        *(f"pull_request_review_comment {kind}" for kind in ("created", "edited", "deleted")),
        "merge_group checks_requested",
    }


def test_only_the_default_branch_runs_with_a_write_token():
    assert RELAY["permissions"] == {}
    assert not any("permissions" in job for job in RELAY["jobs"].values())
    assert set(GATE["on"]) == {"issue_comment", "workflow_run", "workflow_dispatch"}
    assert "checkout" not in str(GATE["jobs"])
    for workflow in (GATE, template("reviewbot-nightly.yml")):
        for job in workflow["jobs"].values():
            assert "write" not in job["permissions"].values() or "default_branch" in job["if"]


def run_step(step, folder, programs, **env):
    """Run a step as Actions does, with stand-ins for the programs that it calls."""
    for name, script in programs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    env |= {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "RUNNER_TEMP": str(folder)}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("command", "output", "report", "words"),
    [
        ("gate", "", None, ["gate", "--bundles", "{}/reviewbot-bundles"]),
        ("audit", "", "summary", ["audit"]),
        ("audit", "report", "report", ["audit"]),
    ],
)
def test_the_action_passes_on_arguments_as_words_and_keeps_the_exit_code(
    tmp_path, command, output, report, words
):
    (step,) = (step for step in ACTION["runs"]["steps"] if step.get("name") == "Run reviewbot")
    programs = {"reviewbot-venv/bin/reviewbot": "printf '%s\\n' \"$@\"; exit 1"}
    inputs = {"COMMAND": command, "ARGUMENTS": "--only *\n$HOME", "OUTPUT": output}
    done = run_step(step, tmp_path, programs, **inputs, GITHUB_STEP_SUMMARY="summary")
    printed = (tmp_path / report).read_text() if report else done.stdout
    expected = [*(word.format(tmp_path) for word in words), "--only", "*", "$HOME"]
    indent = "    " if report == "summary" else ""
    assert printed.splitlines() == [indent + word for word in expected]
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("event", "title", "numbers"),
    [
        ("pull_request", fork_title(7, "a" * 40), "3-4"),
        ("workflow_dispatch", fork_title(7, "a" * 40), "7"),
        ("workflow_dispatch", "e2e Test - an experiment", ""),
    ],
)
def test_runs_are_grouped_by_pull_request(tmp_path, event, title, numbers):
    (step,) = GATE["jobs"]["locate"]["steps"]
    programs = {"gh": "echo 3; echo 4"}
    run_step(step, tmp_path, programs, EVENT=event, TITLE=title, GITHUB_OUTPUT="output")
    assert (tmp_path / "output").read_text() == f"numbers={numbers}\n"


def test_the_pins_cover_every_dependency():
    pinned = dict(re.findall(r"^([\w.-]+)==(\S+)", PINS, re.M))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for text in (*project["project"]["dependencies"], *project["build-system"]["requires"]):
        wanted = Requirement(text)
        name = canonicalize_name(wanted.name)
        assert name in pinned, f"action-requirements.txt lacks {text}"
        assert pinned[name] in wanted.specifier


def test_the_pins_are_hashed_and_name_no_index():
    lines = [line for line in PINS.replace("\\\n", "").splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w-]+==[\w.]+( +--hash=sha256:\w{64})+", line) for line in lines)
    assert "://" not in PINS
