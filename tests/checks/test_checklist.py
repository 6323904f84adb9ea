import re

import pytest

from reviewbot.engine.run import run_checks
from reviewbot.engine.steps import steps_of
from tests.support.forms import CLEAN, TEMPLATE, line_with, policy_with, with_details
from tests.support.launches import model_list
from tests.support.patches import outcome
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import PROJECT, facts_of, judge, submitting, told

PAGE = "docs/PR_REVIEW_CHECKLIST.md"
EVALS, PATCHES, GOLDEN = "passes evals", "does not patch", "golden curve"


def checked(signoff, files=PROJECT, **options):
    return judge("checklist", files, submitting(files), signoff=signoff, **options)


def rewritten(words, new, text=CLEAN):
    return text.replace(line_with(words), new and f"{new}\n")


def with_item(item):
    return {
        **PROJECT,
        PAGE: "```\n" + TEMPLATE.text.replace("\n\n###", f"\n- [ ] {item}\n\n###") + "```\n",
    }


def test_the_ticked_template_passes():
    assert checked(CLEAN).status == "pass"


def test_without_a_signoff_a_local_run_skips():
    assert checked(None).status == "skipped"


@pytest.mark.parametrize("text", [CLEAN.partition("\n")[2], TEMPLATE.text, "LGTM"])
def test_what_the_gate_would_not_take_for_a_signoff_fails_once(text):
    (finding,) = checked(text).findings
    assert (finding.status, finding.code) == ("fail", "no-signoff")
    assert "no sign-off" in finding.message


@pytest.mark.parametrize(
    ("words", "new"),
    [
        (EVALS, "Evals pass"),
        (EVALS, "Evals"),
        (EVALS, "Verified evals"),
        (EVALS, "Eval run: https://example.invalid/runs/1"),
        (EVALS, "Ran evals, all green"),
        (EVALS, "Ran evals ✅"),
        (EVALS, "Ran evals. They passed."),
        ("Docker Hub", "Ran vLLM and SGLang from Docker Hub"),
        (EVALS, "Evals: passed, no failures https://example.invalid/runs/1"),
        (EVALS, "Seen that the same run passes evals. It does not regress, and should not fail."),
        (EVALS, "Seen that the same run passes evals（评测通过）"),
        (PATCHES, "No engine patches"),
        (PATCHES, "Confirmed that the pull request doesn’t patch the engine"),
        (GOLDEN, "Golden AL: doesn't apply, no speculative agentic configs here"),
        ("architecture", "Model architecture unchanged"),
        ("append-only", "Confirmed that an append-only change leaves every existing point (N/A)"),
    ],
)
def test_shortening_and_remarks_are_fine(words, new):
    assert checked(rewritten(words, f"- [x] {new}")).status == "pass"


@pytest.mark.parametrize(
    ("words", "new"),
    [
        (EVALS, "Seen that the same run does not pass evals."),
        (EVALS, "Seen that the same run fails evals."),
        (EVALS, "Seen that the same run passes evals, except on B200."),
        (EVALS, "Not confirmed that the same run passes evals."),
        (EVALS, "Evals didn't pass"),
        (EVALS, "Ran evals"),
        (EVALS, "Evals were run: https://example.invalid/runs/1"),
        (EVALS, "Confirmed that this PR runs evals."),
        (PATCHES, "Confirmed that the pull request patches the engine."),
        (PATCHES, "Engine is patched"),
        ("Linked the", "Linked the published page, or the open upstream pull request."),
        ("Linked the", "Linked the published page, or the unmerged upstream pull request."),
    ],
)
def test_a_change_of_meaning_fails(words, new):
    (finding,) = checked(rewritten(words, f"- [x] {new}")).findings
    assert (finding.status, finding.code) == ("fail", "reworded")
    assert "is ticked, but its wording" in finding.message


def test_each_missing_item_is_the_only_one_reported():
    for item in TEMPLATE.items:
        (finding,) = checked(rewritten(item.text, "")).findings
        assert item.text[:40] in finding.message
        assert "is missing" in finding.message


def test_a_second_copy_of_one_item_stands_for_no_other():
    doubled = rewritten("engine's cookbook", line_with("Linked the").strip())
    assert told(checked(doubled)) == "fail: missing"


@pytest.mark.parametrize("new", ["", line_with(GOLDEN).replace("[x]", "[ ]")])
def test_an_item_fails_only_where_it_applies(new):
    text, drafting = rewritten(GOLDEN, new.strip()), project(aggregated(DRAFTING))
    assert checked(text).status == "warn"
    assert checked(text, drafting).status == "fail"
    assert checked(text, policy=policy_with("checklist", idle_item="fail")).status == "fail"


def test_the_append_only_item_applies_when_the_changelog_says_so():
    head = submitting(PROJECT, append_only=True)
    assert (
        told(judge("checklist", PROJECT, head, signoff=rewritten("append-only", "")))
        == "fail: missing"
    )


