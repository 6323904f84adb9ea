"""Retirements, unnamed changes and video, as the checks of a sweep see them."""

from dataclasses import replace
from datetime import date

import pytest

from reviewbot.engine.run import run_checks
from tests.support.repo import CHANGELOG, CONFIG, MASTER, RECIPE, edited, submitting, told
from tests.support.runs import artifacts_of, jobs_of
from tests.support.story import MAIN, Story, bumped, replacing
from tests.support.video import VIDEO_CONFIG, VIDEO_ROW, submitting_video, with_video

CHECKS = ("sweep", "evals", "pareto", "reuse-command")
BENCHMARK, EVAL, CANARY = "agentic / c4", "agentic eval / c4", "canary / c1"
VIDEO, VALIDATION = "video / clip 2 GPUs", "validate-video-results"
ONE_VIDEO = with_video(MAIN)
TWO_VIDEOS = edited(ONE_VIDEO, MASTER, VIDEO_ROW, VIDEO_ROW + VIDEO_ROW.replace("2", "4"))


def retiring(files, config):
    head = submitting(files, config)
    return head | {CHANGELOG: head[CHANGELOG] + "  retired: true\n"}


def swept_with(change, jobs, main=TWO_VIDEOS):
    story = Story(change, main)
    points = [point for point in story.points if point.config == CONFIG]
    story.sweep(jobs_of(*jobs), artifacts_of(points) if BENCHMARK in jobs else {})
    return story


def test_a_retirement_needs_no_sweep_and_no_command():
    story = Story(lambda _: retiring(MAIN, VIDEO_CONFIG), ONE_VIDEO)
    assert [story.judge(check).status for check in CHECKS] == ["na"] * 4


def test_calling_a_changed_config_retired_excuses_no_sweep():
    story = Story(lambda files: retiring(edited(files, RECIPE, "0.85", "0.9"), CONFIG))
    assert [story.judge(check).status for check in ("sweep", "evals")] == ["fail"] * 2


def test_a_renamed_recipe_needs_no_sweep():
    moved = {RECIPE: None, RECIPE.replace("agentic", "new"): MAIN[RECIPE]}
    story = Story(lambda files: edited(files, MASTER, "agentic.yaml", "new.yaml") | moved)
    assert story.judge("sweep").status == "na"


def test_an_unnamed_change_is_the_finding_of_consistency_once_that_has_started():
    story = Story(replacing(RECIPE, "0.85", "0.9"))
    story.sweep()
    (finding,) = story.judge("consistency").findings
    assert finding.cause in [each.cause for each in story.judge("sweep").findings]
    earlier = replace(story.facts(), as_of=date(2026, 10, 1))
    assert told(run_checks(earlier, ["sweep"]).results[0]) == "warn: unswept"


def test_video_alone_has_no_evals_and_no_frontier():
    story = swept_with(submitting_video, [CANARY, VIDEO, VALIDATION])
    assert [story.judge(check).status for check in CHECKS[:3]] == ["pass", "na", "na"]
    assert "`/use 101`" in story.judge("reuse-command").findings[0].fix


@pytest.mark.parametrize(
    "jobs",
    [
        [VIDEO],
        [VALIDATION],
        [CANARY, VALIDATION],
        [VIDEO, (VALIDATION, "failure")],
        [VIDEO, (VALIDATION, "skipped")],
        [VIDEO, ("video / clip 4 GPUs", "failure"), VALIDATION],
        [BENCHMARK, VALIDATION],
        [VIDEO, EVAL],
    ],
)
def test_a_video_sweep_that_falls_short(jobs):
    assert told(swept_with(submitting_video, jobs).judge("sweep")) == "fail: none-passed"


def test_a_lone_deployment_may_run_as_the_canary():
    story = swept_with(submitting_video, [CANARY, VALIDATION], ONE_VIDEO)
    assert story.judge("sweep").status == "pass"


@pytest.mark.parametrize("missing", [None, BENCHMARK, EVAL, VIDEO, VALIDATION])
def test_a_mixed_pull_request_needs_every_kind_of_job(missing):
    jobs = [job for job in (CANARY, BENCHMARK, EVAL, VIDEO, VALIDATION) if job != missing]
    story = swept_with(lambda files: submitting_video(bumped(files)), jobs)
    assert story.judge("sweep").status == ("fail" if missing else "pass")
    if not missing:
        assert [story.judge(check).status for check in ("evals", "pareto")] == ["pass"] * 2
