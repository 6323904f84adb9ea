"""Which sweep counts."""

import pytest

from reviewbot.errors import ServiceError, Unreadable
from reviewbot.facts.runs.sweeps import MAX_RUNS_READ, sweep_links
from tests.support.repo import CHANGELOG, MASTER, RECIPE, edited, judge, submitting, told
from tests.support.runs import FORK_SWEEP, fork_title, jobs_of
from tests.support.story import MAIN, Story, bumped, replacing, swept, writing

BENCHMARK, EVAL = "agentic / c4", "agentic eval / c4"
RETUNE = replacing(RECIPE, "0.85", "0.9")
NOTE = writing("README.md", "A note")


def test_a_sweep_of_the_head_passes_with_a_link():
    story = swept()
    result = story.judge("sweep")
    assert result.status == "pass"
    assert (
        result.summary == f"5 benchmark jobs and 1 eval job passed on `{story.head.commit[:12]}`."
    )
    address = "https://github.com/example/bench/actions/runs/101"
    assert result.findings[0].links[0].url == address
    assert sweep_links(story.facts()) == (address,)


@pytest.mark.parametrize("check", ["sweep", "evals", "reuse-command", "pareto"])
def test_a_local_run_is_skipped_and_documentation_needs_nothing(check):
    assert judge(check, MAIN, bumped(MAIN)).status == "skipped"
    assert Story(NOTE).judge(check).status == "na"


def test_removing_a_point_needs_no_sweep():
    assert Story(replacing(MASTER, "[1, 2, ", "[2, ")).judge("sweep").status == "na"


def test_without_a_run_the_fix_names_what_is_in_the_way():
    story = Story(RETUNE, labels=("evals-only",))
    (finding,) = story.judge("sweep").findings
    assert (finding.status, finding.code) == ("fail", "none-passed")
    assert finding.fix.startswith("Add a changelog entry for the configs, then remove the label")
    assert sweep_links(story.facts()) == ()


@pytest.mark.parametrize(
    ("jobs", "said", "fix"),
    [
        ([BENCHMARK, (EVAL, "failure")], f"`{EVAL}` (failure) did not succeed", "re-run"),
        ([BENCHMARK, (EVAL, None)], "(unfinished)", "Wait"),
        ([BENCHMARK, (EVAL, "skipped")], "no eval job succeeded", "Sweep the head"),
        (["canary / c1", EVAL], "no benchmark job succeeded", "Sweep the head"),
    ],
)
def test_a_run_that_falls_short_says_how(jobs, said, fix):
    story = Story()
    story.sweep(jobs_of(*jobs))
    (finding,) = story.judge("sweep").findings
    assert (finding.status, finding.code) == ("fail", "none-passed")
    assert said in finding.message
    assert fix in finding.fix


@pytest.mark.parametrize("fields", [{"path": ".github/workflows/own.yml"}, {"event": "push"}])
def test_jobs_of_the_right_names_in_another_workflow_prove_nothing(fields):
    story = Story()
    story.sweep(**fields)
    assert told(story.judge("sweep")) == "fail: none-passed"


def test_a_commit_that_was_pushed_away_does_not_count():
    assert told(swept().force_push(NOTE).judge("sweep")) == "fail: none-passed"


def test_later_runs_that_skip_or_fail_leave_the_earlier_commit_standing():
    story = swept().push(NOTE)
    story.sweep(jobs_of((BENCHMARK, "skipped")))
    story.sweep(jobs_of((BENCHMARK, "failure")))
    assert story.judge("sweep").status == "pass"


def test_the_newest_commit_that_passed_is_the_one_judged():
    story = swept().push(RETUNE)
    assert told(story.judge("sweep")) == "fail: stale"
    story.sweep()
    assert story.judge("sweep").status == "pass"


def test_naming_a_stale_run_fails_although_a_newer_one_passed():
    story = swept().push(RETUNE)
    fresh = story.sweep()
    story.use(101)
    result = story.judge("sweep")
    assert told(result) == "fail: other-run stale"
    assert result.summary.startswith("The run that `/use 101` names is stale: `--mem-fraction")
    assert f"`/use {fresh.id}`" in result.findings[0].fix
    story.use(fresh.id)
    assert story.judge("sweep").status == "pass"


def test_naming_another_run_of_the_same_launches_warns():
    story = swept().push(NOTE)
    story.sweep()
    story.use(101)
    assert told(story.judge("sweep")) == "warn: other-run"


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"id": 5}, "fail", "does not exist"),
        ({"path": ".github/workflows/profile.yml"}, "fail", "is no sweep"),
        ({"head": "f" * 40, "head_branch": "other"}, "unverified", "cannot be read"),
    ],
)
def test_naming_a_run_that_cannot_be_tied_to_the_pull_request(fields, status, said):
    story = swept()
    story.sweep(**fields)
    story.use(102)
    result = story.judge("sweep")
    assert result.status == status
    assert said in result.summary


def dispatched(story, title=None, **fields):
    title = title or fork_title(7, story.head.commit)
    return story.sweep(**{**FORK_SWEEP, "head": "0" * 40, "title": title, **fields})


