"""Sign-offs of one change share the facts that do not depend on them, and no others."""

from dataclasses import replace

import pytest

from reviewbot.errors import Skipped
from reviewbot.facts.core import SignoffText, fact
from reviewbot.facts.scope import launch_changes, submitted_points
from reviewbot.facts.signoff import posted
from tests.support.repo import PROJECT, RECIPE, edited, facts_of, tree_of


@pytest.fixture
def unsigned():
    return facts_of(PROJECT, edited(PROJECT, RECIPE, "0.85", "0.9"))


def signed(facts, name):
    return facts.signed(SignoffText("", name), (name,), tree_of(PROJECT, name))


def test_a_fact_that_reads_no_signoff_is_computed_once(unsigned):
    calls = []

    @fact
    def configs(facts):
        calls.append(facts.number)
        return tuple(change.config for change in launch_changes(facts))

    first, second = signed(unsigned, "a"), signed(unsigned, "b")
    assert configs(first) == configs(second) == configs(unsigned) == ("demo-fp8-b200-sglang",)
    assert calls == [42]
    assert submitted_points(first) is submitted_points(second)


def test_a_verdict_knows_only_the_facts_that_its_own_checks_rest_on(unsigned):
    count = fact(lambda facts: len(launch_changes(facts)))
    count(unsigned)
    later = signed(unsigned, "a")
    assert not later.knows(launch_changes)
    count(later)
    assert later.knows(launch_changes)


@pytest.mark.parametrize(
    "read",
    [
        lambda facts: facts.signoff.signer,
        lambda facts: facts.cosigners[0],
        lambda facts: facts.template_tree.commit,
        lambda facts: replace(facts, number=1).signoff.signer,
    ],
    ids=["signoff", "cosigners", "template", "copy"],
)
@pytest.mark.parametrize("is_known", [False, True])
def test_a_fact_that_rests_on_the_signoff_is_computed_for_each(unsigned, read, is_known):
    inner = fact(read)
    outer = fact(lambda facts: inner(facts).upper())
    for name in "ab":
        facts = signed(unsigned, name)
        if is_known:
            assert inner(facts) == name
        assert outer(facts) == name.upper()


def test_a_failure_for_want_of_a_signoff_is_not_shared(unsigned):
    signer = fact(lambda facts: posted(facts).signer)

    @fact
    def lenient(facts):
        try:
            return signer(facts)
        except Skipped:
            return "nobody"

    assert [lenient(unsigned), lenient(signed(unsigned, "a"))] == ["nobody", "a"]


def test_an_answer_that_reads_the_signoff_later_is_not_shared(unsigned):
    lazy = fact(lambda facts: (lambda: facts.signoff.signer,))
    passed_on = fact(lambda facts: lazy(facts))
    readers = [passed_on(signed(unsigned, name))[0] for name in "ab"]
    assert [read() for read in readers] == ["a", "b"]


def test_an_answer_that_its_caller_fills_is_not_shared(unsigned):
    notes = fact(lambda facts: {})
    assert [notes(signed(unsigned, name)).setdefault("by", name) for name in "ab"] == ["a", "b"]


def test_other_inputs_share_nothing(unsigned):
    assert unsigned.changed == (RECIPE,)
    assert replace(unsigned, head_tree=unsigned.base_tree).changed == ()
