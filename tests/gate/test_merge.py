"""The gate judges what would be merged, and survives upstream's merge script."""

import pytest

from tests.gate.events import PUSH
from tests.gate.scene import AMD_NOTES, CODEOWNERS, FAULTY_SIGNOFF, MAIN, bump
from tests.support.november import PATCH, SETUP, with_script
from tests.support.repo import CHANGELOG, CONFIG, MASTER, RECIPE, submitting

SCRIPT = f"{SETUP}/prepare.sh"
RETUNED = {RECIPE: MAIN[RECIPE].replace("0.85", "0.7")}
OTHER = "other-fp8-b200-sglang"
OTHER_CONFIG = MAIN[MASTER].replace(CONFIG, OTHER)


def test_a_patch_to_an_unused_script_loses_its_success_when_main_begins_to_use_it(scene):
    scene.start({SCRIPT: PATCH}, main={**MAIN, SCRIPT: "true\n"}).sign()
    assert scene.gated() == "success"
    scene.world.commit("main", {RECIPE: with_script("", MAIN)[RECIPE]})
    scene.gate(*PUSH)
    assert scene.state == "failure"
    assert "engine-patches" in scene.description


def test_the_merge_script_leaves_the_gate_open(scene):
    """Main had changed the launch before the sweep, and has since appended to the changelog."""
    scene.start().world.commit("main", RETUNED)
    scene.sweep()
    scene.sign()
    changelog = submitting(MAIN, OTHER)[CHANGELOG].replace("XXX", "https://example.invalid/pull/6")
    scene.world.commit("main", {CHANGELOG: changelog, MASTER: OTHER_CONFIG + MAIN[MASTER]})
    assert scene.gated() == "success"

    scene.world.comment("admin", f"/reuse-sweep-run {scene.swept.id}")
    link = "https://github.com/example/bench/pull/7"
    resolved = submitting({CHANGELOG: changelog})[CHANGELOG].replace("XXX", link)
    scene.merge_main({CHANGELOG: resolved, MASTER: OTHER_CONFIG + bump()[MASTER]})
    scene.world.run(path=scene.swept.path, jobs=[("agentic / ", "skipped", 1)])
    assert scene.gated() == "success"


@pytest.mark.parametrize("claim", ["none", "of another head", "gone"])
def test_without_a_sound_trial_merge_main_counts_as_not_swept(scene, claim):
    scene.start().world.commit("main", RETUNED)
    scene.world.open(bump() | {"README.md": "Hello\n"}, number=8)
    merges = {"none": None, "of another head": scene.world.trial_merge(8), "gone": "1" * 40}
    scene.sweep(merge=merges[claim])
    scene.sign()
    assert (scene.gated(), scene.description) == ("failure", "Rejected by sweep")


def test_a_sweep_on_an_old_trial_merge_is_stale_however_late_it_started(scene):
    old = scene.start().swept.merge
    scene.world.commit("main", RETUNED)
    scene.sweep(merge=old)
    scene.sign()
    assert (scene.gated(), scene.description) == ("failure", "Rejected by sweep")
    assert "Merge the target branch and push" in scene.verdict()


def test_another_conflict_is_named_and_cannot_be_accepted(scene):
    scene.start().sign()
    scene.world.commit("main", {MASTER: MAIN[MASTER].replace("v1.0.0", "v1.0.1")})
    scene.world.comment("admin", "/reviewbot accept all In a hurry")
    assert (scene.gated(), scene.description) == ("failure", "Rejected by merge")
    assert f"`{MASTER}` conflicts" in scene.verdict()


def test_a_finding_points_to_the_line_at_the_head(scene):
    scene.start({**bump(), MASTER: bump()[MASTER].replace("lmsysorg/", "vendor/")}).sign()
    scene.world.commit("main", {MASTER: OTHER_CONFIG + MAIN[MASTER]})
    assert f"(upstream-images),file={MASTER},line=2::" in scene.gate().out


def test_an_acceptance_lapses_when_main_changes_what_was_accepted(scene):
    scene.start().sign(body=FAULTY_SIGNOFF)
    scene.world.comment("admin", "/reviewbot accept all Agreed")
    scene.world.commit("main", {AMD_NOTES: "Unrelated\n"})
    assert scene.gated() == "success"
    scene.world.commit("main", RETUNED)
    assert scene.gated() == "failure"


def test_a_stack_is_judged_by_the_rules_of_its_base_and_under_its_context(scene):
    scene.world.commit("main", {**MAIN, ".github/reviewbot.yaml": scene.policy()})
    scene.world.commit("below", {CODEOWNERS: "* @author\n", AMD_NOTES: "New\n"}, parent="main")
    scene.world.commit("main", {"README.md": "Hello\n"})
    scene.world.open(bump(), base="below", stack_base="main")
    scene.sweep()
    scene.sign("author")
    assert (scene.gated(), scene.description) == ("failure", "Rejected by codeowner")
    # The file of AMD's is in the pull request below.
    scene.sign()
    assert scene.gated() == "success"