def test_a_fork_is_swept_by_the_dispatched_run_that_is_named():
    story = Story(is_fork=True)
    run = dispatched(story)
    result = story.judge("sweep")
    assert told(result) == "fail: none-passed"
    assert "`/use <run id>`" in result.findings[0].fix
    story.use(run.id)
    assert [story.judge(check).status for check in ("sweep", "evals", "pareto")] == ["pass"] * 3
    assert "is stale" in story.push(RETUNE).judge("sweep").summary


@pytest.mark.parametrize(
    ("title", "said"),
    [
        (fork_title(8, "a" * 40), "tested pull request 8"),
        (fork_title(7, "a" * 40), "which is not in this pull request"),
        ("e2e Test - an experiment", "does not say in its title"),
    ],
)
def test_a_dispatched_run_of_something_else_fails(title, said):
    story = Story(is_fork=True)
    story.use(dispatched(story, title).id)
    result = story.judge("sweep")
    assert told(result) == "fail: none-passed"
    assert said in result.summary


def test_a_short_id_that_fits_a_replaced_commit_too_proves_nothing():
    story = Story(is_fork=True).force_push(NOTE, "a" * 40)
    story.sweep(jobs=[], conclusion="skipped")
    story.use(dispatched(story).id)
    story.force_push(RETUNE, "a" * 12 + "b" * 28)
    assert "fits several commits" in story.judge("sweep").summary


@pytest.mark.parametrize("on_branch", [False, True])
def test_a_run_dispatched_by_hand_awaits_a_maintainer(on_branch):
    story = Story()
    fields = {"title": "e2e Test - mine", "head": story.head.commit} if on_branch else {}
    story.use(dispatched(story, actor="writer", **fields).id)
    result = story.judge("sweep")
    assert (result.status, result.needs_maintainer) == ("warn", True)


def test_a_sweep_on_the_pull_requests_own_harness_awaits_a_maintainer():
    story = Story().push(writing(".github/workflows/run-sweep.yml", "jobs: {}"))
    story.sweep()
    result = story.judge("sweep")
    assert (result.status, result.needs_maintainer) == ("warn", True)


def with_field(field):
    return lambda files: edited(bumped(files), CHANGELOG, "XXX\n", f"XXX\n  {field}: true\n")


def test_an_entry_that_asks_for_evals_only_awaits_a_maintainer():
    story = Story(with_field("evals-only"))
    story.sweep([EVAL])
    assert story.judge("sweep").needs_maintainer
    assert story.judge("pareto").status == "na"
    story.push(replacing(CHANGELOG, "  evals-only: true\n", ""))
    assert told(story.judge("sweep")) == "fail: none-passed"


def test_an_append_only_sweep_has_no_evals_so_a_maintainer_decides():
    story = Story(
        lambda files: submitting(edited(files, MASTER, "16]", "16, 32]"), append_only=True)
    )
    story.sweep([BENCHMARK])
    assert story.judge("sweep").status == "pass"
    evals = story.judge("evals")
    assert (evals.status, evals.needs_maintainer) == ("warn", True)


def test_opting_out_of_evals_awaits_a_maintainer():
    story = Story(with_field("no-evals"))
    story.sweep([BENCHMARK])
    assert story.judge("sweep").status == "pass"
    assert story.judge("evals").needs_maintainer


def test_launches_reached_through_a_shared_file_only_warn():
    shared = replacing(
        "configs/srt-recipes/agentic.yaml", "benchmark:", "environment: {A: b}\nbenchmark:"
    )
    result = Story(shared).judge("sweep")
    assert told(result) == "warn: unswept"
    assert "no new changelog entry has them swept" in result.summary


@pytest.mark.parametrize("question", ["commits", "branch_runs", "jobs", "comments"])
@pytest.mark.parametrize("error", [Unreadable("the list is cut short"), ServiceError("502")])
def test_a_truncated_list_or_a_failed_service_never_passes(question, error):
    def broken(*_):
        raise error

    story = swept()
    setattr(story.github, question, broken)
    for check in ("sweep", "evals"):
        (finding,) = story.judge(check).findings
        assert (finding.status, finding.outage) == ("unverified", isinstance(error, ServiceError))
    assert story.judge("pareto").needs_maintainer


@pytest.mark.parametrize(("conclusion", "status"), [("failure", "unverified"), ("skipped", "pass")])
def test_the_search_through_runs_is_bounded(conclusion, status):
    story = swept().push(NOTE)
    for _ in range(MAX_RUNS_READ):
        story.sweep([], {}, conclusion=conclusion)
    assert story.judge("sweep").status == status


def test_a_cancelled_run_does_not_block_a_sweep_that_needs_no_evals():
    story = Story(
        lambda files: submitting(edited(files, MASTER, "16]", "16, 32]"), append_only=True)
    )
    story.sweep(jobs_of(("agentic / p1 | c4", "cancelled")))
    story.sweep([BENCHMARK])
    assert story.judge("sweep").status == "pass"


@pytest.mark.parametrize(("word", "status"), [("yes", "na"), ("On", "na"), ("no", "warn")])
def test_a_quoted_switch_is_read_as_upstream_reads_it(word, status):
    story = Story(
        lambda files: edited(bumped(files), CHANGELOG, "XXX\n", f"XXX\n  evals-only: '{word}'\n")
    )
    story.sweep([EVAL])
    assert story.judge("pareto").status == status
