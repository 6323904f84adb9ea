"""The headings, paragraphs and tables of a Markdown page, without their markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from reviewbot.benchmarks.models.model import Quote
from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.markup import Line, link_texts, visible_lines

# Upstream's longest paragraph has about 1,200 characters.
MAX_PASSAGE_CHARACTERS = 20_000

_BORDER = re.compile(r"(?<!\\)\|")
_RULER = re.compile(r"[|:\s]*+-[-|:\s]*+")
_DECORATION = re.compile(r"\*+|\[\^\w+\]")


class Heading(NamedTuple):
    text: str


@dataclass(frozen=True)
class Row:
    # By lower-case column title.
    cells: dict[str, str]
    quote: Quote

    def cell(self, *titles: str) -> str | None:
        """The first cell whose column title starts with any of `titles`."""
        return next((text for title, text in self.cells.items() if title.startswith(titles)), None)


class Table(NamedTuple):
    rows: tuple[Row, ...]


Block = Heading | Quote | Table


def blocks_of(text: str, path: str) -> Iterator[Block]:
    lines = (line for line in visible_lines(text) if line.kind in ("prose", "quote"))
    for blank, group in groupby(lines, key=lambda line: not line.text.strip("> ")):
        if not blank:
            yield from _blocks(list(group), path)


def _blocks(lines: list[Line], path: str) -> Iterator[Block]:
    """The blocks in a run of lines that has no blank one."""
    start = 0
    for index, line in enumerate(lines):
        ruler = lines[index + 1].text if index + 1 < len(lines) else ""
        is_header = "|" in ruler and _RULER.fullmatch(ruler)
        if start < index and (is_header or line.text.startswith(("#", "- ", "* "))):
            yield _quote(lines[start:index], path)
            start = index
        if is_header:
            titles = _cells(_quote([line], path).text.lower())
            rows = [_quote([row], path) for row in lines[index + 2 :]]
            yield Table(tuple(_row(titles, row) for row in rows))
            return
        if line.text.startswith("#"):
            yield Heading(line.text.lstrip("# "))
            start = index + 1
    if lines[start:]:
        yield _quote(lines[start:], path)


def _quote(lines: list[Line], path: str) -> Quote:
    text, where = " ".join(line.text for line in lines), Location(path, lines[0].number)
    if len(text) > MAX_PASSAGE_CHARACTERS:
        limit = f"the limit of {MAX_PASSAGE_CHARACTERS:,} characters"
        raise BrokenFile(f"a row or paragraph is longer than {limit}", where)
    return Quote(" ".join(_DECORATION.sub("", link_texts(text)).split()), where)


def _row(titles: list[str], quote: Quote) -> Row:
    cells = _cells(quote.text)
    cells += [""] * (len(titles) - len(cells))
    return Row(dict(zip(titles, cells, strict=False)), quote._replace(text=quote.text.strip("| ")))


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _BORDER.split(row.removeprefix("|").removesuffix("|"))]
