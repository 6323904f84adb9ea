from dataclasses import replace

import pytest

from reviewbot.evidence.github import archive
from reviewbot.location import Location
from tests.support.repo import MASTER, RECIPE, submitting, told
from tests.support.runs import eval_row, jobs_of, zipped
from tests.support.story import BARS, MAIN, Story, replacing, swept, writing


def scored(*rows, main=MAIN):
    """A sweep with these scores, each a number or the fields that differ from a good row's."""
    story = Story(main=main)
    changes = (row if isinstance(row, dict) else {"score": row} for row in rows)
    story.sweep(scores=[eval_row(story.points[-1], **fields) for fields in changes])
    return story


def test_scores_above_the_bar_and_close_together_pass():
    result = scored(0.96, 0.95).judge("evals")
    assert (result.status, result.summary) == ("pass", "2 scores read; the lowest is 0.95.")
    assert scored(0.90).judge("evals").status == "pass"


def test_a_score_below_the_bar_fails_at_the_bars_line():
    finding = scored(0.89).judge("evals").findings[0]
    assert (finding.status, finding.code) == ("fail", "below-bar")
    assert "at concurrency 16 scored 0.89, below the bar of 0.9" in finding.message
    assert (finding.where, [point.label for point in finding.points]) == (
        Location(BARS, 2),
        ["tp8 c16"],
    )


@pytest.mark.parametrize(
    ("bars", "status"),
    [
        ("default: {gsm8k: 0.9}\nmodels: {demo: {gsm8k: 0.94}}", "fail"),
        ('{"default": {"gsm8k": 0.9}, "models": {"other": {"gsm8k": 0.94}}}', "pass"),
        ("gsm8k: 0.94", "fail"),
        ("default: {gpqa: 0.99}", "pass"),
        ("default: {gsm8k: 0.0}", "warn"),
        ("default: {gsm8k: 90}", "unverified"),
        ("- 0.9", "unverified"),
        (None, "unverified"),
    ],
)
def test_forms_of_the_thresholds_file(bars, status):
    assert scored(0.92, main={**MAIN, BARS: bars}).judge("evals").status == status


def test_a_pull_request_cannot_lower_its_own_bar():
    assert told(scored(0.5).push(writing(BARS, "gsm8k: 0.1")).judge("evals")) == "fail: below-bar"


def test_a_score_over_two_standard_errors_below_the_best_fails():
    assert scored(0.96, 0.946).judge("evals").status == "pass"
    result = scored(0.96, 0.945).judge("evals")
    assert told(result) == "fail: below-best"
    assert "2.1 standard errors below the run's best, 0.96" in result.summary


def test_a_missing_error_is_worked_out_from_the_samples():
    def judged(samples):
        rows = ({"score": score, "em_strict_se": 0, "n_eff": samples} for score in (0.96, 0.93))
        return scored(*rows).judge("evals").status

    assert [judged(100), judged(1319), judged(None)] == ["pass", "fail", "unverified"]


@pytest.mark.parametrize("other", [{"model_prefix": "other"}, {"task": "gpqa"}])
def test_other_models_and_tasks_are_no_reference(other):
    assert scored(0.92, {"score": 0.99, **other}).judge("evals").status == "pass"


def test_a_rerun_can_be_claimed_for_a_weak_score_but_not_for_one_below_the_bar():
    signoff = "### Additional detail section:\nException evals: run 102 scored 0.96."
    result = scored(0.96, 0.93).judge("evals", signoff)
    assert (result.status, result.needs_maintainer) == ("warn", True)
    assert told(scored(0.96, 0.5).judge("evals", signoff)) == "fail: below-bar"


@pytest.mark.parametrize(
    "row", [None, 96, "0.96", True, {"infrastructure_success": False}, {"integration_error": "x"}]
)
def test_a_row_without_a_usable_score_fails(row):
    result = scored(0.96, row).judge("evals")
    assert told(result) == "fail: no-score"
    assert "produced no score" in result.summary


def test_no_sweep_and_no_scores_both_fail():
    assert told(Story().judge("evals")) == "fail: no-sweep"
    assert "holds no scores" in scored().judge("evals").summary


