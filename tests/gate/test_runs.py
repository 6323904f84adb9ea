"""Sweeps as GitHub really reports them: late, re-run, from forks, and too large to list."""

import pytest

from tests.gate.events import SCHEDULE, finished
from tests.support.github.server import refusal
from tests.support.github.world import REPOSITORY, SWEEP
from tests.support.runs import FORK_SWEEP, artifacts_of, fork_title, job_names


def failing(names, attempt=1):
    return [(name, "failure", attempt) for name in names]


@pytest.mark.parametrize("teller", ["event", "writer", "github-actions[bot]", "stranger"])
def test_a_newer_failed_sweep_counts_although_the_list_lacks_it(scene, teller):
    scene.start().sign()
    assert scene.gated() == "success"
    run = scene.sweep(is_used=False, is_listed=False, jobs=failing(job_names(scene.points)))
    if teller == "event":
        scene.gate(*finished("pull_request", scene.world.head(), id=run.id, path=SWEEP))
    else:
        scene.world.comment(teller, f"See {scene.github.web}/actions/runs/{run.id}")
    assert [scene.gated(), scene.rechecked()] == ["failure", "failure"]
    assert scene.run("replay", *scene.bundles.iterdir()).code == 1


def test_a_job_keeps_its_identity_when_a_rerun_changes_its_priority(scene):
    scene.start().sign()
    first, second = (job_names(scene.points, priority=each) for each in ("1.050", "2.300"))
    scene.swept.jobs = [*failing(first), *((name, "success", 2) for name in second)]
    assert scene.gated() == "success"
    scene.swept.jobs = [*first, *failing(second[1:2], attempt=2)]
    assert scene.rechecked() == "failure"


def dispatched(scene, identity):
    """A fork's sweep. An identity of None leaves the artifact out."""
    scene.start(source="vendor/bench").sign()
    scene.world.runs.remove(scene.swept)
    head, main, artifacts = (
        scene.world.head(),
        scene.world.branches["main"],
        artifacts_of(scene.points),
    )
    if identity is not None:
        told = {"pr_number": 7, "head_sha": head, "merge_sha": scene.swept.merge}
        told |= dict.fromkeys(["evals_only", "agentx_fast", "all_evals", "fail_fast"], False)
        artifacts["source-identity"] = {"source_identity.json": told | identity}
    fields = {name: FORK_SWEEP[name] for name in ("path", "event", "actor")}
    place = {"head": main, "branch": "main", "source": REPOSITORY, "merge": None}
    return scene.sweep(**fields, **place, title=fork_title(7, head), artifacts=artifacts)


@pytest.mark.parametrize(
    ("identity", "cause"),
    [
        ({}, None),
        (None, None),
        ({"head_sha": "a" * 40}, "tested `aaaaaaaaaaaa`"),
        ({"pr_number": 8}, "of pull request 8"),
        ({"agentx_fast": True}, "says `agentx_fast`"),
        ({"evals_only": True}, "says `evals_only`"),
        ({"evals_only": "false"}, "malformed"),
    ],
)
def test_a_forks_sweep_is_held_to_its_source_identity(scene, identity, cause):
    dispatched(scene, identity)
    assert scene.gated() == ("failure" if cause else "success")
    assert (cause or "Passed") in scene.verdict()


def test_without_a_source_identity_the_labels_decide(scene):
    dispatched(scene, None)
    scene.world.pulls[7].labels.append("agentx-fast")
    assert scene.gated() == "failure"


@pytest.mark.parametrize("event", [SCHEDULE, ()], ids=["schedule", "any comment"])
def test_a_forks_sweep_that_ends_without_an_event_is_noticed(scene, event):
    run = dispatched(scene, {})
    jobs, run.jobs, run.conclusion = run.jobs, [], None
    assert scene.gated() == "failure"
    assert scene.cost() <= 5
    run.jobs, run.conclusion = jobs, "success"
    scene.gate(*event)
    assert scene.state == "success"


def test_a_job_list_that_fails_at_a_full_page_is_asked_in_smaller_ones(scene):
    scene.start().sign()
    scene.swept.jobs += [f"other / {number}" for number in range(100)]

    def only_small_pages(request, answer):
        is_large = request.path.endswith("/jobs") and int(request.query["per_page"]) > 50
        return refusal(502, "Bad Gateway") if is_large else answer()

    scene.github.interfere = only_small_pages
    assert scene.gated() == "success"


def test_accept_all_opens_the_gate_when_jobs_cannot_be_listed(scene):
    scene.start().sign()
    scene.github.fail("/jobs", refusal(502, "Bad Gateway"))
    scene.world.comment("admin", "/reviewbot accept sweep GitHub is down")
    assert (scene.gate().code, scene.state) == (3, "error")
    scene.world.comment("admin", "/reviewbot accept all GitHub is down")
    assert scene.gated() == "success"


def test_accept_all_opens_the_gate_when_the_comments_are_past_their_limit(scene, monkeypatch):
    scene.start().sign()
    assert scene.gated() == "success"
    monkeypatch.setattr("reviewbot.evidence.github.api.MAX_ITEMS", 300)
    for _ in range(450):
        scene.world.comment("stranger", "Me too")
    assert scene.gated() == "failure"
    assert "more than the limit" in scene.verdict()
    scene.world.comment("admin", "/reviewbot accept all A flood")
    assert (scene.gated(), len(scene.world.verdicts())) == ("success", 1)


def test_a_run_that_only_its_event_named_outlasts_an_outage(scene):
    scene.start().sign()
    run = scene.sweep(is_used=False, is_listed=False, jobs=failing(job_names(scene.points)))
    scene.github.fail("/jobs", refusal(502, "Bad Gateway"))
    scene.gate(*finished("pull_request", scene.world.head(), id=run.id, path=SWEEP))
    scene.github.fix()
    assert [scene.state, scene.rechecked()] == ["error", "failure"]
