"""Finding each item of the template in a sign-off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from reviewbot.markup import without_urls
from reviewbot.policy.checklist import ChecklistPolicy, Topic
from reviewbot.signoff.comment import Item, Signoff
from reviewbot.signoff.meaning import is_hedged, is_unclear, reversal
from reviewbot.signoff.passages import Passage, passages_in
from reviewbot.signoff.reasons import Subject, reasons_for, remark_on
from reviewbot.signoff.wording import Wording, disclaimer, says_idle

# An item that was cut off before it names its topic is still known by this many of its first words.
MIN_TRUNCATED_WORDS = 8
_MOST_SHORTENED_WORDS = 8

State = Literal["ticked", "missing", "unticked", "explained", "disclaimed", "reworded", "unclear"]


@dataclass(frozen=True)
class Answer:
    """What a sign-off makes of one item of the template."""

    asked: Item
    topic: Topic | None
    state: State
    signed: Item | None = None
    # How the item was reworded, or else the signer's words that decide its state.
    how: str = ""
    # The signer speaks of this very item, if only to say that it does not apply.
    is_addressed: bool = False


def answers_to(asked: Sequence[Item], signoff: Signoff, policy: ChecklistPolicy) -> list[Answer]:
    signed, strangers = _paired(asked, signoff.items, policy)
    translated = _paired_by_place(asked, signed, strangers)
    passages, subjects = passages_in(signoff.details), subjects_of(asked, policy)
    answers = []
    for item in asked:
        topic, theirs = topic_of(item, policy), signed.get(item) or translated.get(item)
        if theirs is None:
            answers.append(Answer(item, topic, "missing"))
        elif not theirs.ticked:
            answers.append(_open(item, theirs, topic, subjects, passages))
        elif item in translated and Wording(theirs.text).words.isdisjoint(Wording(item.text).words):
            answers.append(Answer(item, topic, "unclear", theirs, theirs.text))
        else:
            answers.append(_ticked(item, theirs, topic, policy))
    return answers


def subjects_of(items: Sequence[Item], policy: ChecklistPolicy) -> list[Subject]:
    """Those about the pull request. An item about the form itself owns no passage."""
    subjects = (Subject(Wording(item.text), topic_of(item, policy)) for item in items)
    return [one for one in subjects if not (one.topic and one.topic.formal)]


def _open(
    asked: Item,
    signed: Item,
    topic: Topic | None,
    subjects: Sequence[Subject],
    passages: Sequence[Passage],
) -> Answer:
    if remark := remark_on(signed.text, asked.text):
        return Answer(asked, topic, "explained", signed, remark, is_addressed=True)
    own = Subject(Wording(asked.text), topic)
    reasons, is_named = reasons_for(own, subjects, passages)
    is_addressed = is_named or says_idle(Wording(signed.text), own.wording)
    words = " … ".join(reason.text for reason in reasons)
    return Answer(asked, topic, "explained" if words else "unticked", signed, words, is_addressed)


def _ticked(asked: Item, signed: Item, topic: Topic | None, policy: ChecklistPolicy) -> Answer:
    theirs, ours = Wording(signed.text), Wording(asked.text)
    if theirs.tokens == ours.tokens and not disclaimer(theirs, ours):
        return Answer(asked, topic, "ticked", signed)
    if how := reversal(theirs, ours, policy):
        return Answer(asked, topic, "reworded", signed, how)
    if how := disclaimer(theirs, ours):
        remark = remark_on(signed.text, asked.text) or how
        return Answer(asked, topic, "disclaimed", signed, remark, is_addressed=True)
    if is_unclear(theirs, ours, topic, policy):
        return Answer(asked, topic, "unclear", signed, signed.text, is_addressed=True)
    if is_hedged(theirs, ours, policy):
        remark = remark_on(signed.text, asked.text) or signed.text
        return Answer(asked, topic, "disclaimed", signed, remark, is_addressed=True)
    return Answer(asked, topic, "ticked", signed)


def _paired(
    asked: Sequence[Item], signed: Sequence[Item], policy: ChecklistPolicy
) -> tuple[dict[Item, Item], list[Item]]:
    """A signed item stands for the one that it is closest to. Also gives those close to none."""
    forms = [(item, Wording(item.text), topic_of(item, policy)) for item in asked]
    candidates, strangers = [], []
    for item in signed:
        theirs, topic = Wording(item.text), topic_of(item, policy)
        near = [form for form in forms if not item.in_details or form[1].share_in(theirs) > 2 / 3]
        scores = dict(_closeness(theirs, topic, near))
        best = max(scores.values(), default=0)
        candidates += [(best, item, form) for form, score in scores.items() if score == best]
        # It may be about a topic that it names second, as in "MODELS.md has no veto".
        if len(theirs.words) <= _MOST_SHORTENED_WORDS:
            candidates += [
                (0, item, form)
                for form, _, its in near
                if its and its is not topic and its.position_in(theirs.plain) is not None
            ]
        if not (scores or topic or item.in_details):
            strangers.append(item)
    paired: dict[Item, Item] = {}
    taken = set()
    # Of two equal copies of an item, the unticked one counts.
    for _, item, form in sorted(candidates, key=lambda found: (-found[0], found[1].ticked)):
        if form not in paired and item not in taken:
            paired[form] = item
            taken.add(item)
    return paired, strangers


def _paired_by_place(
    asked: Sequence[Item], paired: dict[Item, Item], strangers: Sequence[Item]
) -> dict[Item, Item]:
    """Boxes in other words or another language, where they fill a gap between known ones."""
    known = [(index, paired[item].line) for index, item in enumerate(asked) if item in paired]
    last = max((item.line for item in strangers), default=0)
    found: dict[Item, Item] = {}
    for (start, above), (end, below) in pairwise([(-1, 0), *known, (len(asked), last + 1)]):
        boxes = [box for box in strangers if above < box.line < below and box not in found.values()]
        if len(boxes) == end - start - 1:
            found.update(zip(asked[start + 1 : end], boxes, strict=True))
    return found


def _closeness(
    theirs: Wording, subject: Topic | None, forms: Sequence[tuple[Item, Wording, Topic | None]]
) -> Iterator[tuple[Item, int]]:
    for item, ours, topic in forms:
        start = theirs.opening[:-1]
        if topic is None:
            fits = ours.share_in(theirs) >= 1 / 2 or (not subject and theirs.share_in(ours) > 2 / 3)
        else:
            is_named = topic.position_in(theirs.plain) is not None
            fits = topic is subject or (is_named and theirs.share_in(ours) >= 1 / 2)
            # A shortened item may name its topic by none of the policy's phrases.
            fits |= not subject and len(theirs.words) > 2 and theirs.words <= ours.words
        if fits or (len(start) >= MIN_TRUNCATED_WORDS and ours.tokens[: len(start)] == start):
            yield (
                item,
                len(theirs.words & ours.words) + len(theirs.pairs.keys() & ours.pairs.keys()),
            )


def topic_of(item: Item, policy: ChecklistPolicy) -> Topic | None:
    return policy.topic_of(without_urls(item.text))
