"""A success never outlives its reasons."""

import re
from itertools import count
from random import Random

import pytest

from reviewbot.gate import rounds
from tests.gate.events import PUSH, SCHEDULE, deleted, finished
from tests.gate.scene import CODEOWNERS, MAIN, SIGNOFF, bump
from tests.support.github.server import refusal
from tests.support.repo import CONFIG, MASTER, RECIPE

OUTAGE = refusal(502, "Bad Gateway")
OTHER_MODEL = MAIN[MASTER].replace(CONFIG, "other-fp8-b200-sglang").replace("x: demo", "x: other")


@pytest.fixture
def signoff(scene):
    signoff = scene.start().sign()
    assert scene.gated() == "success"
    return signoff


@pytest.mark.parametrize("pattern", [r"/pulls/7$", r"/pulls(/7)?$"], ids=["one", "and the list"])
def test_a_502_on_the_pull_request_takes_the_success_back(scene, signoff, pattern):
    scene.world.delete(signoff)
    scene.github.fail(pattern, OUTAGE)
    assert (scene.gate().code, scene.state) == (3, "error")


@pytest.mark.parametrize("requests", [2, 5, 6, 11, 12])
def test_running_out_of_requests_leaves_the_gate_closed(scene, signoff, requests):
    scene.world.delete(signoff)
    assert (scene.gate(requests=requests).code, scene.state) == (3, "pending")


def test_the_deletion_of_a_signoff_closes_the_gate_before_any_comment_is_read(scene, signoff):
    scene.world.delete(signoff)
    scene.cost(*deleted(signoff))
    assert scene.github.asked()[2].startswith("POST /repos/example/bench/statuses/")


def test_a_signoff_that_is_deleted_during_a_run_gets_no_success(scene):
    signoff = scene.start().sign()
    scene.github.fail("/jobs", lambda answer: scene.world.delete(signoff) or answer(), times=1)
    assert (scene.gated(), scene.headline) == ("pending", "Waiting for a signer")
    assert {status["state"] for status in scene.world.statuses} == {"pending"}


def test_nor_does_one_whose_signer_leaves_codeowners_during_a_run(scene):
    scene.start().sign()

    def replace_the_owner(answer):
        scene.world.commit("main", {CODEOWNERS: "* @amd-owner\n"})
        return answer()

    scene.github.fail("/jobs", replace_the_owner, times=1)
    assert scene.gated() == "failure"
    assert "success" not in [status["state"] for status in scene.world.statuses]


def test_a_status_that_a_writer_forged_does_not_stand(scene):
    scene.start().gated()
    scene.world.statuses.append({**scene.world.status(), "state": "success"})
    assert scene.gated() == "pending"


@pytest.mark.parametrize("event", [PUSH, SCHEDULE])
def test_main_takes_the_signer_out_of_codeowners(scene, signoff, event):
    scene.world.commit("main", {CODEOWNERS: "* @amd-owner\n"})
    assert scene.gate(*event).code == 0
    assert (scene.state, scene.description) == ("failure", "Rejected by codeowner")


@pytest.mark.parametrize(
    ("on_main", "is_judged"),
    [
        ({"README.md": "Hello\n"}, False),
        ({MASTER: MAIN[MASTER] + OTHER_MODEL}, False),
        ({MASTER: MAIN[MASTER] + OTHER_MODEL.replace("x: other", "x: demo")}, True),
        ({RECIPE: MAIN[RECIPE].replace("0.85", "0.7")}, True),
        ({"docs/MODELS.md": "Nothing\n"}, True),
    ],
    ids=["readme", "another model", "the same model", "its recipe", "a rule"],
)
def test_a_push_has_only_those_judged_that_it_can_affect(scene, signoff, on_main, is_judged):
    scene.world.commit("main", on_main)
    assert (scene.cost(*PUSH) > 2) == is_judged


def test_a_schedule_finds_what_no_event_told_and_disturbs_nothing_else(scene, signoff):
    statuses = list(scene.world.statuses)
    scene.gate(*SCHEDULE)
    assert scene.world.statuses == statuses
    scene.world.roles["nvidia-owner"] = "read"
    scene.gate(*SCHEDULE)
    assert scene.state == "pending"
    scene.world.roles["nvidia-owner"] = "write"
    scene.gate(*SCHEDULE)
    assert scene.state == "success"


def test_a_round_that_is_short_of_requests_closes_what_it_cannot_judge(scene, signoff):
    scene.world.commit("main", {CODEOWNERS: "* @amd-owner\n"})
    assert "1 pull request must wait" in scene.gate(*PUSH, requests=100).err
    assert scene.state == "pending"
    scene.gate(*SCHEDULE)
    assert scene.state == "failure"


def test_pull_requests_that_share_a_head_get_the_worst_of_their_states(scene, signoff):
    head = scene.world.head()
    scene.world.open(bump(), number=8)
    scene.world.move(head, number=8)
    scene.gate(*finished("pull_request", head, "tune-8"))
    assert scene.gated() == "pending"
    assert scene.description.startswith("#8 has the same head")

    scene.world.pulls[8].state = "closed"
    scene.gate(*finished("pull_request", head, "tune-8"))
    assert scene.state == "success"


def test_requesting_changes_withdraws_the_signers_own_signoff(scene, signoff):
    objection = {"kind": "pullrequestreview", "state": "CHANGES_REQUESTED"}
    scene.world.comment("writer", "Not yet", **objection)
    assert scene.gated() == "success"
    review = scene.world.comment("nvidia-owner", "", **objection)
    assert scene.gated() == "pending"
    assert "they requested changes" in scene.verdict()
    review.state = "DISMISSED"
    assert scene.gated() == "success"

    scene.sign(body=SIGNOFF, **objection)
    assert scene.gated() == "pending"
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {scene.world.head()}")
    assert scene.gated() == "success"


def test_what_cannot_bear_on_it_does_not_keep_a_run_from_finishing(scene):
    scene.start().sign()
    link = f"{scene.github.web}/actions/runs/1"
    progress, steps = scene.world.comment("helper[bot]", link), count()

    def bustle(answer):
        scene.world.edit(progress, f"Step {next(steps)}: {link}")
        scene.world.commit("main", {"README.md": progress.body})
        return answer()

    scene.github.fail("/jobs", bustle)
    assert scene.gated() == "success"


def test_a_short_outage_in_a_round_costs_no_verdict(scene, signoff):
    scene.world.open(bump() | {"README.md": "Mine\n"}, number=8)
    scene.gate(*SCHEDULE)
    scene.world.commit("main", {"docs/guide.md": "Hello\n"})
    scene.github.fail("info/refs", OUTAGE, times=3)
    assert scene.gate(*PUSH).code == 0
    assert (scene.state, scene.world.status(scene.world.head(8))["state"]) == ("success", "pending")


def test_rounds_with_too_few_requests_reach_every_pull_request_in_time(scene, monkeypatch):
    monkeypatch.setattr(rounds, "ALLOWANCE", 0)
    monkeypatch.setattr(rounds, "RECENT", 0)
    monkeypatch.setattr(rounds, "random", Random(1))
    scene.start().gate()
    scene.world.open(bump(), number=8)
    judged = {re.search(r"request (\d)", scene.gate(*SCHEDULE).err)[1] for _ in range(5)}
    assert judged == {"7", "8"}
