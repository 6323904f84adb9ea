"""The action and the workflows that `reviewbot init` writes."""

import json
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
    zizmor = ("zizmor", "--offline", "--strict-collection", "--no-config")
    lint(*zizmor, str(ROOT / "action.yml"), CI)
    # Upstream demands this persona of any workflow.
    lint(*zizmor, "--persona", "auditor", *installed)


def test_actionlint_finds_nothing(installed):
    lint("actionlint", CI, *installed)


def test_every_event_reaches_the_gate():
    assert GATE["on"]["issue_comment"]["types"] == ["created", "edited", "deleted"]
    assert RELAY["name"] in GATE["on"]["workflow_run"]["workflows"]
    relayed = {f"{event} {kind}" for event, its in RELAY["on"].items() for kind in its["types"]}
    assert relayed >= {
        *(f"pull_request {kind}" for kind in ("opened", "reopened", "synchronize", "closed")),
        *(f"pull_request_review {kind}" for kind in ("submitted", "edited", "dismissed")),
        *(f"pull_request_review_comment {kind}" for kind in ("created", "edited", "deleted")),
        "merge_group checks_requested",
    }


def test_only_the_default_branch_runs_with_a_write_token():
    assert RELAY["permissions"] == {}
    assert not any("permissions" in job for job in RELAY["jobs"].values())
    assert set(GATE["on"]) == {
        "issue_comment",
        "workflow_run",
        "workflow_dispatch",
        "push",
        "schedule",
    }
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


# `gh api`, with the files in `api/` for GitHub's replies. It notes each status that is posted.
GH = r"""
path=api/$(echo "${2#repos/example/bench/}" | sed 's/?.*//' | tr / _)
case "$path" in api/statuses_*) echo "${path#*_} $5 $7" >> posted; exit;; esac
case "$*" in *@-*) cat > /dev/null;; esac
[ -f "$path" ] || { echo '{"message": "Bad Gateway"}'; exit 1; }
while [ $# -gt 0 ] && [ "$1" != --jq ]; do shift; done
if [ $# -gt 0 ]; then jq -r "$2" "$path"; else cat "$path"; fi
"""
CONTEXT, HEAD, ENFORCING = "codeowner-signoff-verify", "a" * 40, "# mode: trial\nversion: 1\n"
ERROR = f"{HEAD} state=error context={CONTEXT}"
PULL = {"pulls_7": {"head": {"sha": HEAD}}}


def shown(**states):
    contexts = {"gate": CONTEXT, "side": f"{CONTEXT} (side)", "trial": f"{CONTEXT} (trial)"}
    statuses = [{"context": contexts.get(key, key), "state": it} for key, it in states.items()]
    return {f"commits_{HEAD}_status": {"statuses": statuses}}


def finish(step, folder, replies, **env):
    if shutil.which("jq") is None:
        pytest.skip("jq is not installed")
    (folder / "api").mkdir()
    for name, reply in replies.items():
        (folder / "api" / name).write_text(reply if isinstance(reply, str) else json.dumps(reply))
    env = {"GITHUB_REPOSITORY": "example/bench", **env}
    return run_step(step, folder, {"gh": GH, "sleep": ":"}, **env)


@pytest.mark.parametrize(
    ("policy", "replies", "env", "posted"),
    [
        (ENFORCING, PULL | shown(gate="success", lint="success"), {"NUMBER": "7"}, [ERROR]),
        (ENFORCING, shown(), {"COMMIT": HEAD, "EVENT": "pull_request"}, [ERROR]),
        (ENFORCING, shown(gate="failure"), {"COMMIT": HEAD}, []),
        (ENFORCING, shown(side="success", trial="success"), {"COMMIT": HEAD}, [f"{ERROR} (side)"]),
        (ENFORCING, {"git_ref_pull_7_head": {"object": {"sha": HEAD}}}, {"NUMBER": "7"}, [ERROR]),
        (
            ENFORCING,
            PULL | shown(gate="pending"),
            {"EVENT": "workflow_dispatch", "TITLE": fork_title(7, HEAD), "COMMIT": "b" * 40},
            [ERROR],
        ),
        (
            ENFORCING,
            {"pulls": [PULL["pulls_7"], {"head": {"sha": "b" * 40}}]} | shown(gate="success"),
            {"GITHUB_EVENT_NAME": "push"},
            [ERROR],
        ),
        ("gate: {mode: trial}", shown(gate="success"), {"COMMIT": HEAD}, []),
        ("gate:\n  mode:\n    trial", shown(trial="success"), {"COMMIT": HEAD}, []),
        ("extends: other.yaml", shown(trial="success"), {"COMMIT": HEAD}, []),
        (None, shown(trial="success"), {"COMMIT": HEAD}, []),
        (None, shown(gate="success"), {"COMMIT": HEAD}, [ERROR]),
    ],
)
def test_the_last_step_closes_the_gate_outside_a_trial(tmp_path, policy, replies, env, posted):
    step = GATE["jobs"]["gate"]["steps"][-1]
    assert "failure() || cancelled()" in step["if"]
    policies = {"contents_.github_reviewbot.yaml": policy} if policy else {}
    (tmp_path / "posted").touch()
    done = finish(step, tmp_path, replies | policies, **env)
    assert (done.returncode, (tmp_path / "posted").read_text().splitlines()) == (0, posted)


@pytest.mark.parametrize(("status", "code"), [("complete", 0), ("failed", 1), ("pending", 1)])
def test_the_nightly_job_learns_whether_its_upload_was_processed(tmp_path, status, code):
    step = template("reviewbot-nightly.yml")["jobs"]["scan"]["steps"][-1]
    (tmp_path / "reviewbot.sarif").write_text("{}")
    replies = {
        "code-scanning_sarifs": {"id": "one"},
        "code-scanning_sarifs_one": {"processing_status": status},
    }
    done = finish(step, tmp_path, replies)
    assert (done.returncode, status in done.stdout) == (code, True)


def test_the_first_releases_workflows_work_with_this_action():
    for file in (ROOT / "tests/whole/released/workflows").iterdir():
        for name, job in yaml.safe_load(file.read_text())["jobs"].items():
            ours = [step for step in job["steps"] if "/reviewbot@" in step.get("uses", "")]
            assert {key for step in ours for key in step.get("with", ())} <= {*ACTION["inputs"]}
            if ours:
                assert job["permissions"] == template(file.name)["jobs"][name]["permissions"]


def test_the_pins_cover_every_dependency():
    pinned = dict(re.findall(r"^([\w.-]+)==(\S+)", PINS, re.M))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for text in (*project["project"]["dependencies"], *project["build-system"]["requires"]):
        wanted = Requirement(text)
        name = canonicalize_name(wanted.name)
        assert name in pinned, f"action-requirements.txt lacks {text}"
        assert pinned[name] in wanted.specifier


@pytest.mark.parametrize("name", ["action-requirements.txt", "action-installer.txt"])
def test_the_pins_are_hashed_and_name_no_index(name):
    pins = (ROOT / name).read_text()
    lines = [line for line in pins.replace("\\\n", "").splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w-]+==[\w.]+( +--hash=sha256:\w{64})+", line) for line in lines)
    assert "://" not in pins
