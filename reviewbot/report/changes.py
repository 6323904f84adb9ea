"""The tables of a change, in Markdown and for a terminal."""

import math
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from textwrap import TextWrapper
from urllib.parse import quote

from click import style

from reviewbot.escape import code, fenced, link, markdown, printable
from reviewbot.launch.diff import ConfigChange
from reviewbot.location import Location
from reviewbot.report.sections import Grid, Section, Setting, cell_text, sections_of
from reviewbot.report.table import EDITED, Cell, tables_of
from reviewbot.report.terminal import page, wrapped
from reviewbot.text import shortened

# A longer line counts as several, so that a limit on lines also limits a comment's size.
_LINE = 150
_MAX_COLUMNS = 16
_PIPE_WIDTH = 160
_WRAPPER = TextWrapper(98, "  ", "    ", break_long_words=False, break_on_hyphens=False)
_COLOURS = {"+": "green", "-": "red", "~": "yellow"}


def changes_list(
    changes: tuple[ConfigChange, ...], blob_url: str | None = None, most: int | None = None
) -> str:
    """Markdown of at most `most` lines. What does not change is the first to be left out."""
    tables = tables_of(changes)
    sections = sections_of(tables)
    lines = _markdown(sections, blob_url)
    if most is None or sum(map(_size, lines)) <= most:
        return "\n".join(lines)
    lines = _markdown([replace(each, shared={}) for each in sections], blob_url)
    if sum(map(_size, lines)) >= most:
        lines = _markdown(sections_of(tables, only_changes=True), blob_url)
    sizes = accumulate(map(_size, lines))
    fitting = "\n".join(line for line, size in zip(lines, sizes, strict=True) if size < most)
    return f"{fitting.rstrip()}\n\n`reviewbot explain --base …` shows the rest.".lstrip()


def _markdown(sections: Sequence[Section], blob_url: str | None) -> list[str]:
    return "\n\n".join(block for each in sections for block in _blocks(each, blob_url)).splitlines()


def _size(line: str) -> int:
    return math.ceil(len(line) / _LINE)


def _blocks(section: Section, blob_url: str | None) -> Iterator[str]:
    yield f"**{', '.join(map(code, section.configs))}**: {markdown(section.summary)}"
    points = [f"- {verb} {markdown(runs)}" for verb, runs in section.points]
    if lines := [*points, *(line for c in section.changes for line in _item(c, blob_url))]:
        yield "\n".join(lines)
    for grid in section.grid.split(lambda part: len(part.headings) <= _MAX_COLUMNS):
        yield "\n".join(_table(grid, blob_url))
    if section.shared:
        opening = "<details open>" if section.is_new else "<details>"
        summary = f"{opening}\n<summary>Other settings</summary>"
        yield "\n\n".join([summary, fenced("\n".join(_shared(section)).strip()), "</details>"])


def _shared(section: Section) -> Iterator[str]:
    for points, groups in section.shared.items():
        yield from ("", printable(f"For {points}:"))
        for group, items in groups.items():
            # No line ends between a name and its value.
            text = "  ".join(printable(item).replace(" ", "\xa0") for item in items)
            lines = _WRAPPER.wrap(f"{group}: {text}")
            yield from (line.replace("\xa0", " ") for line in lines)


def _item(change: Setting, blob_url: str | None) -> Iterator[str]:
    name = _name(change.group, change.name, change.where, blob_url)
    values = [
        _cell(cell) + (f" for {markdown(points)}" if points else "")
        for cell, points in change.values
    ]
    if len(values) == 1:
        yield f"- {name}: {values[0]}"
    else:
        yield from (f"- {name}", *(f"  - {value}" for value in values))


def _table(grid: Grid, blob_url: str | None) -> Iterator[str]:
    headings = (
        "<br>".join(markdown(line, in_table=True) for line in heading if line)
        for heading in grid.headings
    )
    rows = [[markdown(grid.corner, in_table=True), *headings], ["---"] * (len(grid.headings) + 1)]
    for row in grid.rows:
        name = _name(row.group, row.name, row.where, blob_url, in_table=True)
        rows.append([name, *(_cell(cell, in_table=True) for cell, _ in row.values)])
    return (f"| {' | '.join(row)} |" for row in rows)