def test_scores_of_another_model_fail_and_of_another_stack_warn():
    assert told(scored({"model_prefix": "other"}).judge("evals")) == "fail: unscored"
    assert told(scored({"hw": "H200"}).judge("evals")) == "warn: unscored"


def test_evals_on_another_image_fail():
    result = swept().push(replacing(MASTER, "v1.1.0", "v1.2.0")).judge("evals")
    assert told(result) == "fail: other-image"
    assert "ran on `lmsysorg/sglang:v1.1.0`" in result.summary
    assert result.findings[0].where == Location(MASTER, 2)


@pytest.mark.parametrize(("strict", "status"), [(0.95, "pass"), (0.5, "fail")])
def test_raw_reports_are_read_when_nothing_collected_them(strict, status):
    setting = {"infmax_model_prefix": "demo", "hw": "b200", "precision": "fp8", "conc": 16}
    metrics = {
        "exact_match,flexible-extract": 0.99,
        "exact_match,strict-match": strict,
        "exact_match_stderr,strict-match": 0.005,
    }
    files = {
        "meta_env.json": {**setting, "framework": "sglang"},
        "results_1.json": {"results": {"gsm8k": metrics}},
    }
    story = Story()
    story.sweep(artifacts={"eval_demo_1": files, "eval_server_logs_1": {"results.json": "noise"}})
    assert story.judge("evals").status == status


def test_the_newest_upload_of_a_name_counts():
    story = scored(0.5)
    story.github.add_artifact(101, "eval_results_all", {"a.json": [eval_row(story.points[0])]})
    assert story.judge("evals").status == "pass"


def test_expired_scores_are_unverified():
    story = swept()
    uploads = story.github.artifacts_by_run
    uploads[101] = [replace(artifact, expired=True) for artifact in uploads[101]]
    result = story.judge("evals")
    assert told(result) == "unverified: unreadable"
    assert "`eval_results_all` has expired" in result.summary


@pytest.mark.parametrize(
    ("room", "kept", "status", "said"),
    [
        (10_000, None, "pass", "1 score read"),
        (100, None, "unverified", "more than the limit"),
        (10_000, 200, "unverified", "not a readable zip"),
    ],
    ids=["whole", "oversized", "truncated"],
)
def test_scores_from_a_zip(monkeypatch, room, kept, status, said):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", room)
    story = swept()
    uploads = story.github.contents
    story.github.artifact_json = lambda one: archive.json_files(zipped(uploads[one.id])[:kept])
    result = story.judge("evals")
    assert result.status == status
    assert said in result.summary


@pytest.mark.parametrize(
    "artifacts",
    [{"eval_results_all": {"agg.json": "cut sho"}}, {"eval_demo": {"results.json": {}}}],
)
def test_malformed_scores_are_unverified(artifacts):
    story = Story()
    story.sweep(artifacts=artifacts)
    assert told(story.judge("evals")) == "unverified: unreadable"


def at(hour):
    return {"source": f"eval_demo_b200-lab_{hour}/results_2026-11-20T{hour}-00-00.5.json"}


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([{"score": 0.5, **at(10)}, at(11)], "pass: "),
        ([at(11), {"score": 0.5, **at(10)}], "pass: "),
        ([{"score": None, **at(10)}, at(11)], "pass: "),
        ([{"score": 0.99, **at(10)}, at(11)], "pass: "),
        ([{"score": 0.5, **at(11)}, at(10)], "fail: below-bar"),
        ([0.5, at(11)], "fail: below-bar"),
        ([{"score": 0.5, **at(11)}, at(11)], "fail: below-bar"),
        ([{"score": 0.5, "conc": 8, **at(10)}, at(11)], "fail: below-bar"),
        ([{"score": 0.5, "tp": 4, **at(10)}, {"tp": 8, **at(11)}], "fail: below-bar"),
        ([{"score": 0.5, "task": "gpqa", **at(10)}, at(11)], "fail: below-bar"),
    ],
)
def test_the_newest_attempt_of_an_eval_counts_whether_better_or_worse(rows, said):
    assert told(scored(*rows).judge("evals")) == said


