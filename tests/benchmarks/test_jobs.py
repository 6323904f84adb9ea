import pytest

from reviewbot.benchmarks.jobs import Tally, dispatched_for, kind_of
from reviewbot.evidence.github.port import Run
from reviewbot.policy.load import shipped_policy
from tests.support.github.memory import OPENED
from tests.support.runs import fork_title, jobs_of

BENCHMARK, EVAL, CANARY = "agentic / c4", "agentic eval / c4", "canary / c1"


def tally(*runs):
    """Each argument is the jobs of one run, newest first."""
    total = Tally()
    for age, outcomes in enumerate(runs):
        run = Run(9 - age, "sweep.yml", "pull_request", "head", OPENED)
        total = total.with_older(run, jobs_of(*outcomes), shipped_policy().runs.jobs)
    return total


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("single-node 8k1k / p5 | demo fp8 b200 TP8 c4", "benchmark"),
        ("multi-node agentic / / p1 | demo", "benchmark"),
        ("single-node / demo", "benchmark"),
        ("multi-node agentic eval / demo | eval-only", "eval"),
        ("multi-node canary / demo", "canary"),
        ("multi-node al-gate / demo", "other"),
        ("collect-evals / collect-evals", "other"),
        ("canary-select", "other"),
    ],
)
def test_jobs_are_known_by_prefix(name, kind):
    assert kind_of(name, shipped_policy().runs.jobs) == kind


@pytest.mark.parametrize(
    "jobs",
    [
        [BENCHMARK, EVAL],
        [BENCHMARK, EVAL, ("eval /", "skipped"), ("agentic / c8", "neutral")],
        [BENCHMARK, EVAL, ("compare-results", "failure")],
        [(BENCHMARK, "failure", 1), EVAL, (BENCHMARK, "success", 2)],
    ],
    ids=["plain", "skipped and neutral", "another job failed", "passed when re-run"],
)
def test_validated(jobs):
    assert tally(jobs).validates()


@pytest.mark.parametrize(
    "jobs",
    [
        [BENCHMARK],
        [EVAL],
        [CANARY, EVAL],
        [BENCHMARK, (EVAL, "skipped"), "collect-evals / collect-evals"],
        [BENCHMARK, (EVAL, "neutral")],
        [BENCHMARK, EVAL, (CANARY, "failure")],
        [BENCHMARK, EVAL, ("agentic / c8", "cancelled")],
        [BENCHMARK, EVAL, ("agentic / c8", None)],
        [BENCHMARK, EVAL, (BENCHMARK, "failure", 2)],
        [(BENCHMARK, "failure"), BENCHMARK, EVAL],
    ],
    ids=[
        "no eval",
        "no benchmark",
        "canary alone",
        "collector alone",
        "neutral eval",
        "failed canary",
        "cancelled",
        "unfinished",
        "failed when re-run",
        "namesake failed",
    ],
)
def test_not_validated(jobs):
    assert not tally(jobs).validates()


def test_across_runs_the_newest_of_a_name_counts():
    assert tally([EVAL], [BENCHMARK, (EVAL, "failure")]).validates()
    assert not tally([(EVAL, "failure")], [BENCHMARK, EVAL]).validates()


def test_a_run_that_skipped_a_job_does_not_hide_its_failure():
    assert not tally(
        [("agentic / c8", "skipped")], [BENCHMARK, EVAL, ("agentic / c8", "failure")]
    ).validates()


def test_a_cancelled_run_blocks_only_until_it_has_been_started_over():
    cancelled = [("agentic / p1 | c8", "cancelled"), EVAL]
    assert tally([BENCHMARK, EVAL], cancelled).validates()
    assert not tally([BENCHMARK], cancelled).validates()
    assert not tally([BENCHMARK, EVAL], [("agentic / p1 | c8", "failure")]).validates()


def test_a_job_is_known_by_its_group_and_its_point():
    failed = [("agentic / (b200, 1.050, ab12) / klaud | p1.050 |  demo  c4", "failure")]
    assert tally(["agentic / (b200, 2.000, cd34) / p2.000 | demo c4", EVAL], failed).validates()
    assert not tally(["agentic / (b200, 2.000, cd34) / p2.000 | demo c8", EVAL], failed).validates()


@pytest.mark.parametrize(("other", "is_valid"), [("success", True), ("failure", False)])
def test_rerunning_one_of_two_points_that_share_a_name_clears_only_one(other, is_valid):
    first = [("agentic / (a) / p1 | c4", "failure", 1), ("agentic / (b) / p1 | c4", other, 1)]
    assert tally([*first, ("agentic / (a) / p2 | c4", "success", 2), EVAL]).validates() == is_valid


@pytest.mark.parametrize(
    ("title", "named"),
    [
        (fork_title(7, "ab" * 20), (7, "ab" * 6)),
        (fork_title(7, "ab" * 20) + " again", None),
        (fork_title(7, "ab"), None),
        ("e2e Test - try something", None),
    ],
)
def test_a_dispatched_run_is_placed_by_its_whole_title(title, named):
    assert dispatched_for(title, shipped_policy().runs.fork_sweep) == named
