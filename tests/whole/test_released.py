"""What release 0.1.0 (commit 8a0791d) documented and saved still works.

The files in `released/` came from that commit, and must never be written anew: the check from its
manual, the policy from `init`, the baseline from `audit` and the bundle from `verify --save`.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reviewbot.evidence.bundle import read_bundle, write_bundle
from reviewbot.policy.load import load_policy, shipped_policy
from tests.support.cli import run
from tests.support.example import REJECTED, SCRIPT
from tests.support.launches import project
from tests.support.repo import RECIPE, commit, submitting

RELEASED = Path(__file__).with_name("released")
BUNDLE = RELEASED / "bundle.json.gz"
SAVED = json.loads(gzip.decompress(BUNDLE.read_bytes()))


def install_the_example(folder):
    """As pip would lay out a third party's package."""
    for name in ("my_checks", "my_checks-1.dist-info"):
        (folder / name).mkdir(parents=True)
    shutil.copy(RELEASED / "eager_mode.py", folder / "my_checks")
    (folder / "my_checks-1.dist-info/METADATA").write_text("Name: my-checks\nVersion: 1\n")
    (folder / "my_checks-1.dist-info/entry_points.txt").write_text(
        "[reviewbot.checks]\neager-mode = my_checks.eager_mode\n"
    )


@pytest.mark.parametrize(
    ("args", "status", "places"), [({"enforce-eager": True}, "warn", [RECIPE]), ({}, "pass", [])]
)
def test_the_example_check_runs(tmp_path, args, status, places):
    """The manual's policy makes it advisory, so its failure is a warning."""
    install_the_example(tmp_path / "site")
    policy = "version: 1\nchecks:\n  eager-mode: {number: 20, advisory: true}\n"
    files = project("vllm", args, files={".github/reviewbot.yaml": policy})
    commit(tmp_path / "repo", files)
    commit(tmp_path / "repo", submitting(files))
    options = ("--base", "HEAD~", "--only", "eager-mode", "--offline", "--format", "json")
    done = subprocess.run(
        [sys.executable, "-m", "reviewbot", "check", "--repo", tmp_path / "repo", *options],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    (check,) = json.loads(done.stdout)["checks"]
    assert (check["title"], check["status"]) == ("Eager mode", status)
    assert [finding["path"] for finding in check["findings"]] == places


def test_the_policy_opens_as_saved_and_with_its_examples_switched_on():
    saved = (RELEASED / "policy.yaml").read_text()

    def opened(text):
        return load_policy(None, {".github/reviewbot.yaml": text.encode()}.get)

    assert opened(saved).checks == shipped_policy().checks
    examples = saved[saved.index("## ") :].replace("\n# ", "\n")
    checks = opened(f"version: 1\n{examples}").checks
    assert (checks["recipe-match"].advisory, str(checks["metrics"].starts)) == (True, "2027-02-01")


def test_the_baseline_hides_what_it_lists(tmp_path, capsys):
    commit(tmp_path, REJECTED)
    audit = ("audit", "--repo", tmp_path, "--only", "engine-patches", "--offline")
    plain = run(capsys, *audit, "--format", "json")
    assert [finding["path"] for finding in plain.json["checks"][0]["findings"]] == [SCRIPT]
    known = run(capsys, *audit, "--format", "json", "--baseline", RELEASED / "baseline.json")
    assert (plain.code, known.code, known.json["checks"][0]["findings"]) == (1, 0, [])


def test_the_bundle_opens_whole(tmp_path):
    write_bundle(tmp_path / "again", read_bundle(BUNDLE))
    assert gzip.decompress((tmp_path / "again").read_bytes()) == gzip.decompress(
        BUNDLE.read_bytes()
    )


def test_the_bundle_replays_as_saved_but_for_what_it_lacks(capsys):
    ran = run(capsys, "replay", BUNDLE, "--format", "json")
    now = {check["id"]: check["status"] for check in ran.json["checks"]}
    assert (ran.code, ran.json["head"]) == (0, SAVED["verdict"]["head"])
    assert {
        check["id"]: check["status"] for check in SAVED["verdict"]["checks"]
    }.items() <= now.items()
    # That release did not read the cluster behind a recipe, published evals or published points.
    assert ran.json["notices"][0].startswith("The bundle lacks 3 pieces")
