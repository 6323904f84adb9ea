from datetime import date

import pytest

from reviewbot.engine import run
from reviewbot.engine.check import Check
from reviewbot.engine.finding import Finding, Status, fail
from reviewbot.engine.launches import gap_finding, judge_launches
from reviewbot.errors import InputError, ServiceError, Skipped, Unreadable
from reviewbot.launch.model import Gap
from reviewbot.policy.load import shipped_policy
from reviewbot.policy.model import CheckPolicy
from tests.support.forms import policy_with
from tests.support.repo import MASTER, PROJECT, RECIPE, edited, facts_of, submitting

SHARED = "configs/srt-recipes/agentic.yaml"
SIGNOFF = "As a PR reviewer and CODEOWNER, I have:\n### Additional detail section:\n"


@pytest.fixture
def verdict_of(monkeypatch):
    """Run judge functions as the checks `c0`, `c1`, ..."""

    def verdict(*judges, head=None, base=PROJECT, signoff=None, **settings):
        texts = {"TITLE": "Title", "NOT_APPLICABLE": "No.", "PASSED": "Fine."}
        checks = {
            f"c{n}": Check(**texts, applies=lambda _: True, judge=judge)
            for n, judge in enumerate(judges)
        }
        monkeypatch.setattr(run, "load_checks", lambda *_: checks)
        numbered = {name: CheckPolicy(number=n, **settings) for n, name in enumerate(checks)}
        policy = shipped_policy().model_copy(update={"checks": numbered})
        facts = facts_of(base, head or submitting(base), policy=policy, signoff=signoff)
        return run.run_checks(facts)

    return verdict


def saying(*statuses, **fields):
    return lambda _: [Finding(Status(each), f"it is {each}", **fields) for each in statuses]


def raising(error):
    def judge(_):
        raise error

    return judge


@pytest.mark.parametrize(
    ("found", "status", "overall"),
    [
        ((), "pass", "pass"),
        (("skipped",), "pass", "pass"),
        (("pass", "warn"), "warn", "warn"),
        (("warn", "unverified"), "unverified", "fail"),
        (("unverified", "fail"), "fail", "fail"),
    ],
)
def test_the_worst_finding_decides(verdict_of, found, status, overall):
    verdict = verdict_of(saying(*found))
    assert (verdict.results[0].status, verdict.status) == (status, overall)


def test_an_advisory_check_never_blocks(verdict_of):
    verdict = verdict_of(saying("fail"), saying("unverified"), advisory=True)
    assert ([r.status for r in verdict.results], verdict.status) == (["warn", "unverified"], "warn")


def test_a_rule_does_not_apply_before_its_day(verdict_of):
    assert verdict_of(saying("fail"), starts=date(2026, 11, 26)).results[0].status == "na"
    assert verdict_of(saying("fail"), starts=date(2026, 11, 25)).results[0].status == "fail"


def test_a_crash_is_unverified_and_the_others_run(verdict_of, monkeypatch):
    monkeypatch.delenv("REVIEWBOT_DEBUG")
    crashed, other = verdict_of(raising(KeyError("tp")), saying()).results
    assert (crashed.status, other.status) == ("unverified", "pass")
    assert "KeyError" in crashed.summary


def test_missing_evidence_blocks_and_a_preview_does_not(verdict_of):
    assert verdict_of(raising(Unreadable("gone"))).status == "fail"
    preview = verdict_of(raising(Skipped("no GitHub")))
    assert (preview.status, preview.is_preview) == ("pass", True)


def test_an_outage_is_one_only_when_nothing_else_fails(verdict_of):
    assert verdict_of(raising(ServiceError("502"))).is_outage
    assert not verdict_of(raising(ServiceError("502")), saying("fail")).is_outage


def each_launch(facts):
    def rule(resolution):
        if any("0.85" in launch.argv for launch in resolution.launches):
            yield Finding(Status.FAIL, "too much memory")

    return judge_launches(facts, rule)


def test_points_with_one_cause_are_one_finding(verdict_of):
    (finding,) = verdict_of(each_launch).results[0].findings
    assert (finding.message, len(finding.points)) == ("Too much memory.", 2)


def test_a_reached_config_is_only_warned_of_an_old_fault(verdict_of):
    head = {**PROJECT, SHARED: PROJECT[SHARED] + "environment: {SHARED: '1'}\n"}
    (result,) = verdict_of(each_launch, head=head).results
    assert (result.status, result.findings[0].origin) == ("warn", "target")


@pytest.mark.parametrize("path", [MASTER, RECIPE])
def test_a_file_that_the_change_breaks_blocks_at_its_line(verdict_of, path):
    verdict = verdict_of(each_launch, head=edited(PROJECT, path, "\n", "\n\t"))
    assert verdict.status == "fail"
    assert verdict.results[0].findings[0].where == (path, 2)


@pytest.mark.parametrize(
    ("details", "exceptable", "status"),
    [
        ("Exception c0: new hardware", True, "warn"),
        ("Exception c0: new hardware", False, "fail"),
        ("Exception c1: new hardware", True, "fail"),
    ],
)
def test_an_exception_waits_for_a_maintainer(verdict_of, details, exceptable, status):
    verdict = verdict_of(saying("fail", exceptable=exceptable), signoff=SIGNOFF + details)
    assert (verdict.status, verdict.needs_maintainer) == (status, status == "warn")


def test_a_check_that_is_not_installed_is_an_error():
    policy = policy_with("checks", house_rule={"number": 90})
    with pytest.raises(InputError, match="`house-rule`, which is not installed"):
        run.run_checks(facts_of(PROJECT, PROJECT, policy=policy))


def test_an_outage_may_be_why_something_else_is_unverified(verdict_of):
    assert verdict_of(raising(ServiceError("502")), raising(Unreadable("gone"))).is_outage
    assert not verdict_of(raising(Unreadable("gone"))).is_outage


@pytest.mark.parametrize(
    ("message", "is_one"),
    [
        ("MODELS.md:{} says so.", True),
        ("See `curves/demo.yaml:{}`.", True),
        ("bin/prepare:{}: not valid", True),
        ("It is unticked (line {} of the sign-off).", True),
        ("`a/vllm:{}` is not upstream.", False),
        ("`a/vllm.rocm:{}.1-py3` is not upstream.", False),
        ("`nvcr.io:{}/a/vllm` is not upstream.", False),
    ],
)
def test_only_line_numbers_are_no_part_of_a_gaps_cause(message, is_one):
    first, second = (gap_finding(Gap("server", message.format(number))) for number in (25, 26))
    assert (first.cause == second.cause) == is_one


def test_findings_merge_by_code_and_subject_whatever_their_words(verdict_of):
    found = [
        fail("a", "x", "one"),
        fail("a", "x", "two"),
        fail("a", "y", "one"),
        fail("b", "x", "one"),
    ]
    (result,) = verdict_of(lambda _: found).results
    assert [each.cause[:2] for each in result.findings] == [("a", "x"), ("a", "y"), ("b", "x")]
    assert result.codes == ["c0/a", "c0/a", "c0/b"]
