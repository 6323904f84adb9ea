from dataclasses import replace

from reviewbot.engine import softening
from reviewbot.engine.finding import Finding, Origin, Status, hold, unverified
from reviewbot.engine.steps import Actor, steps_of, warnings_of
from reviewbot.engine.verdict import concluded
from tests.report.samples import FAILURE, VERDICT, result
from tests.support import november
from tests.support.repo import CONFIG, RECIPE


def steps(*results):
    return steps_of(replace(VERDICT, results=results))


def test_what_rejects_comes_first_and_what_is_old_after_what_is_new():
    old = replace(FAILURE, message="Old.", origin=Origin.TARGET)
    found = steps(result(0, hold("odd", "", "Odd.")), result(1, old), result(2, FAILURE))
    assert [(step.problem.result.id, step.actor, step.rejects) for step in found] == [
        ("check-2", "author", True),
        ("check-1", "author", True),
        ("check-0", "maintainer", False),
    ]


def test_a_step_for_the_signer_carries_their_login():
    (step,) = steps(result(0, replace(FAILURE, actor=Actor.SIGNER)))
    assert (step.actor, step.logins) == ("signer", ("nvidia-owner",))


def test_a_hold_and_a_fault_without_a_fix_name_the_command_once():
    for finding in (
        hold("odd", "", "Odd.", "Remove it."),
        hold("odd", "", "Odd.", "Wait for `/reviewbot accept check-0 <reason>`."),
        unverified("unreadable", "", "It expired."),
    ):
        (step,) = steps(result(0, finding))
        assert step.action.count("`/reviewbot accept check-0 <reason>`") == 1


def test_what_does_not_block_is_a_warning():
    doubt = unverified("unreadable", "", "It expired.")
    results = (result(0, doubt, advisory=True), result(1, Finding(Status.WARN, "Hm."), FAILURE))
    verdict = replace(VERDICT, results=results)
    assert [each.finding.message for each in warnings_of(verdict)] == ["It expired.", "Hm."]
    assert [step.cause for step in steps_of(verdict)] == [FAILURE.message]


def test_a_check_that_another_ones_cause_stops_needs_a_step_only_once_that_is_accepted():
    head = november.WORLD | {RECIPE: None}
    verdict = november.verdict(november.WORLD, head, CONFIG, ["architecture", "consistency"])
    stopped, owner = verdict.results
    assert [step.problem.result.id for step in steps_of(verdict)] == ["consistency"]
    accepted = concluded(owner, map(softening.accepted, owner.findings), "")
    (step,) = steps(stopped, accepted)
    assert (step.actor, step.rejects) == ("maintainer", True)
    assert "/reviewbot accept architecture" in step.action
