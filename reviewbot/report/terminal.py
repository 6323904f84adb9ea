"""Lines for a terminal. Colour is dropped by `click.echo` when nothing would show it."""

import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from reviewbot.escape import printable, without_commands

MAX_WIDTH = 100


def wrapped(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """Paths and flags are never broken, so that they can be copied and clicked."""
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else MAX_WIDTH
    return textwrap.wrap(
        printable(text),
        max(40, min(columns, MAX_WIDTH)),
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def table(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    cells = [[printable(cell).replace("`", "") for cell in row] for row in rows]
    count = max(map(len, cells), default=0)
    widths = [max(_width(row[i]) for row in cells if i < len(row)) for i in range(count)]
    for row in cells:
        padded = (cell + " " * (widths[i] - _width(cell)) for i, cell in enumerate(row))
        yield (indent + "  ".join(padded)).rstrip()


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def page(lines: Iterable[str]) -> str:
    return without_commands("\n".join(lines).strip("\n")) + "\n"
