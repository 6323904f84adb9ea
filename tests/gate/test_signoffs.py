"""Which comments are sign-offs, and which of those count."""

import pytest

from reviewbot.gate.statements import MARKER
from reviewbot.signoff.comment import OPENING
from tests.gate.scene import (
    AMD_NOTES,
    CODEOWNERS,
    FAULTY_SIGNOFF,
    FORM,
    MAIN,
    POLICY,
    SIGNOFF,
    bump,
)
from tests.support.github.world import BOT
from tests.support.repo import CHANGELOG, RECIPE, submitting


@pytest.mark.parametrize("kind", ["issuecomment", "pullrequestreview", "discussion_r"])
def test_each_kind_of_comment_can_sign_off_and_deleting_it_withdraws_the_pass(scene, kind):
    signoff = scene.start().sign(kind=kind)
    assert scene.gated() == "success"
    assert scene.headline == "Passed"
    assert scene.world.status()["target_url"].endswith(scene.world.verdicts()[0].key)

    scene.world.delete(signoff)
    assert scene.gated() == "pending"
    assert scene.headline == "Waiting for a signer"


def test_the_one_comment_is_updated_in_place_and_only_when_it_changes(scene):
    signoff = scene.start().sign(body=FAULTY_SIGNOFF)
    assert (scene.gated(), scene.description) == ("failure", "Rejected by checklist")
    assert scene.headline.startswith("Rejected")

    scene.world.edit(signoff, SIGNOFF)
    assert [scene.gated(), scene.gated()] == ["success", "success"]
    assert scene.headline == "Passed"
    assert len(scene.world.verdicts()[0].revisions) == 2
    states = [status["state"] for status in scene.world.statuses]
    assert states == ["pending", "failure", "pending", "success"]


def test_look_alikes_are_no_signoffs(scene):
    scene.start().world.roles["reminder[bot]"] = "write"
    scene.sign("reminder[bot]")
    scene.sign("stranger")
    scene.sign(body="".join(f"> {line}\n" for line in SIGNOFF.split("\n")) + "\nThanks!")
    scene.sign(body=f"To sign off, start a comment with `{OPENING}` and tick:\n- [x] this")
    scene.sign(body=FORM)
    scene.sign(body=f"<!-- codeowner-signoff-verify signoff=issuecomment-1 -->\n{SIGNOFF}")
    unsubmitted = scene.sign(kind="pullrequestreview", state="PENDING")
    scene.sign(kind="discussion_r", review=unsubmitted.id)
    assert (scene.gated(), scene.description) == ("pending", "Awaiting a CODEOWNER's sign-off")
    assert "`stranger` does not count: they have no write access" in scene.verdict()


def test_a_fenced_form_with_a_remark_is_the_signoff_of_whoever_it_names(scene):
    fenced = f"```\n{SIGNOFF}\nSigned: `amd-owner`\n```\nSee above."
    scene.start().sign(body=fenced)
    assert scene.gated() == "pending"
    scene.sign(body=fenced.replace("amd-owner", "nvidia-owner"))
    assert scene.gated() == "success"


def test_an_imitation_of_our_marker_changes_nothing(scene):
    scene.start().sign(body=FAULTY_SIGNOFF)
    forged = f"{MARKER}\n### ✅ Passed"
    imitations = [scene.world.comment(login, forged) for login in ("stranger", "other[bot]")]
    assert scene.gated() == "failure"
    assert [len(post.revisions) for post in imitations] == [1, 1]

    scene.world.edit(scene.world.verdicts()[0], forged, "author")
    assert scene.gated() == "failure"
    assert scene.headline.startswith("Rejected")


def test_an_edit_by_anyone_else_voids_it_for_good(scene):
    signoff = scene.start().sign(body=FAULTY_SIGNOFF)
    scene.github.page_size = 2
    scene.world.edit(signoff, SIGNOFF, "author")
    for number in range(3):
        scene.world.edit(signoff, f"{SIGNOFF}- Note {number}")
    assert scene.gated() == "pending"
    assert "is void, since `author` edited it" in scene.verdict()

    scene.sign()
    assert scene.gated() == "success"
    assert scene.headline == "Passed"
    assert "void" not in scene.verdict()


@pytest.mark.parametrize("is_inline", [False, True])
def test_dismissing_the_review_withdraws_the_pass(scene, is_inline):
    review = scene.start().sign(body="" if is_inline else SIGNOFF, kind="pullrequestreview")
    scene.sign(kind="discussion_r", review=review.id) if is_inline else review
    assert scene.gated() == "success"
    review.state = "DISMISSED"
    assert scene.gated() == "pending"
    assert "was dismissed" in scene.verdict()


