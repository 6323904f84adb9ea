"""The commit that a sign-off belongs to, and the pushes that it outlives."""

import pytest

from tests.gate.scene import AMD_NOTES, CHECKLIST, MAIN, SIGNOFF, bump
from tests.support.github.server import refusal
from tests.support.repo import CHANGELOG, CONFIG, MASTER, RECIPE

NOTES = "docs/notes.txt"
LINES = MAIN[AMD_NOTES]
OTHER_CONFIG = MAIN[MASTER].replace(CONFIG, "other-fp8-b200-sglang")


def retune(scene, **options):
    """A push that changes the launch, with a sweep of its own."""
    head = scene.replace(RECIPE, "0.85", "0.9", **options)
    if options.get("starts_run", True):
        scene.sweep()
    return head


def merge_main(scene, on_main, merged=None):
    scene.world.commit("main", on_main)
    return scene.world.push(on_main if merged is None else merged, merging="main")


def test_a_changed_launch_awaits_the_signers_confirmation(scene):
    signoff, signed = scene.start().sign(), scene.world.head()
    assert scene.gated() == "success"
    head = retune(scene)
    scene.world.edit(signoff, f"{SIGNOFF}\nA typo is gone.")
    scene.world.comment("author", f"/reviewbot confirm {head}")
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {signed}")
    scene.world.comment("nvidia-owner", f"Should I?\n> /reviewbot confirm {head}")
    thanks = scene.world.comment("nvidia-owner", "Thanks")
    scene.world.edit(thanks, f"/reviewbot confirm {head}", "author")
    assert scene.gated() == "pending"
    for said in ("mem-fraction-static", "`0.85` → `0.9`", RECIPE, f"/reviewbot confirm {head}"):
        assert said in scene.verdict()

    scene.world.comment("nvidia-owner", f"/reviewbot confirm `{head[:7]}`")
    assert scene.gated() == "success"
    assert scene.headline == "Passed"


def test_a_reworded_changelog_carries_over_but_a_changed_entry_does_not(scene):
    scene.start().sign()
    scene.replace(CHANGELOG, "[Refresh]", "[Use the new image]")
    assert scene.gated() == "success"
    assert "own code and launches are the same" in scene.verdict()

    scene.replace(CHANGELOG, "pr-link: XXX", "pr-link: XXX\n  evals-only: true")
    assert scene.gated() == "pending"
    assert "more than their wording" in scene.verdict()


def test_a_clean_merge_of_main_carries_over_even_in_files_that_both_changed(scene):
    ours = LINES.replace("Note 1", "First")
    scene.start({**bump(), NOTES: ours}, main={**MAIN, NOTES: LINES}).sign()
    on_main = {MASTER: MAIN[MASTER] + OTHER_CONFIG, NOTES: LINES.replace("Note 9", "Last")}
    merged = {MASTER: bump()[MASTER] + OTHER_CONFIG, NOTES: ours.replace("Note 9", "Last")}
    merge_main(scene, on_main, merged)
    assert scene.gated() == "success"

    scene.replace(NOTES, "Note 5", "Slipped in")
    assert scene.gated() == "pending"
    assert f"- `{NOTES}`" in scene.verdict()


def test_a_rebase_carries_over(scene):
    scene.start().sign()
    scene.world.commit("main", {"README.md": "Hello\n"})
    scene.world.push(bump(), parent="main")
    scene.sweep()
    assert scene.gated() == "success"


def test_a_launch_that_main_changed_needs_a_new_sweep_and_that_a_confirmation(scene):
    scene.start().sign()
    scene.world.commit("main", {RECIPE: MAIN[RECIPE].replace("0.85", "0.7")})
    assert (scene.gated(), scene.description) == ("failure", "Rejected by sweep")
    head = scene.merge_main()
    assert (scene.gated(), scene.description) == ("failure", "Rejected by sweep")
    scene.sweep()
    assert scene.gated() == "pending"
    assert "0.7" in scene.verdict().partition("since the sign-off")[2]
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {head}")
    assert scene.gated() == "success"


def test_a_merge_that_undoes_what_main_did_does_not_carry_over(scene):
    main = {**MAIN, MASTER: MAIN[MASTER] + OTHER_CONFIG}
    scene.start(main=main).sign()
    on_main = {MASTER: MAIN[MASTER] + OTHER_CONFIG.replace("v1.0.0", "v2.0.0"), AMD_NOTES: "New\n"}
    merge_main(scene, on_main, merged={})
    assert scene.gated() == "pending"
    assert "`other-fp8-b200-sglang`" in scene.verdict().partition("since the sign-off")[2]
    assert f"- `{AMD_NOTES}`" in scene.verdict()


@pytest.mark.parametrize("kind", ["pullrequestreview", "discussion_r"])
def test_a_review_belongs_to_its_own_commit_whenever_it_was_submitted(scene, kind):
    reviewed = scene.start().world.head()
    retune(scene)
    scene.sign(kind=kind, commit=reviewed)
    assert scene.gated() == "pending"
    assert f"written for `{reviewed[:12]}`" in scene.verdict()


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("**Reviewed commit:** `{old}`", "pending"),
        ("I went through {short} line by line.", "pending"),
        ("Commit: 0123abc", "pending"),
        ("The first sweep, on {short}, was too slow.", "success"),
        ("Compared {short} with {new}.", "success"),
    ],
)
def test_a_quoted_commit_outranks_the_time(scene, line, state):
    old = scene.start().world.head()
    new = retune(scene)
    scene.sign(body=f"{SIGNOFF}\n{line.format(old=old, short=old[:7], new=new)}")
    assert scene.gated() == state