def _name(
    group: str, name: str, where: Location | None, blob_url: str | None, in_table: bool = False
) -> str:
    label = code(name, in_table)
    if where and blob_url:
        url = f"{blob_url.rstrip('/')}/{quote(where.path, errors='replace')}"
        label = link(label, url + (f"#L{where.line}" if where.line else ""))
    return f"{group} {label}".strip()


def _cell(cell: Cell, in_table: bool = False) -> str:
    coded = Cell(*(side and code(side, in_table) for side in cell))
    text = cell_text(cell if cell == EDITED else coded)
    return f"**{text}**" if cell.is_changed else text


def changes_text(changes: Sequence[ConfigChange]) -> str:
    if not changes:
        return "No launch changes.\n"
    return page(
        line for section in sections_of(tables_of(changes)) for line in (*_lines(section), "")
    )


def _lines(section: Section) -> Iterator[str]:
    title = f"{', '.join(section.configs)}: {section.summary}".replace("`", "")
    yield from (style(line, bold=True) for line in wrapped(title, "", "  "))
    for verb, runs in section.points:
        yield from _marked("+" if verb == "Adds" else "-", runs)
    for change in section.changes:
        yield from _item_lines(change)
    width = shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns - 2
    for grid in section.grid.split(lambda part: sum(_widths(part)) <= width):
        yield from ("", *_grid_lines(grid))
    yield from _places(section)
    yield from (line and style(f"  {line}", dim=not section.is_new) for line in _shared(section))


def _marked(sign: str, text: str) -> list[str]:
    return [style(line, fg=_COLOURS.get(sign)) for line in wrapped(text, f"  {sign} ", " " * 6)]


def _item_lines(change: Setting) -> Iterator[str]:
    values = [cell_text(cell) + (points and f" for {points}") for cell, points in change.values]
    if len(values) == 1:
        yield from _marked("~", f"{change.label}: {values[0]}")
    else:
        yield from _marked("~", change.label)
        yield from (line for value in values for line in wrapped(value, " " * 6, " " * 8))


def _places(section: Section) -> Iterator[str]:
    """The lines that make the changes, file by file."""
    lines: dict[str, set[int]] = {}
    for change in (*section.changes, *section.grid.rows):
        if change.where:
            lines.setdefault(change.where.path, set()).add(change.where.line)
    for path, numbers in lines.items():
        place = f"{path}:{','.join(map(str, sorted(numbers - {0})))}".removesuffix(":")
        yield style(f"    at {printable(place)}", dim=True)


def _texts(grid: Grid) -> list[list[str]]:
    """The headings' lines, then the rows. A curve's name stands over its first column only."""
    shapes = [
        "" if index else shape
        for shape, same in groupby(heading[0] for heading in grid.headings)
        for index, _ in enumerate(same)
    ]
    words = [shape.split() for shape in shapes]
    depth = max(map(len, words))
    lines = [["", *(" ".join(each[n : n + 1]) for each in words)] for n in range(depth)]
    lines.append([grid.corner, *(heading[1] for heading in grid.headings)])
    lines += [[row.label, *(cell_text(cell) for cell, _ in row.values)] for row in grid.rows]
    return [[printable(shortened(text, 200)) for text in line] for line in lines]


def _widths(grid: Grid) -> list[int]:
    return [max(map(len, column)) + 2 for column in zip(*_texts(grid), strict=True)]


def _grid_lines(grid: Grid) -> Iterator[str]:
    widths = _widths(grid)
    lines = [list(map(str.ljust, line, widths)) for line in _texts(grid)]
    depth = len(lines) - len(grid.rows)
    yield from (style(f"    {''.join(line).rstrip()}", bold=True) for line in lines[:depth])
    for row, (name, *texts) in zip(grid.rows, lines[depth:], strict=True):
        texts[-1] = texts[-1].rstrip()
        cells = (
            style(text, fg=_COLOURS["~"]) if cell.is_changed else text
            for text, (cell, _) in zip(texts, row.values, strict=True)
        )
        yield f"  {'~' if row.is_changed else ' '} {name}{''.join(cells)}"
