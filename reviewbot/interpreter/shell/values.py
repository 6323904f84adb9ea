"""Strings as the interpreter holds them: partly unknown, and aware of where they were written."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from reviewbot.location import Location
from reviewbot.unknown import MAX_ALTERNATIVES, OPEN, PART, choices, either, unknown

# Separates the words of a choice whose values differ in their number of words.
WORD_BREAK = "\x1f"
_FIRST_MASK = 0x100000
_MASKS = 0xFFFE
MASK = re.compile("[\U00100000-\U0010fffd]")
_INTEGER = re.compile(r"[ \t\n]*[-+]?[0-9]{1,19}[ \t\n]*")

Truth = bool | None


class Written(str):
    """A string that remembers its place, and the strings that it was put together from."""

    __slots__ = ("at", "pieces")
    at: Location | None
    pieces: Sequence[str]


class Spread(str):
    """An unknown that stands for any number of words."""

    __slots__ = ()


def written(text: str, at: Location | None, pieces: Sequence[str] = ()) -> Written:
    made = Written(text)
    made.at = at
    made.pieces = pieces
    return made


def place_of(word: str, within: str) -> Location | None:
    """The innermost place at which `word` stands whole among the pieces of `within`."""
    found = None
    while isinstance(within, Written):
        found = within.at or found
        holders = (piece for piece in reversed(within.pieces) if word in piece)
        within = next((piece for piece in holders if isinstance(piece, Written)), "")
    return found


def masked(text: str) -> tuple[str, dict[int, str]]:
    """`text` with one character for each unknown part, and the table that translates it back."""
    if OPEN not in text:
        return text, {}
    codes: dict[str, int] = {}
    hidden = PART.sub(
        lambda part: chr(codes.setdefault(part[0], _FIRST_MASK + len(codes) % _MASKS)), text
    )
    return hidden, {code: part for part, code in codes.items()}


def is_wholly_unknown(text: str) -> bool:
    return OPEN in text and not PART.sub("", text).strip()


def mapped(change: Callable[[str], str], text: str, label: str) -> str:
    """`change` applied to each value that `text` may have, around its unknown parts."""
    if OPEN not in text:
        return change(text)
    results = []
    for choice in choices(text):
        hidden, table = masked(choice)
        blind = is_wholly_unknown(choice)
        results.append(unknown(f"{choice} {label}") if blind else change(hidden).translate(table))
    return either(results)


def agreed(answers: Iterable[Truth]) -> Truth:
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def is_empty(text: str) -> Truth:
    if OPEN not in text:
        return not text
    return agreed(False if PART.sub("", c) else None if c else True for c in choices(text))


def integer(text: str) -> int | None:
    """A decimal number of a size that bash can hold."""
    return int(text) if _INTEGER.fullmatch(text) else None


def spread(text: str) -> Spread:
    """An unquoted word with unknown parts: the values of its choices are split into words."""
    values = [masked(choice) for choice in choices(text)]
    if len(values) == 1:
        return Spread(text)
    return Spread(either(WORD_BREAK.join(v.split()).translate(table) for v, table in values))


def variants(words: Sequence[str]) -> list[list[str]]:
    """The word lists that `words` may stand for. Choices beyond the limit stay unmade."""
    made: list[list[str]] = [[]]
    for word in words:
        values = choices(word)
        if len(values) == 1 or len(made) * len(values) > MAX_ALTERNATIVES:
            for start in made:
                start.append(word)
            continue
        lists = [value.split(WORD_BREAK) if value else [] for value in values]
        options = lists if isinstance(word, Spread) else [[value] for value in values]
        made = [start + option for start in made for option in options]
    return made


def joined_words(one: Sequence[str], other: Sequence[str]) -> list[str]:
    """A list that stands for both. What they share at each end stays known."""
    head = _shared_length(one, other)
    tail = _shared_length(one[head:][::-1], other[head:][::-1])
    ours, theirs = (words[head : len(words) - tail] for words in (one, other))
    if not ours or not theirs or any(map(_is_optional, (*ours, *theirs))):
        # Options that branches add stay apart, or their combinations would soon be too many.
        added = dict.fromkeys([*_optional(ours), *_optional(theirs)])
        middle = [word for word in added if word not in one[:head]]
    elif len(ours) == len(theirs):
        middle = [a if a == b else _either_word(a, b) for a, b in zip(ours, theirs, strict=True)]
    else:
        middle = [Spread(either(map(WORD_BREAK.join, (ours, theirs))))]
    return [*one[:head], *middle, *one[len(one) - tail :]]


def joined_text(one: str, other: str) -> str:
    """Text that stands for both. Whole lines or words that both begin with stay known."""
    if one == other:
        return one
    shared = one[: _shared_length(one, other)]
    if shared.count(OPEN) > len(PART.findall(shared)):
        shared = shared[: shared.rindex(OPEN)]
    hidden, table = masked(shared)
    if not (hidden and one[len(shared) :][:1] in " \n" and other[len(shared) :][:1] in " \n"):
        shared = hidden[: hidden.rfind("\n") + 1].translate(table)
    return shared + either([one[len(shared) :], other[len(shared) :]])


def words_of(text: str) -> list[str]:
    hidden, table = masked(with_outer_spaces(text))
    return [word.translate(table) for word in hidden.split(" ") if word]


def lasting_words(one: list[str], other: list[str], end: str) -> list[str]:
    """The words that both begin with, up to one that holds `end`."""
    return list(takewhile(lambda word: end not in word, one[: _shared_length(one, other)]))


def with_outer_spaces(text: str) -> str:
    """A choice whose values all start a new word is set apart from the word before it."""

    def spaced(part: re.Match[str]) -> str:
        values = choices(part[0])
        starts, ends = (all(not v or v[at] in " \n" for v in values) for at in (0, -1))
        return " " * starts + part[0] + " " * (ends and (starts or "" not in values))

    return PART.sub(spaced, text)


def _shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    """How far the two begin alike."""
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: one[:length] != other[:length])


def _is_optional(word: str) -> bool:
    return isinstance(word, Spread) and "" in choices(word)


def _optional(words: Sequence[str]) -> Iterator[str]:
    for is_optional, run in groupby(words, _is_optional):
        group = list(run)
        yield from group if is_optional else [Spread(either(["", WORD_BREAK.join(group)]))]


def _either_word(one: str, other: str) -> str:
    word = either([one, other])
    return Spread(word) if isinstance(one, Spread) or isinstance(other, Spread) else word
