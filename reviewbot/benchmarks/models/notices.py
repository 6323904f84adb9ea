"""Reading dated deprecation notices."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from reviewbot.benchmarks.models.model import Deprecation, Puzzle, Quote, Selector
from reviewbot.benchmarks.models.page import Block, Heading, Row, Table
from reviewbot.benchmarks.models.phrases import DATE, Vocabulary, first_day, pieces, split_notes

_NOTICE = re.compile(
    rf"\blast day\b|\b(?:is|are|will be) (?:fully )?(?:deprecated|retired) \w+ {DATE}", re.I
)
_SUSPENDED = re.compile(r"status: (?:not yet enacted|withdrawn|superseded|rescinded)", re.I)
_REFERS_BACK = re.compile(r"(?:the|this|these) models? (?:is|are|will)\b", re.I)
_CONDITION = re.compile(r"\b(?:except|unless|not|if|but|other than|excluding)\b", re.I)

# Each prefix, with all those of its row in the support matrix.
Families = Mapping[str, frozenset[str]]


def read_notices(
    blocks: Sequence[Block], words: Vocabulary, families: Families
) -> Iterator[Deprecation | Puzzle]:
    # The first day of a notice that lists what it deprecates in the tables after it.
    announced: date | None = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, Heading):
            announced = None
        elif isinstance(block, Table):
            suspended = isinstance(following, Quote) and _SUSPENDED.match(following.text)
            if announced and not suspended:
                yield from (_listed(row, announced, words, families) for row in block.rows)
        else:
            for sentence in filter(_NOTICE.search, pieces(block.text, r"[.;] | [—–] ")):
                day = first_day(sentence)
                if day and "below" in sentence and not _named(sentence, families):
                    announced = day
                elif re.search(r"\d{4}", sentence):
                    subject = block.text if _REFERS_BACK.match(sentence) else sentence
                    yield _stated(Quote(sentence, block.where), _named(subject, families), words)


def _stated(quote: Quote, prefixes: frozenset[str], words: Vocabulary) -> Deprecation | Puzzle:
    day = first_day(quote.text)
    named, _ = words.select(quote.text)
    selector = replace(named, prefixes=prefixes or named.prefixes)
    is_clear = selector.prefixes or (selector.scenarios and "all models" in quote.text)
    if day and is_clear and not _CONDITION.search(quote.text):
        return Deprecation(selector, quote, day)
    return Puzzle(quote.text, Selector(selector.prefixes), quote.where)


def _listed(row: Row, day: date, words: Vocabulary, families: Families) -> Deprecation | Puzzle:
    prefixes = _named(row.cell("model") or "", families)
    cell = row.cell("deprecated") or ""
    named, unknown = words.select(split_notes(cell)[0])
    if not prefixes or not cell or unknown:
        return Puzzle(row.quote.text, Selector(prefixes), row.quote.where)
    since = None if "from day 0" in cell else day
    return Deprecation(replace(named, prefixes=prefixes), row.quote, since)


def _named(text: str, families: Families) -> frozenset[str]:
    codes = re.findall(r"`([^`]+)`", text.lower())
    return frozenset(prefix for code in codes for prefix in families.get(code, ()))
