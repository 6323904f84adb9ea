from dataclasses import replace

import pytest

from reviewbot.errors import ServiceError
from reviewbot.facts.runs.artifacts import MAX_ARTIFACTS_READ
from reviewbot_checks.pareto.frontier import coverage
from tests.support.repo import MASTER, edited, submitting
from tests.support.runs import benchmark_rows
from tests.support.story import Story, swept

ROWS = benchmark_rows(Story().points)


def with_metrics(row, latency=9.0, throughput=1.0, duration=3600):
    throughputs = {"duration_seconds": duration, "per_gpu": {"total_tput_tps": throughput}}
    metrics = {"latency": {"e2el": {"p90": latency}}, "throughput": throughputs}
    return {**row, "request_metrics": metrics}


def judged(**run):
    story = Story()
    story.sweep(**run)
    return story.judge("pareto")


def test_five_points_on_the_frontier_pass():
    story = swept()
    result = story.judge("pareto")
    assert result.status == "pass"
    assert result.summary == "Points on the frontier: `demo fp8 b200 sglang agentic` 5/5."
    (curve,) = coverage(story.facts())
    assert (curve.measured, curve.on_frontier, curve.invalid) == (5, 5, 0)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (ROWS[:4], "has 4/5 points"),
        ([*ROWS[:4], ROWS[0]], "has 4/5 points"),
        ([*ROWS[:4], with_metrics(ROWS[4], latency=99)], "has 4/5 points"),
        ([*ROWS[:4], {**ROWS[4], "hw": "h200"}], "has 4/5 points"),
        ([*ROWS, with_metrics(ROWS[0], throughput=0)], "1 result without a positive"),
        ([*ROWS, with_metrics(ROWS[0], duration=1200)], "1200 of 3600 seconds"),
        ([], "is unverifiable"),
    ],
    ids=["few", "duplicate", "dominated", "other curve", "invalid", "shortened", "none"],
)
def test_a_shortfall_awaits_a_maintainer(rows, said):
    result = judged(rows=rows)
    assert (result.status, result.needs_maintainer, result.blocks) == ("warn", True, False)
    assert said in result.summary


def test_an_append_only_shortfall_says_what_was_not_counted():
    story = Story(
        lambda files: submitting(edited(files, MASTER, "16]", "16, 32]"), append_only=True)
    )
    story.sweep(rows=ROWS[:1])
    assert "1/5 points on its frontier (published points" in story.judge("pareto").summary


def test_per_job_results_are_read_when_nothing_collected_them():
    uploads = {f"bmk_agentic_{row['conc']}": {"result.json": row} for row in ROWS}
    assert judged(artifacts=uploads).status == "pass"


def test_too_many_per_job_results_name_the_limit():
    result = judged(artifacts={f"bmk_{n}": {} for n in range(MAX_ARTIFACTS_READ + 1)})
    assert result.needs_maintainer
    assert f"limit of {MAX_ARTIFACTS_READ} artifacts" in result.summary


def test_a_curve_is_never_pieced_together_and_follows_the_run_to_be_published():
    story = Story()
    story.sweep(["agentic / a", "agentic eval / a"], rows=ROWS[:2])
    story.sweep(["agentic / b"], rows=ROWS[2:])
    assert "3/5" in story.judge("pareto").summary
    story.use(101)
    assert "2/5" in story.judge("pareto").summary


def test_expired_results_and_a_missing_sweep_await_a_maintainer():
    story = swept()
    uploads = story.github.artifacts_by_run
    uploads[101] = [replace(artifact, expired=True) for artifact in uploads[101]]
    for result in (story.judge("pareto"), Story().judge("pareto")):
        assert (result.status, result.needs_maintainer) == ("warn", True)
        assert "unverifiable" in result.summary


def test_a_failed_download_is_an_outage():
    def fail(_):
        raise ServiceError("storage is down")

    story = swept()
    story.github.artifact_json = fail
    (finding,) = story.judge("pareto").findings
    assert (finding.status, finding.outage, finding.needs_maintainer) == ("unverified", True, True)
