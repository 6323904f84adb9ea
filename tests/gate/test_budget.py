"""A repository has 1,000 requests an hour. The figures are those of docs/performance.md."""

import pytest

from tests.gate.events import finished
from tests.gate.scene import FAULTY_SIGNOFF, SIGNOFF
from tests.support.github.world import RELAY, SWEEP
from tests.support.runs import job_names

FULL, UNCHANGED = 40, 5


def grow(scene):
    """To 25 pushes, each with a sweep that skips all, 125 comments and 250 jobs."""
    scene.swept.jobs += [f"other / {number}" for number in range(250 - len(scene.swept.jobs))]
    for _ in range(24):
        scene.world.push({})
        scene.world.run(path=SWEEP, jobs=[("agentic / ", "skipped", 1)])
    scene.world.comment("writer", "A nit", kind="discussion_r")
    for _ in range(122):
        scene.world.comment("author", "Another try")


@pytest.mark.parametrize(("is_large", "requests"), [(False, 25), (True, 31)])
def test_a_full_verdict_and_a_run_that_finds_no_change(scene, is_large, requests):
    scene.start().sign()
    if is_large:
        grow(scene)
    relayed = finished("pull_request", scene.world.head(), id=1, path=RELAY)
    assert scene.cost(*relayed) == requests <= FULL
    assert scene.state == "success"

    statuses = list(scene.world.statuses)
    scene.world.comment("stranger", "Nice work")
    assert scene.cost() <= UNCHANGED
    scene.world.commit("main", {"README.md": "Hello\n"})
    assert scene.cost(*relayed) <= UNCHANGED
    assert scene.world.statuses == statuses


def test_strangers_commands_add_no_request_each(scene):
    scene.start().sign()
    plain = scene.cost()
    for number in range(100):
        run = f"{scene.github.web}/actions/runs/{number + 5000}"
        lines = f"/reviewbot accept all Please\n/reviewbot draft\n/use {number + 5000}\n{run}"
        scene.world.comment(f"stranger-{number}", f"{SIGNOFF}\n{lines}")
    assert scene.cost() <= plain + 10
    assert scene.state == "success"


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("change", ["edit", "inline", "delete", "sweep", "label", "our comment"])
def test_a_change_is_seen_whichever_event_arrives(scene, is_large, change):
    signoff = scene.start().sign()
    if is_large:
        scene.world.comment("writer", "A nit", kind="discussion_r")
    assert scene.gated() == "success"
    failed = [(name, "failure", 1) for name in job_names(scene.points)]
    {
        "edit": lambda: scene.world.edit(signoff, FAULTY_SIGNOFF),
        "inline": lambda: scene.sign(body=FAULTY_SIGNOFF, kind="discussion_r"),
        "delete": lambda: scene.world.delete(signoff),
        "sweep": lambda: scene.sweep(is_used=False, jobs=failed),
        "label": lambda: scene.world.pulls[7].labels.append("evals-only"),
        "our comment": lambda: scene.world.delete(scene.world.verdicts()[0]),
    }[change]()
    assert scene.cost() > UNCHANGED
    assert (scene.headline == "Passed") == (change == "our comment")


def test_a_label_and_the_sweep_that_it_skips_change_nothing(scene):
    scene.start().sign()
    scene.gate()
    scene.world.pulls[7].labels.append("documentation")
    run = scene.world.run(path=SWEEP, conclusion="skipped")
    ended = finished("pull_request", run.head, id=run.id, path=SWEEP, conclusion="skipped")
    assert scene.cost(*ended) <= UNCHANGED


@pytest.mark.parametrize(("is_linked", "state"), [(True, "success"), (False, "failure")])
def test_many_sweeps_without_a_reuse_command(scene, is_linked, state):
    scene.start().world.posts.clear()
    link = f"Sweep: {scene.github.web}/actions/runs/{scene.swept.id}"
    scene.sign(body=SIGNOFF + link * is_linked)
    grow(scene)
    assert scene.cost() <= FULL
    assert scene.state == state
    assert is_linked or "name it with `/use" in scene.verdict()
