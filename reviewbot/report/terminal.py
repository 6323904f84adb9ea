"""Lines for a terminal. Colour is dropped by `click.echo` when nothing would show it."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from reviewbot.escape import printable, without_commands

MAX_WIDTH = 100
# Stands for a space while lines are broken. Printable text never holds it.
_GLUE = "\0"


def wrapped(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """Paths, flags and short commands are never broken, so that they can be copied and clicked."""
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else MAX_WIDTH
    width = max(40, min(columns, MAX_WIDTH))

    def kept_together(span: re.Match[str]) -> str:
        return span[0].replace(" ", _GLUE) if len(span[0]) <= width * 2 // 3 else span[0]

    lines = textwrap.wrap(
        re.sub("`[^`]*`", kept_together, printable(text)),
        width,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace(_GLUE, " ") for line in lines]


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """Never wrapped or cut, and each cell is plain text to rich, whatever markup it holds."""
    if not rows:
        return []
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*(Text(printable(cell).replace("`", "")) for cell in row))
    lines = Console(width=sys.maxsize, height=1).render_lines(grid, pad=False)
    return [(indent + "".join(part.text for part in line)).rstrip() for line in lines]


def page(lines: Iterable[str]) -> str:
    return without_commands("\n".join(lines).strip("\n")) + "\n"
