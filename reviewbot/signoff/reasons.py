"""Which of a signer's words may be their reason for an open box, or for an exception.

A reason is never judged, only found and quoted. So this rules out what cannot be one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from reviewbot.policy.checklist import Topic
from reviewbot.signoff.passages import MIN_STATEMENT_WORDS, Passage, words_in
from reviewbot.signoff.wording import NOT, Wording

# Comparing two texts takes quadratic time, and upstream's longest item has 200 words.
_MOST_COMPARED_WORDS = 600
_BY_NUMBER = re.compile(r"\W*+(?:\w++ )?[#第]?\d{1,2}(?![\d.a-z])")
_EXCEPTION = re.compile(
    r"(?:\A|(?<=[.;] ))[*_`]*+exception[*_`(\s]++(?:for\s++[*_`]*+)?(?P<check>[\w-]++)[*_`)]*+"
    r"(?:\s*+[:=]|\s++[-–—]++)(?:[*_`]++\s)?",
    re.I,
)


class Subject(NamedTuple):
    """An item of the template, as something that a passage may be about."""

    wording: Wording
    topic: Topic | None

    def is_named_in(self, passage: Passage) -> bool:
        if self.topic is None:
            return self.wording.share_in(passage.wording) >= 1 / 3
        return self.topic.position_in(passage.wording.plain) is not None

    def shared_with(self, passage: Passage) -> int:
        return len(passage.wording.words & self.wording.words)

    def owns(self, passage: Passage) -> bool:
        """Whether the passage only repeats this item, or gives the evidence that it asks for."""
        label = Wording(passage.label).words
        is_named = self.is_named_in(passage) or (bool(label) and label <= self.wording.words)
        return is_named and 2 * self.shared_with(passage) >= len(passage.wording.words)


def remark_on(signed: str, asked: str) -> str:
    """What the signer added to an item. A link or a placeholder alone is nothing."""
    ours, theirs = (
        text.replace("~", "").split()[:_MOST_COMPARED_WORDS] for text in (asked, signed)
    )
    edits = SequenceMatcher(None, _bare(ours), _bare(theirs), autojunk=False).get_opcodes()
    spans: list[list[int]] = []
    for kind, _, _, start, end in edits:
        if kind in ("insert", "replace"):
            # A word or two that the item has too is chance, and no end of the remark.
            if spans and start - spans[-1][1] < MIN_STATEMENT_WORDS:
                spans[-1][1] = end
            else:
                spans.append([start, end])
    remark = " … ".join(" ".join(theirs[start:end]) for start, end in spans).strip("-–— ")
    said = Wording(" ".join(Passage(remark).said))
    return remark if said.words - Wording(asked).words or NOT in said.tokens else ""


def _bare(words: Iterable[str]) -> list[str]:
    return [word.strip(".,:;*_").lower() for word in words]


def reasons_for(
    item: Subject, others: Sequence[Subject], passages: Sequence[Passage]
) -> tuple[list[Passage], bool]:
    """The passages that may say why a box is open, and whether they name its item."""
    free = [passage for passage in passages if not _is_anothers(passage, [item], others)]
    if named := [passage for passage in free if passage.said and item.is_named_in(passage)]:
        return named, True
    return [passage for passage in free if _may_explain(passage)], False


def _may_explain(passage: Passage) -> bool:
    """In "Box 4: runner down", the number does the work of a word."""
    return len(passage.said) + bool(_BY_NUMBER.match(passage.text)) >= MIN_STATEMENT_WORDS


def labelled_exceptions(passage: Passage) -> Iterator[tuple[str, str]]:
    """The check and the reason of each `Exception <check-id>: <reason>`."""
    _, *parts = _EXCEPTION.split(passage.text)
    for check, reason in zip(parts[::2], parts[1::2], strict=True):
        yield check.lower(), reason.strip() if words_in(reason) or "://" in reason else ""


def exceptions_for(
    check: str,
    finding: str,
    items: Sequence[Subject],
    others: Sequence[Subject],
    passages: Iterable[Passage],
) -> Iterator[Passage]:
    """The passages that may ask for an exception to `finding`, where `check` verifies `items`.

    Nothing else shows that one is wanted, so a passage has to touch the matter.
    """
    keys = Wording(f"{check} exception").words
    known = frozenset().union(*(item.wording.words for item in items))
    near, names = known | Wording(finding).words, re.findall(r"`([^`]+)`", finding)[:1]
    for passage in passages:
        words = passage.wording.words
        is_near = (
            words & keys
            or len(words & near) > 1
            or any(name in passage.text for name in names)
            or any(item.is_named_in(passage) for item in items)
        )
        # To repeat the rule is to claim that it is kept.
        is_own = Wording(" ".join(passage.said)).words - known or NOT in passage.wording.tokens
        is_statement = len(passage.said) >= MIN_STATEMENT_WORDS
        about = Wording(" ".join(dict(labelled_exceptions(passage)))).words
        is_asked = "exception" in passage.label.lower() and passage.said and about <= near | keys
        if is_asked or (
            is_statement
            and is_own
            and (is_near or passage.is_foreign)
            and not _is_anothers(passage, items, others)
        ):
            yield passage


def _is_anothers(passage: Passage, own: Sequence[Subject], others: Sequence[Subject]) -> bool:
    shared = max((item.shared_with(passage) for item in own), default=0)
    return any(other.shared_with(passage) > shared and other.owns(passage) for other in others)