@pytest.mark.parametrize(
    ("remark", "details", "status"),
    [
        ("", "Looks good.", "fail"),
        (" https://example.invalid/runs/1", "See https://example.invalid/evals", "fail"),
        (" <!-- the lane is down -->", "Looks good.", "fail"),
        (" The lane is down.", "Looks good.", "hold"),
        ("", "No eval lane exists yet.", "hold"),
    ],
)
def test_an_unticked_item_needs_a_reason(remark, details, status):
    unticked = line_with(EVALS).strip().replace("[x]", "[ ]") + remark
    assert outcome(checked(rewritten(EVALS, unticked, with_details(details)))) == status


@pytest.mark.parametrize(
    ("words", "line", "code", "quoted"),
    [
        (EVALS, "- [x] Evals pass (not checked yet)", "disclaimed", "not checked yet"),
        (EVALS, "- [x] Ran evals today", "unclear", "Ran evals today"),
        ("code quality", "- [ ] Code quality: delete the copy first", "explained", "delete the"),
    ],
)
def test_a_doubt_of_the_signers_is_held_and_quoted(words, line, code, quoted):
    (finding,) = checked(rewritten(words, line)).findings
    assert (finding.code, finding.needs_maintainer) == (code, True)
    assert quoted in finding.message


@pytest.mark.parametrize("policy", ["warn", "fail"])
@pytest.mark.parametrize("remark", ["N/A", "(nothing drafts here)"])
def test_an_open_box_that_does_not_apply_needs_no_maintainer(policy, remark):
    text = rewritten(GOLDEN, f"{line_with(GOLDEN).strip().replace('[x]', '[ ]')} {remark}")
    assert outcome(checked(text, policy=policy_with("checklist", idle_item=policy))) == "warn"


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        (CLEAN.replace("nvidia-owner", "FILL_IN_GITHUB_USERNAME"), ["signature"]),
        (with_details("Draft: own head\n- **Default handling:** TODO"), ["details"]),
        (with_details("TODO: add a point next week\n- Code: one `TODO` was removed"), []),
    ],
)
def test_a_form_with_blanks_left_in_fails(text, subjects):
    found = [(one.status, one.code, one.subject) for one in checked(text).findings]
    assert found == [("fail", "unfinished", subject) for subject in subjects]


@pytest.mark.parametrize("text", [re.sub("(?m)^", "> ", CLEAN), f"<blockquote>\n{CLEAN}"])
def test_a_quoted_form_is_told_so_once(text):
    (finding,) = checked(text).findings
    assert (finding.status, finding.code, finding.subject) == ("fail", "no-signoff", "quoted")


def test_a_policy_names_its_own_hedges():
    text = rewritten(EVALS, f"{line_with(EVALS).strip()} Allegedly.")
    assert outcome(checked(text)) == "pass"
    assert outcome(checked(text, policy=policy_with("checklist", hedges=["allegedly"]))) == "hold"


VETO = "Verified that no optimization is under a trainer veto. Recorded any trainer objection."
OBJECTION = "The trainer vetoed the FP8 cache last week."


@pytest.mark.parametrize(
    ("line", "details", "holds"),
    [
        (f"[ ] {VETO}", OBJECTION, 1),
        (f"[x] {VETO}", OBJECTION, 1),
        (f"[x] {VETO} {OBJECTION}", "None.", 1),
        (f"[x] {VETO} No veto is on record.", "None.", 0),
        (f"[x] {VETO}", "None.", 0),
    ],
)
def test_a_reported_veto_is_one_hold(line, details, holds):
    files = with_item(VETO) | {
        "MODELS.md": "### Model-trainer veto\n\n" + model_list()["MODELS.md"]
    }
    text = with_details(details).replace("\n\n###", f"\n- {line}\n\n###")
    verdict = run_checks(
        facts_of(files, submitting(files), signoff=text), ["checklist", "accuracy"]
    )
    assert [step.problem.finding.code for step in steps_of(verdict)] == ["reported-veto"] * holds


def test_an_item_that_names_another_topic_first_is_not_missing():
    text = CLEAN.replace("\n\n###", "\n- [x] Checked MODELS.md: no veto is active\n\n###")
    assert told(checked(text, with_item(VETO))) == "warn: unclear"


def test_a_negation_that_gives_way_to_an_article():
    text = CLEAN.replace("\n\n###", f"\n- [x] {VETO.replace(' no ', ' an ')}\n\n###")
    assert told(checked(text, with_item(VETO))) == "fail: reworded"


def test_the_targets_checklist_counts_and_not_the_heads():
    item = "Measured wall power at the rack for every point."
    files = with_item(item)
    (finding,) = judge("checklist", files, submitting(PROJECT), signoff=CLEAN).findings
    assert (finding.status, finding.code) == ("fail", "missing")
    assert item in files[PAGE].splitlines()[finding.where.line - 1]
    shortened = CLEAN.replace("\n\n###", "\n- [x] Measured wall power\n\n###")
    assert checked(shortened, files).status == "pass"


def test_the_checklist_in_force_at_confirmation_counts():
    then = facts_of(PROJECT, PROJECT).target_tree
    assert checked(CLEAN, with_item("Measured wall power."), template_tree=then).status == "pass"


@pytest.mark.parametrize(("signer", "status"), [("nvidia-owner", "pass"), ("other", "fail")])
def test_a_form_that_is_only_shown_is_not_the_signers(signer, status):
    assert checked(f"```\n{CLEAN}```\nSee above.", signer=signer).status == status
