"""Finding each item of the template in a sign-off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reviewbot.markup import without_urls
from reviewbot.policy.checklist import ChecklistPolicy, Topic
from reviewbot.signoff.comment import Item, Signoff
from reviewbot.signoff.meaning import reversal
from reviewbot.signoff.wording import Wording, disclaimer, has_remark

# An item that was cut off before it names its topic is still known by this many of its first words.
MIN_TRUNCATED_WORDS = 8

State = Literal["ticked", "missing", "unticked", "explained", "disclaimed", "reworded"]


@dataclass(frozen=True)
class Answer:
    """What a sign-off makes of one item of the template."""

    asked: Item
    topic: Topic | None
    state: State
    signed: Item | None = None
    # How the item was reworded, or the words that disclaim it.
    how: str = ""


def answers_to(asked: Sequence[Item], signoff: Signoff, policy: ChecklistPolicy) -> list[Answer]:
    signed = _paired(asked, signoff.items, policy)
    details = Wording(signoff.details)
    return [_answer(item, signed.get(item), details, policy) for item in asked]


def _answer(asked: Item, signed: Item | None, details: Wording, policy: ChecklistPolicy) -> Answer:
    topic = topic_of(asked, policy)
    if signed is None:
        return Answer(asked, topic, "missing")
    theirs, ours = Wording(signed.text), Wording(asked.text)
    if not signed.ticked:
        addressed = _mentions(details, topic) if topic else ours.share_in(details) >= 1 / 3
        is_explained = addressed or has_remark(theirs, ours)
        return Answer(asked, topic, "explained" if is_explained else "unticked", signed)
    if theirs.tokens == ours.tokens:
        return Answer(asked, topic, "ticked", signed)
    if how := reversal(theirs, ours, policy):
        return Answer(asked, topic, "reworded", signed, how)
    how = disclaimer(theirs, ours)
    return Answer(asked, topic, "disclaimed" if how else "ticked", signed, how or "")


def _paired(
    asked: Sequence[Item], signed: Sequence[Item], policy: ChecklistPolicy
) -> dict[Item, Item]:
    """A signed item stands for the one item that it is closest to, and for no second one."""
    forms = [(item, Wording(item.text), topic_of(item, policy)) for item in asked]
    candidates = []
    for item in signed:
        scores = dict(_closeness(Wording(item.text), topic_of(item, policy), forms))
        best = max(scores.values(), default=0)
        candidates += [(best, item, form) for form, score in scores.items() if score == best]
    paired: dict[Item, Item] = {}
    taken = set()
    # Of two equal copies of an item, the unticked one counts.
    for _, item, form in sorted(candidates, key=lambda found: (-found[0], found[1].ticked)):
        if form not in paired and item not in taken:
            paired[form] = item
            taken.add(item)
    return paired


def _closeness(
    theirs: Wording, subject: Topic | None, forms: Sequence[tuple[Item, Wording, Topic | None]]
) -> Iterator[tuple[Item, int]]:
    for item, ours, topic in forms:
        start = theirs.opening[:-1]
        if topic is None:
            fits = ours.share_in(theirs) >= 1 / 2 or (not subject and theirs.share_in(ours) > 2 / 3)
        else:
            fits = topic is subject or (theirs.share_in(ours) >= 1 / 2 and _mentions(theirs, topic))
        if fits or (len(start) >= MIN_TRUNCATED_WORDS and ours.tokens[: len(start)] == start):
            yield (
                item,
                len(theirs.words & ours.words) + len(theirs.pairs.keys() & ours.pairs.keys()),
            )


def topic_of(item: Item, policy: ChecklistPolicy) -> Topic | None:
    return policy.topic_of(without_urls(item.text))


def _mentions(wording: Wording, topic: Topic) -> bool:
    return topic.position_in(wording.plain) is not None
