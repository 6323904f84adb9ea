import pytest

from tests.support.dashboard import RUNS, published_score
from tests.support.forms import policy_with
from tests.support.published import OnlineStory
from tests.support.repo import MASTER, edited, told
from tests.support.runs import eval_row
from tests.support.story import MAIN, swept

PASSED, WEAK = "pass: ", "fail: below-published"
LATER = {"date": "2026-11-02"}


def scored(score=0.94, main=MAIN, **changes):
    story = OnlineStory(main=main)
    shape = {"tp": 8, "ep": 1, "dp_attention": "false"}
    story.sweep(scores=[eval_row(story.points[-1], score, **shape | changes)])
    return story


def test_a_score_may_trail_the_published_one_by_two_standard_errors():
    assert told(scored(0.946).judge("evals")) == told(scored(0.99).judge("evals")) == PASSED
    result = scored(0.945).judge("evals")
    assert told(result) == WEAK
    assert result.findings[0].links[0].url == f"{RUNS}/50"


def test_a_rerun_can_be_claimed():
    result = scored().judge("evals", "### Additional detail section:\nException evals: run 102.")
    assert (result.status, result.needs_maintainer) == ("warn", True)


def test_a_score_that_has_already_failed_is_not_reported_again():
    assert scored(0.5).judge("evals").codes == ["evals/below-bar"]


@pytest.mark.parametrize(
    ("low", "said"),
    [
        (LATER, PASSED),
        ({"run_url": f"{RUNS}/51"}, PASSED),
        ({"date": "2026-10-01"}, WEAK),
        ({"run_url": None}, WEAK),
        ({"conc": 64}, WEAK),
        ({"date": "2027-01-01"}, WEAK),
        ({**LATER, "run_url": f"{RUNS}/101"}, WEAK),
        ({**LATER, "run_url": f"{RUNS}/101/attempts/2"}, WEAK),
        ({**LATER, "run_url": f"{RUNS}/7101"}, PASSED),
        ({**LATER, "hardware": "h200"}, WEAK),
        ({**LATER, "framework": "vllm"}, WEAK),
        ({**LATER, "spec_method": "mtp"}, WEAK),
        ({**LATER, "decode_tp": 4}, WEAK),
        ({**LATER, "decode_dp_attention": True}, WEAK),
    ],
)
def test_the_newest_of_the_narrowest_cohort_is_the_reference(dashboard, low, said):
    dashboard.evaluations += [published_score(0.93, **low)]
    assert told(scored().judge("evals")) == said
    dashboard.evaluations.reverse()
    assert told(scored().judge("evals")) == said


def test_without_an_exact_peer_other_hardware_counts(dashboard):
    dashboard.evaluations = [published_score(hardware="mi355x", framework="atom", decode_tp=4)]
    assert told(scored().judge("evals")) == WEAK


def test_the_dashboards_own_names_are_matched(dashboard):
    main = edited(edited(MAIN, MASTER, ": fp8", ": nvfp4"), MASTER, ": sglang", ": sglang-disagg")
    dashboard.evaluations = [
        published_score(precision="fp4", framework="mori-sglang"),
        published_score(0.93, precision="fp4", **LATER),
    ]
    assert told(scored(main=main).judge("evals")) == WEAK


def test_a_missing_published_error_is_worked_out_from_the_samples(dashboard):
    for samples, said in ((50, PASSED), (5000, WEAK)):
        dashboard.evaluations = [published_score(error=0, samples=samples)]
        assert told(scored().judge("evals")) == said


@pytest.mark.parametrize(
    "peer",
    [
        {"model": "other"},
        {"precision": "fp4"},
        {"task": "gpqa"},
        {"score": None},
        {"score": 96},
        {"error": None, "samples": None},
        {"date": 20261020},
    ],
)
def test_no_usable_peer_holds(dashboard, peer):
    dashboard.evaluations = [published_score(**peer)]
    result = scored().judge("evals")
    assert (told(result), result.needs_maintainer) == ("warn: no-published", True)


@pytest.mark.parametrize("grade", ["hold", "warn"])
def test_an_outage_never_passes(dashboard, grade):
    dashboard.faults = [(500, b"", {})] * 3
    story = scored(0.96)
    story.policy = policy_with("published", missing=grade)
    result = story.judge("evals")
    assert (told(result), result.needs_maintainer) == ("warn: no-published", grade == "hold")
    assert result.findings[0].outage


def test_offline_it_is_a_note(dashboard):
    assert [each.status for each in swept().judge("evals").findings] == ["pass", "skipped"]
    assert dashboard.requests == []


def test_a_first_submission_is_told_what_to_compare_with(dashboard):
    dashboard.evaluations = []
    (finding,) = (one for one in scored().judge("evals").findings if one.needs_maintainer)
    assert "first submission" in finding.message
    assert "trainer" in finding.fix