@pytest.mark.parametrize(("jobs", "said"), [("a", "pass: "), ("ab", "fail: below-bar")])
def test_the_eval_of_a_twin_point_is_no_newer_attempt(jobs, said):
    twin = "      - {tp: 8, dcp-size: 2, conc-list: [16], srt-recipe: agentic.yaml}\n"
    story = Story(main=MAIN | {MASTER: MAIN[MASTER] + twin})
    rows = [eval_row(story.points[-1], 0.5, **at(10)), eval_row(story.points[-1], **at(11))]
    story.sweep(["agentic / a", *(f"agentic eval / {job}" for job in jobs)], scores=rows)
    assert told(story.judge("evals")) == said


def reports(scores):
    setting = {"infmax_model_prefix": "demo", "hw": "b200", "precision": "fp8", "conc": 16}
    files = {name: {"results": {"gsm8k": {"acc": score}}} for name, score in scores.items()}
    return {"meta_env.json": {**setting, "framework": "sglang"}, **files}


@pytest.mark.parametrize(("first", "last", "status"), [(0.5, 0.96, "pass"), (0.96, 0.5, "fail")])
def test_a_later_upload_or_run_replaces_a_score(first, last, status):
    story = Story()
    uploads = {
        "eval_b": reports({"results.json": first}),
        "eval_a": reports({"results.json": last}),
    }
    story.sweep(artifacts=uploads)
    assert story.judge("evals").status == status

    story, (*_, low, high) = Story(), Story().points
    jobs = ["agentic / a", "agentic eval / low", "agentic eval / high"]
    story.sweep(jobs, scores=[eval_row(low), eval_row(high, first)])
    story.sweep(jobs[-1:], scores=[eval_row(high, last)])
    assert story.judge("evals").status == status


def test_each_concurrency_of_one_job_counts():
    names = (f"results_2026-11-20T{hour}-00-00_conc{c}.json" for hour, c in ((10, 8), (11, 16)))
    story = Story()
    story.sweep(artifacts={"eval_a": reports(dict(zip(names, (0.5, 0.96), strict=True)))})
    (finding,) = (each for each in story.judge("evals").findings if each.status == "fail")
    assert (finding.code, finding.points[0].label) == ("below-bar", "tp8 c8")


@pytest.mark.parametrize(
    ("again", "said"), [("success", "pass: "), ("failure", "unverified: uncollected")]
)
def test_scores_must_be_collected_after_the_last_attempt(again, said):
    story, collector = Story(), "collect-evals / collect-evals"
    second = ("agentic eval / a", "success", 2), (collector, again, 2)
    story.sweep(jobs_of("agentic / a", "agentic eval / a", collector, *second))
    assert told(story.judge("evals")) == said


@pytest.mark.parametrize(
    ("before", "after", "evaluated", "said"),
    [
        ("", "moe-runner-backend: triton", 16, "warn: unevaluated-kernel"),
        ("attention_backend: fa3", "attention_backend: fa4", 16, "warn: unevaluated-kernel"),
        ("", "moe-runner-backend: triton", 32, "pass: "),
        ("attention_backend: fa3", "attention-backend: fa3", 16, "pass: "),
        ("", "moe-runner-backend: auto", 16, "pass: "),
        ("", "max-running-requests: 32", 16, "pass: "),
    ],
)
def test_a_new_kernel_needs_an_eval_that_ran_with_it(before, after, evaluated, said):
    def recipe(flag):
        return MAIN[RECIPE].replace("        mem-", f"        {flag}\n        mem-")

    path = RECIPE.replace("agentic.yaml", "wide.yaml")
    row = "      - {tp: 8, kv-offloading: none, conc-list: [32], srt-recipe: wide.yaml}\n"
    main = MAIN | {MASTER: MAIN[MASTER] + row, path: recipe(before)}
    story = Story(lambda files: submitting(files | {path: recipe(after)}), main)
    story.sweep(scores=[eval_row(story.points[0], conc=evaluated)])
    result = story.judge("evals")
    assert (told(result), result.needs_maintainer) == (said, said != "pass: ")
