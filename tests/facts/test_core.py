"""Sign-offs of one change share the facts that do not depend on them, and no others."""

from dataclasses import replace

import pytest

from reviewbot.errors import Skipped
from reviewbot.facts.core import SignoffText, change_fact, fact
from reviewbot.facts.scope import affected, launch_changes
from reviewbot.facts.signoff import posted
from tests.support.repo import PROJECT, RECIPE, edited, facts_of, tree_of


@pytest.fixture
def unsigned():
    return facts_of(PROJECT, edited(PROJECT, RECIPE, "0.85", "0.9"))


def signed(facts, name):
    return facts.signed(SignoffText("", name), (name,), tree_of(PROJECT, name))


def test_a_fact_that_reads_no_signoff_is_computed_once(unsigned):
    calls = []

    @change_fact
    def configs(facts):
        calls.append(facts.number)
        return tuple(change.config for change in launch_changes(facts))

    first, second = signed(unsigned, "a"), signed(unsigned, "b")
    assert configs(first) == configs(second) == configs(unsigned) == ("demo-fp8-b200-sglang",)
    assert calls == [42]
    assert affected(first) is affected(second)
    assert first.head is second.head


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


def test_other_inputs_share_nothing(unsigned):
    assert unsigned.changed == (RECIPE,)
    assert replace(unsigned, head_tree=unsigned.base_tree).changed == ()
