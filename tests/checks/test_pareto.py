from dataclasses import replace

import pytest

from reviewbot.errors import ServiceError
from reviewbot.facts.runs.artifacts import MAX_ARTIFACTS_READ
from tests.support.repo import CONFIG, MASTER, PROJECT, edited, judge, submitting, told
from tests.support.runs import benchmark_rows
from tests.support.story import MAIN, Story, bumped, swept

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
    assert result.findings[-1].status == "skipped"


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


@pytest.mark.parametrize(
    "failure", [{"benchmark_outcome": {"status": "failed"}}, {"num_requests_successful": 0}]
)
def test_the_row_of_a_failed_attempt_is_no_result(failure):
    assert judged(rows=[*ROWS, with_metrics(ROWS[0], throughput=0) | failure]).status == "pass"
    assert told(judged(rows=[*ROWS[:4], ROWS[4] | failure])) == "warn: short-frontier"


@pytest.mark.parametrize(("recipe", "said"), [("a", "warn: short-frontier"), ("b", "pass: ")])
def test_a_point_that_ran_twice_counts_once(recipe, said):
    first, again = ROWS[3], with_metrics(ROWS[3], latency=8.1, throughput=301)
    twice = [first | {"recipe_fingerprint": "a"}, again | {"recipe_fingerprint": recipe}]
    assert told(judged(rows=[*ROWS[:3], *twice])) == said


def test_too_few_points_warn_before_the_sweep():
    local = judge("pareto", PROJECT, bumped(PROJECT))
    assert (told(local), local.needs_maintainer) == ("warn: few-points", False)
    assert judge("pareto", MAIN, bumped(MAIN)).status == "skipped"
    assert Story(main=PROJECT).judge("pareto").codes == ["pareto/few-points", "pareto/no-results"]
    assert told(swept(main=PROJECT).judge("pareto")) == "warn: short-frontier"


@pytest.mark.parametrize(
    ("append_only", "image", "status"),
    [(True, "v1.0.0", "skipped"), (True, "v0.9.0", "warn"), (False, "v1.0.0", "warn")],
)
def test_other_configs_count_before_the_sweep_only_if_it_appends(append_only, image, status):
    other = PROJECT[MASTER].replace(CONFIG, "other").replace("[4, 8]", "[32, 64]")
    base = PROJECT | {MASTER: PROJECT[MASTER] + other.replace("v1.0.0", image)}
    head = submitting(edited(base, MASTER, "[4, 8]", "[4, 8, 16]"), append_only=append_only)
    assert judge("pareto", base, head).status == status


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


def test_the_points_of_an_unknown_framework_are_not_counted():
    head = submitting(edited(PROJECT, MASTER, "work: sglang", "work: comet"))
    assert judge("pareto", PROJECT, head).codes == []
