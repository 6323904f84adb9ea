"""Labelled statements in a sign-off's details, such as `Stored precision: BF16`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from reviewbot.markup import visible_lines

from .settings import Statement

MAX_LABEL_CHARACTERS = 100

# A label starts a line, a sentence or a clause.
_CLAUSE_START = re.compile(r"[.;,][*_`\"']*+\s|<br ?/?>|\|")
_LABEL_END = re.compile(r":(?!//)|\s(?:=|-|–|—|->|→)\s")
_ASIDE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
_RULE = re.compile(r"[-:|\s]+")
_UNFILLED = re.compile(
    r"<[^<>]*>|\b(?:todo|tbd|tbc|fixme|n/?a|unknown|unverified"
    r"|not (?:yet )?(?:known|verified|checked))\b",
    re.IGNORECASE,
)


def read_statements(details: str, statements: Mapping[str, Statement]) -> dict[str, str]:
    """What is said under each label, by the statement's name. A placeholder says nothing."""
    said: dict[str, list[str]] = {}
    for name, text in _labelled(details, statements):
        text = text.strip(" *_|;,")
        if any(map(str.isalnum, text)) and not _UNFILLED.match(text.lstrip("`[(")):
            said.setdefault(name, []).append(text)
    return {name: "; ".join(texts) for name, texts in said.items()}


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text)


def _labelled(details: str, statements: Mapping[str, Statement]) -> Iterator[tuple[str, str]]:
    lines = [line.text for line in visible_lines(details) if line.kind != "fence" and line.text]
    columns: list[str | None] = []
    for line, following in pairwise([*lines, ""]):
        if not line.startswith("|"):
            columns = []
            yield from _in_prose(line, following, statements)
        elif not _RULE.fullmatch(line):
            cells = line.strip("|").split("|")
            if following.startswith("|") and _RULE.fullmatch(following):
                columns = [_named(cell, statements) for cell in cells]
            elif sum(map(bool, columns)) > 1:
                yield from ((n, cell) for n, cell in zip(columns, cells, strict=False) if n)
            elif name := _named(cells[0], statements):
                yield name, " ".join(cells[1:])


def _in_prose(
    line: str, following: str, statements: Mapping[str, Statement]
) -> Iterator[tuple[str, str]]:
    labels = list(_labels(line, statements))
    for index, (name, _, end) in enumerate(labels):
        is_last = index + 1 == len(labels)
        text = line[end:] if is_last else line[end : labels[index + 1][1]]
        # A label alone on its line is answered by the next.
        if is_last and not text.strip(" *_") and not any(_labels(following, statements)):
            text = following.lstrip("-*+• ")
        yield name, text


def _labels(line: str, statements: Mapping[str, Statement]) -> Iterator[tuple[str, int, int]]:
    """The name, start and end of each label."""
    previous = 0
    for end in _LABEL_END.finditer(line):
        first = max(previous, end.start() - MAX_LABEL_CHARACTERS)
        for start in _starts(line, first, end.start()):
            if name := _named(line[start : end.start()], statements):
                yield name, start, end.end()
                break
        previous = end.end()


def _starts(line: str, first: int, end: int) -> Sequence[int]:
    """Where a label that ends at `end` may start, nearest first."""
    return [first, *(found.end() for found in _CLAUSE_START.finditer(line, first, end))][::-1]


def _named(label: str, statements: Mapping[str, Statement]) -> str | None:
    words = " ".join(_WORD.findall(without_asides(label[:MAX_LABEL_CHARACTERS]).lower()))
    fitting = (
        name
        for name, statement in statements.items()
        if any(re.fullmatch(spelling, words) for spelling in statement.spellings)
    )
    return next(fitting, None)