def test_only_the_newest_signoff_of_a_signer_counts(scene):
    scene.start().sign()
    scene.sign(body=FAULTY_SIGNOFF)
    assert scene.gated() == "failure"


def test_someone_who_owns_nothing_neither_opens_nor_shuts_the_gate(scene):
    scene.start().sign("writer")
    assert (scene.gated(), scene.description) == ("failure", "Rejected by codeowner")
    scene.sign()
    scene.sign("author")
    assert scene.gated() == "success"
    assert "The sign-off by `author` does not pass `codeowner`" in scene.verdict()


def test_both_vendors_files_take_one_sound_signoff_from_each(scene):
    scene.start({**bump(), AMD_NOTES: "Changed\n"}).sign()
    assert scene.gated() == "failure"
    assert "`amd-owner`" in scene.verdict()

    amd = scene.sign("amd-owner", FAULTY_SIGNOFF)
    assert (scene.gated(), scene.description) == ("failure", "Rejected by checklist")
    assert scene.headline.startswith("Rejected")

    scene.world.edit(amd, SIGNOFF)
    assert scene.gated() == "success"
    assert scene.headline == "Passed"

    head = scene.replace(AMD_NOTES, "Changed", "Changed again")
    scene.world.comment("amd-owner", f"/reviewbot confirm {head}")
    assert scene.gated() == "pending"
    assert scene.description == "Awaiting /reviewbot confirm from nvidia-owner"


@pytest.mark.parametrize(
    ("members", "state"),
    [({"writer": "active"}, "success"), ({"writer": "pending"}, "failure"), (None, "failure")],
    ids=["member", "invited", "unreadable"],
)
def test_a_team_counts_only_when_it_shows_an_active_member(scene, members, state):
    scene.start(main={**MAIN, CODEOWNERS: "* @example/vendor\n"}).sign("writer")
    scene.world.teams = {"example/vendor": members} if members else {}
    assert scene.gated() == state, scene.verdict()
    assert ("could not be verified" in scene.verdict()) == (members is None)


@pytest.mark.parametrize("owner", ["@SemiAnalysisAI/core", "@admin"])
def test_a_change_of_no_launch_that_needs_no_signoff_passes_in_silence(scene, owner):
    comment_only = {RECIPE: f"# A remark.\n{MAIN[RECIPE]}", "README.md": "Hello\n"}
    scene.start(comment_only, main={**MAIN, CODEOWNERS: f"* {owner}\n"})
    assert (scene.gated(), scene.description) == ("success", "No sign-off is needed")
    assert scene.world.verdicts() == []


@pytest.mark.parametrize(
    ("policy", "state"),
    [("extends: strict", "success"), ("checks: {sweep: null}", "pending"), ("checs:", "failure")],
)
def test_where_no_signoff_is_needed_a_new_policy_is_still_judged(scene, policy, state):
    main = {**MAIN, CODEOWNERS: "/amd/ @amd-owner\n"}
    scene.start({POLICY: scene.policy(policy)}, main=main)
    assert scene.gated() == state


def test_where_no_signoff_is_needed_a_changed_launch_is_still_judged(scene):
    skipping = (
        "mem-fraction-static: 0.85\n        json-model-override-args: '{\"num_hidden_layers\": 2}'"
    )
    scene.start({RECIPE: MAIN[RECIPE].replace("mem-fraction-static: 0.85", skipping)})
    assert scene.gated() == "failure"
    assert "architecture" in scene.description

    entry = {CHANGELOG: submitting(MAIN)[CHANGELOG]}
    scene.world.push({RECIPE: MAIN[RECIPE].replace("0.85", "0.9"), **entry})
    scene.sweep()
    assert scene.gated() == "success"
    assert "Skipped" not in scene.verdict()
    assert "preview" not in scene.verdict()

    scene.world.push({RECIPE: MAIN[RECIPE], CHANGELOG: MAIN[CHANGELOG], "README.md": "Hello\n"})
    assert scene.gated() == "success"
    assert "No sign-off is needed" in scene.verdict()


def test_a_pull_request_cannot_rewrite_the_rules_that_judge_it(scene):
    lax = scene.policy("checks:\n  codeowner: {advisory: true}\n")
    scene.start({**bump(), CODEOWNERS: "* @author\n", ".github/reviewbot.yaml": lax}).sign("author")
    assert (scene.gated(), scene.description) == ("failure", "Rejected by codeowner")


def test_the_policy_can_make_a_check_advisory(scene):
    scene.start(policy="checks:\n  checklist: {advisory: true}\n").sign(body=FAULTY_SIGNOFF)
    assert (scene.gated(), scene.description) == ("success", "Verified, with warnings")
    assert scene.headline == "Passed, with 1 warning"
    assert scene.world.verdicts()[0].author == BOT
