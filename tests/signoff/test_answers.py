import pytest

from reviewbot.policy.load import shipped_policy
from reviewbot.signoff.answers import answers_to
from reviewbot.signoff.comment import parse_signoff
from tests.support.forms import CLEAN, TEMPLATE, line_with, with_details

EVALS, PATCHES, QUALITY = "passes evals", "does not patch", "code quality"
OPEN = line_with(EVALS).strip().replace("[x]", "[ ]")


def faults(text):
    answers = answers_to(TEMPLATE.items, parse_signoff(text), shipped_policy().checklist)
    return [answer for answer in answers if answer.state != "ticked"]


def states(words, line, text=CLEAN):
    return [answer.state for answer in faults(text.replace(line_with(words), f"{line}\n"))]


@pytest.mark.parametrize(
    "details",
    [
        "This lane has no accuracy job yet.",
        "Item 4 stays open until the cluster is back.",
        "Evals: flaky",
        "Box 4: runner down.",
        "#4 awaits hardware",
        "Evals:\n  - flaky",
        "Evals did not pass.",
        "**Why one box is open**\n\nThe node failed twice.",
        "| Box | Why |\n|---|---|\n| 4 | the node failed twice |",
        "The full sweep was cancelled, so there is nothing to read.",
        "集群故障，稍后重跑。",
        "클러스터 장애로 아직 실행하지 못했습니다.",
        "Le cluster est en panne depuis hier.",
    ],
)
def test_a_reason_in_any_words_explains_an_open_box(details):
    assert states(EVALS, OPEN, with_details(details)) == ["explained"]


@pytest.mark.parametrize(
    "details",
    [
        "LGTM, thanks!",
        "Evals:",
        "**Evals:** N/A",
        "Evals - TBD",
        "Evals: not applicable.",
        "Reason for the open evals box: none",
        "评测：待定",
        "Evals: https://example.invalid/runs/1",
        "Evals:\n- Recipe: https://example.invalid/page",
        "MODELS.md does not list this model as deprecated.",
        "Stored precision: BF16\n- Effective precision: BF16",
        "See below\n\n> Why did the evals not run?",
        "```\nthe evals did not run\n```",
    ],
)
def test_what_explains_no_open_box(details):
    assert states(EVALS, OPEN, with_details(f"\n{details}")) == ["unticked"]


@pytest.mark.parametrize(
    ("remark", "reason"),
    [
        ("— the lane is down", "the lane is down"),
        ("(节点故障)", "(节点故障)"),
        ("\n  - N/A: this lane has none yet", "N/A: this lane has none yet"),
        ("N/A", ""),
        ("(TBD)", ""),
        ("Reason:", ""),
        ("https://example.invalid/runs/1", ""),
    ],
)
def test_a_reason_beside_the_box_is_quoted_alone(remark, reason):
    (answer,) = faults(CLEAN.replace(line_with(EVALS), f"{OPEN} {remark}\n"))
    assert (answer.state, answer.how) == ("explained" if reason else "unticked", reason)


@pytest.mark.parametrize(
    ("words", "new"),
    [
        (EVALS, "Ran evals today"),
        (EVALS, "Ran evals: 0.96"),
        (EVALS, "Evals are running"),
        (EVALS, "Evals will pass"),
        (EVALS, "Evals: pending"),
        (EVALS, "Looked at the evals"),
        (EVALS, "Seen that the same run mostly passes evals."),
        (EVALS, "Seen that the same run attempts evals."),
        (EVALS, "评测已跑"),
        (EVALS, "Die Auswertung lief durch"),
        (QUALITY, "Code quality is poor"),
        (QUALITY, "Code quality in doubt"),
        (QUALITY, "コードを読みました"),
        (PATCHES, "Reviewed the patches"),
        ("full sweep", "Triggered a full sweep"),
        ("cookbook.", "Confirmed that each vLLM or SGLang launch is partly documented in that"),
    ],
)
def test_a_wording_whose_meaning_cannot_be_told(words, new):
    assert states(words, f"- [x] {new}") == ["unclear"]


@pytest.mark.parametrize(
    ("words", "new"),
    [
        (EVALS, "GSM8K evals green"),
        (EVALS, "All evals passed on both nodes"),
        (EVALS, "Evals OK: https://example.invalid/runs/1"),
        (EVALS, "Checked that this pull request passes evals"),
        (QUALITY, "Code quality is fine"),
        (PATCHES, "Engine is unpatched"),
        ("architecture", "No layer removed"),
        ("full sweep", "Full sweep passed on `0a1b2c3`"),
        ("Docker Hub", "Both images come from upstream Docker Hub"),
        ("deprecated", "Model is not deprecated"),
        ("chat template", "Chat template is used"),
        ("latest version", "Latest checklist"),
        ("Pareto", "Pareto: 7 points on the frontier"),
    ],
)
def test_a_plain_shortening_is_not_held(words, new):
    assert states(words, f"- [x] {new}") == []


@pytest.mark.parametrize(
    ("line", "is_vouched"),
    [
        ("- - [x] Evals pass", True),
        ("1. * [x] Evals pass", True),
        ("- - [ ] Evals pass", False),
        ("- [x] ~Evals pass~", False),
        ("- [x] <del>Evals pass</del>", False),
        ("- [x] <DEL>Evals pass</DEL>", False),
        ("- [x] **~~Evals pass~~**", False),
        ("- ~~[x] Evals pass~~", False),
        ("- [x] Seen that the same run ~~passes evals~~", False),
        ("- [x] Evals pass. ~~Link the run.~~", True),
        ("- [x] Evals pass (~96% and ~95%)", True),
        ("- [x] Evals pass, see `~/a` and `b~`", True),
    ],
)
def test_a_box_is_read_as_it_is_drawn(line, is_vouched):
    assert states(EVALS, line) == ([] if is_vouched else ["unticked"])


@pytest.mark.parametrize(
    ("remark", "is_held"),
    [
        ("But two of them time out.", True),
        ("(c64 failed)", True),
        ("Will confirm tomorrow.", True),
        ("— pending", True),
        ("❌", True),
        ("评测尚未通过", True),
        ("No job failed.", False),
        ("Nothing is pending.", False),
        ("(0.96 on both nodes)", False),
    ],
)
def test_a_remark_that_takes_a_tick_back_is_held(remark, is_held):
    assert states(EVALS, f"{line_with(EVALS).strip()} {remark}") == ["disclaimed"] * is_held


def test_a_task_in_the_details_is_no_item():
    text = with_details("Later:\n  - [ ] Evals pass on the next nightly\n  - [x] Patch the docs")
    assert faults(text) == []
    assert states(PATCHES, "", text) == ["missing"]


def test_an_item_may_be_added_below_the_details():
    assert faults(CLEAN.replace(line_with(EVALS), "") + line_with(EVALS)) == []


def test_a_shortening_may_affirm_what_a_later_sentence_negates():
    item = "No patch is made — the image must run. Say so if the image cannot run."
    asked, signed = parse_signoff(f"- [ ] {item}"), parse_signoff("- [x] Image runs, no patch")
    (answer,) = answers_to(asked.items, signed, shipped_policy().checklist)
    assert answer.state == "ticked"
