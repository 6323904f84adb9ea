"""Free text in pieces, and whether a piece says anything. What it means is left to a person."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reviewbot.markup import BULLETS, Line, visible_lines, without_urls
from reviewbot.signoff.wording import Wording

# Fewer words than this are a courtesy or a value, and no statement.
MIN_STATEMENT_WORDS = 3
MAX_QUOTED_CHARACTERS = 400

_LABEL = re.compile(r"([^:.!?]{1,80}?)[*_]*+(?::|\s[-–—]\s)(.*)")
_NAME = re.compile(r"`[^`]*`|<[^<>]*>|(?a:(?<![\w.@#/-])(?=[\w.@#-]*[\d/])(?:[\w.@#/-]|:(?=\w))++)")
_PLACEHOLDER = re.compile(
    r"\b(?:n/?a|not applicable|none(?=\W*+\Z)|todo|tb[acd]|fixme)\b|不适用|待定|(?<!\w)无(?!\w)",
    re.I,
)
_WORD = re.compile(r"[a-zA-Z]+|[^\W\d_]+")
# Chinese and Japanese put no space between words, which have about two characters each.
_UNSPACED = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}")
_HEADING = re.compile(r"\A#++(?!\d)\s*+(.*)")
_TABLE_RULE = re.compile(r"\|[-:| ]+")


@dataclass(frozen=True)
class Passage:
    """A line with its wrapped continuation, or a label with what stands below it."""

    text: str

    @cached_property
    def wording(self) -> Wording:
        return Wording(" ".join(words_in(self.text)))

    @cached_property
    def label(self) -> str:
        found = _LABEL.match(_NAME.sub("", without_urls(self.text)))
        return found[1] if found else ""

    @cached_property
    def said(self) -> list[str]:
        """Its words. A short label says nothing, and nor does any that leads to nothing."""
        words, label = words_in(self.text), words_in(self.label)
        is_bare = len(words) == len(label) and "://" not in self.text
        return words[len(label) :] if is_bare or len(label) <= MIN_STATEMENT_WORDS else words

    @property
    def is_foreign(self) -> bool:
        """Whether it is in another language than the checklist, so that no word can be matched."""
        return not "".join(self.said).isascii() or not self.wording.is_english


def words_in(text: str) -> list[str]:
    """Without addresses, code, names, numbers and placeholders such as `N/A`."""
    plain = re.sub(r"(?i)\bn/a\b", "", without_urls(text))
    spaced = _UNSPACED.sub(r" \g<0> ", _PLACEHOLDER.sub("", _NAME.sub(" ", plain)))
    return _WORD.findall(spaced)


def passages_in(text: str) -> list[Passage]:
    """The writer's own words: no quotation, code block or head of a table."""
    return [Passage(piece) for piece in _pieces(list(visible_lines(text))) if piece]


def _pieces(lines: list[Line]) -> Iterator[str]:
    piece, first = "", None
    for index, line in enumerate(lines):
        is_head = any(_TABLE_RULE.fullmatch(near.text) for near in lines[index : index + 2])
        if line.kind != "prose" or is_head or not line.text:
            continue
        text = BULLETS.sub("", line.text)
        if first and _goes_on(piece, first, line):
            piece = f"{piece} {text}"
        else:
            yield piece
            piece, first = _HEADING.sub(r"\1:", text), line
    yield piece


def _goes_on(piece: str, first: Line, line: Line) -> bool:
    if not piece.rstrip("*_ ").endswith(":"):
        return line.text[0].islower() and not piece.endswith(".") and ":" not in line.text[:20]
    is_sibling = all(BULLETS.match(one.text) for one in (first, line)) and (
        line.indent <= first.indent
    )
    return not (is_sibling or line.text.startswith(("#", "|")) or Passage(line.text[2:]).label)
