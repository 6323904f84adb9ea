"""Whether a finding is new, or on the target branch already."""

from dataclasses import replace

import pytest

from reviewbot.engine import origins
from reviewbot.engine.run import run_checks
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside
from tests.support import cookbook, patches
from tests.support.patches import EDIT, ENGINE, SETUP
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, edited, facts_of, judge, submitting

SHARED = "configs/srt-recipes/agentic.yaml"
PATCHED = patches.project(EDIT)


def streaming(interval, files=PROJECT):
    line = "        mem-fraction-static"
    return edited(files, RECIPE, line, f"        stream-interval: {interval}\n{line}")


def origin(base, head, check="consistency", code="stream-interval", config=CONFIG, **options):
    result = judge(check, base, submitting(head, config), **options)
    (finding,) = (one for one in result.findings if one.code == code)
    return finding.origin


SLOW = streaming(100)
MOVED = edited(SLOW, MASTER, "agentic.yaml", "moved.yaml") | {
    RECIPE: None,
    RECIPE.replace("agentic", "moved"): SLOW[RECIPE],
}


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        (PROJECT, SLOW, "new"),
        (streaming(80), SLOW, "new"),
        (SLOW, SLOW, "target"),
        (SLOW, edited(SLOW, RECIPE, "base:", "# The lines move.\nbase:"), "target"),
        (SLOW, edited(SLOW, MASTER, "[4, 8]", "[4, 8, 16]"), "target"),
        (SLOW, MOVED, None),
        (streaming("'@fabric.interval'"), SLOW, None),
        (edited(SLOW, MASTER, "  model: example/Demo-FP8\n", ""), SLOW, None),
        (edited(SLOW, RECIPE, "base:", "base: ["), SLOW, None),
    ],
)
def test_a_fault_of_a_submitted_config(base, head, expected):
    assert origin(base, head) == expected


def test_an_old_fault_of_a_submitted_config_still_fails():
    assert judge("consistency", SLOW, submitting(SLOW)).status == "fail"


def test_a_renamed_config_brings_nothing_new():
    assert origin(SLOW, edited(SLOW, MASTER, CONFIG, "renamed"), config="renamed") is None


def test_a_fault_that_spreads_to_more_of_the_old_points_is_neither():
    row = "      - {tp: 8, kv-offloading: none, conc-list: [64], srt-recipe: %s.yaml}\n"
    other = {RECIPE.replace("agentic", "other"): PROJECT[RECIPE]}
    base, head = (
        SLOW | other | {MASTER: SLOW[MASTER] + row % name} for name in ("other", "agentic")
    )
    assert origin(base, head) is None


def test_it_is_the_target_branchs_tip_that_counts():
    assert origin(SLOW, SLOW, target=PROJECT) != "target"
    assert origin(SLOW, SLOW, target=PROJECT) != "new"
    assert origin(PROJECT, SLOW, target=SLOW) == "target"


@pytest.mark.parametrize(("target", "expected"), [(SLOW, "target"), (PROJECT, "merge-base")])
def test_a_config_that_is_only_reached(target, expected):
    head = SLOW | {SHARED: SLOW[SHARED] + "environment: {SHARED: '1'}\n"}
    facts = facts_of(SLOW, head)
    facts = replace(facts, target_tree=facts_of(target, target).head_tree)
    (result,) = run_checks(facts, ["consistency"]).results
    assert [one.origin for one in result.findings if one.inherited] == [expected]


@pytest.mark.parametrize(
    ("base", "script", "expected"),
    [
        (PROJECT, EDIT, "new"),
        (PATCHED, EDIT, "target"),
        (PATCHED, EDIT.replace("s/a/b/", "s/a/c/"), "new"),
        (PATCHED, f"{EDIT}\nsed -i s/a/b/ {ENGINE}/sampler.py", None),
    ],
)
def test_a_patch(base, script, expected):
    head = PATCHED | {SETUP: f"#!/bin/bash\n{script}\n"}
    assert origin(base, head, "engine-patches", "edits-source") == expected


def test_a_fault_of_the_changelog_entry_is_new():
    head = edited(
        submitting(PROJECT), "perf-changelog.yaml", "XXX", "https://example.invalid/pull/1"
    )
    assert origin(PROJECT, head, code="changelog-link") == "new"


def test_a_fault_of_the_signoff_is_on_neither_branch(tmp_path):
    sources, files = cookbook.publish(tmp_path), cookbook.project("vllm")
    for details in ("No link", "https://recipes.vllm.ai/example/Other"):
        (finding,) = cookbook.submitted(files, sources, details).findings
        assert (finding.status, finding.origin) == ("fail", None)


def test_nobody_is_asked_about_the_earlier_configs(hub):
    def drafting_with(name, **env):
        args = {"speculative-algorithm": "EAGLE3", "speculative-draft-model-path": name}
        return cookbook.project(agg=args, env=env)

    base = drafting_with("example/Old")
    head = drafting_with("example/New", SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE="1")
    outside = Outside()
    assert origin(base, head, "draft-precision", "lowers-draft", outside=outside) is None
    assert {path.split("/")[2] for path, _ in hub.requests} == {"New"}
    assert not any("Old" in question for question in outside.ledger.answers)
    assert not outside.ledger.lacking


def test_a_bundle_need_not_hold_what_only_the_audit_reads():
    facts = facts_of(PROJECT, submitting(SLOW), target=streaming(80))
    ledger, blobs = Ledger(sealed=True), facts.target_tree.blobs
    absent = facts.target_tree.blob_id(RECIPE)
    blobs.read = lambda blob: ledger.ask(blob, bytes, bytes) if blob == absent else blobs[blob]
    outside = Outside(offline=True, ledger=ledger)
    (result,) = run_checks(replace(facts, outside=outside), ["consistency"]).results
    assert ([one.origin for one in result.findings], ledger.lacking) == ([None], set())


def test_too_many_points_are_not_audited(monkeypatch):
    monkeypatch.setattr(origins, "MOST_POINTS", 1)
    assert origin(SLOW, SLOW) is None


def test_an_audit_has_no_origins():
    (finding,) = judge("consistency", SLOW, SLOW, audit=True).findings
    assert finding.origin is None