def test_editing_the_quote_away_does_not_move_the_signoff(scene):
    old = scene.start().world.head()
    retune(scene)
    scene.world.edit(scene.sign(body=f"{SIGNOFF}\nReviewed commit: {old}"), SIGNOFF)
    assert scene.gated() == "pending"


def test_a_later_commit_cannot_claim_a_name_that_was_quoted_before_it(scene):
    signoff = scene.start().sign()
    confirmation = scene.world.comment("nvidia-owner", "")
    head = retune(scene)
    # As if the author had forged a commit to fit what the signer had written.
    signoff.revisions = [("nvidia-owner", signoff.at, f"{SIGNOFF}- Revision {head}")]
    confirmation.revisions = [("nvidia-owner", confirmation.at, f"/reviewbot confirm {head[:7]}")]
    assert scene.gated() == "pending"


def test_a_signoff_on_a_push_that_started_no_run_does_not_cover_the_push_before(scene):
    scene.start({**bump(), NOTES: "Hidden\n"}, source="vendor/bench")
    scene.world.push({NOTES: "Shown\n"}, starts_run=False)
    scene.sign()
    assert scene.gated() == "success"
    scene.world.push({NOTES: "Hidden\n"})
    assert scene.gated() == "pending"


def test_without_the_activity_log_a_push_that_started_no_run_is_not_taken_for_signed(scene):
    scene.start().github.fail("/activity", refusal(404, "Not Found"))
    head = retune(scene, starts_run=False)
    scene.sign()
    assert scene.gated() == "pending"
    scene.sweep()
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {head}")
    assert scene.gated() == "success"


def test_with_nothing_to_date_it_a_signoff_awaits_confirmation(scene):
    scene.start().sign()
    scene.world.pulls[7].pushes.clear()
    scene.world.runs.clear()
    assert scene.gated() == "pending"
    assert "cannot be dated" in scene.verdict()


def test_a_commit_that_github_no_longer_has_awaits_confirmation(scene):
    scene.start().sign(kind="pullrequestreview", commit="1" * 40)
    assert scene.gated() == "pending"
    assert "could not be compared" in scene.verdict()


def test_the_checklist_is_the_one_in_force_when_the_signoff_was_last_confirmed(scene):
    scene.start().sign()
    item = "- [ ] Read the change.\n"
    longer = MAIN[CHECKLIST].replace(item, f"{item}- [ ] Counted the licences.\n")
    scene.world.commit("main", {CHECKLIST: longer})
    assert scene.gated() == "success"
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {scene.world.head()}")
    assert (scene.gated(), scene.description) == ("failure", "Rejected by checklist")


def test_nothing_is_published_when_the_head_moves_during_a_run(scene):
    scene.start().sign()

    def push_first(answer):
        scene.replace(RECIPE, "0.85", "0.9")
        return answer()

    scene.github.fail("/jobs", push_first, times=1)
    ran = scene.gate()
    assert (ran.code, scene.state, scene.world.verdicts()) == (0, None, [])
    assert [status["state"] for status in scene.world.statuses] == ["pending"]
    assert "moved during this run" in ran.err


@pytest.mark.parametrize("way_back", ["forward", "forced", "forced, with no run", "none"])
def test_a_push_that_cannot_be_dated_needs_a_confirmation(scene, way_back):
    hidden = scene.start({**bump(), NOTES: "Hidden\n"}, source="vendor/bench").world.head()
    scene.github.fail("/activity", refusal(404, "Not Found"))
    if way_back != "none":
        scene.world.push({NOTES: "Shown\n"}, starts_run=False)
    scene.sign()
    if way_back == "forward":
        scene.world.push({NOTES: "Hidden\n"})
    elif way_back != "none":
        scene.world.move(hidden, starts_run=way_back == "forced")
    assert scene.gated() == ("success" if way_back == "none" else "pending")


@pytest.mark.parametrize(
    ("added", "state"),
    [
        ("Reviewed commit: {head}", "success"),
        ("Looked again at {short}.", "success"),
        ("Sweep: {web}/actions/runs/{new_run}", "success"),
        ("Sweep: {web}/actions/runs/{old_run}", "pending"),
        ("Reviewed commit: {signed}", "pending"),
        ("<!-- {head} -->", "pending"),
        ("Fixed a typo.", "pending"),
    ],
)
def test_an_edit_renews_the_signoff_only_if_it_points_to_the_head(scene, added, state):
    signoff, signed, old_run = scene.start().sign(), scene.world.head(), scene.swept.id
    head = retune(scene)
    names = {"head": head, "short": head[:7], "signed": signed, "web": scene.github.web}
    text = added.format(**names, old_run=old_run, new_run=scene.swept.id)
    scene.world.edit(signoff, f"{SIGNOFF}\n{text}")
    assert scene.gated() == state

    scene.replace(RECIPE, "0.9", "0.95")
    scene.sweep()
    scene.world.edit(signoff, f"{signoff.body}\nAnother typo.")
    assert scene.gated() == "pending"
