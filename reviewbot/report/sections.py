"""What to say of each changed config, in the order and at the length that a reviewer reads it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from reviewbot.launch.describe import from_first_difference, runs_text
from reviewbot.launch.differences import Key
from reviewbot.location import Location
from reviewbot.report.table import EDITED, GROUPS, Cell, Row, Table
from reviewbot.text import counted, shortened
from reviewbot.unknown import spelled

ALL = "all points"

_MAX_CELL = 22
_MAX_VALUE = 200
_MAX_SHARED_VALUE = 1000
# From this many settings that only some points have, and have alike, they are stated once.
_MIN_GROUP = 4
# Up to this many configs with the same change keep a table each.
_MAX_REPEATS = 3
_NUMBERS = re.compile(r"(?<![\w.])\d{1,9}(?:(?:, ?| )\d{1,9}(?![\w.])){5,}")
# Arguments and variables are known by their looks.
_PREFIXES = {"argument": "", "variable": "", "point": "", "sidecar": "service", "effect": ""}


@dataclass(frozen=True)
class Setting:
    """A setting, with each of its values and the points that have it, unless all do."""

    group: str
    name: str
    values: tuple[tuple[Cell, str], ...]
    where: Location | None

    @property
    def label(self) -> str:
        return f"{self.group} {self.name}".strip()

    @property
    def is_changed(self) -> bool:
        return any(cell.is_changed for cell, _ in self.values)


@dataclass(frozen=True)
class Grid:
    # The words that the labels of all points have.
    corner: str
    # Each column's shape and concurrencies.
    headings: tuple[tuple[str, str], ...]
    rows: tuple[Setting, ...]

    def split(self, fits: Callable[["Grid"], bool]) -> Iterator["Grid"]:
        """As few runs of columns as will fit."""
        start, count = 0, len(self.headings) if self.rows else 0
        for end in range(1, count + 1):
            if end == count or not fits(self._part(start, end + 1)):
                yield self._part(start, end)
                start = end

    def _part(self, start: int, end: int) -> "Grid":
        rows = (replace(row, values=row.values[start:end]) for row in self.rows)
        set_here = (row for row in rows if any(cell != (None, None) for cell, _ in row.values))
        return Grid(self.corner, self.headings[start:end], tuple(set_here))


@dataclass(frozen=True)
class Section:
    configs: tuple[str, ...]
    summary: str
    is_new: bool
    # `Adds` or `Removes`, with the points.
    points: tuple[tuple[str, str], ...]
    # What changes alike at all points, or is too long for a cell.
    changes: tuple[Setting, ...]
    grid: Grid
    # The other settings: by the points that have them, and then by group.
    shared: dict[str, dict[str, list[str]]]


def sections_of(tables: Sequence[Table], only_changes: bool = False) -> list[Section]:
    """A shared file changes many configs alike, and that is said once."""
    alike: dict[object, list[Table]] = {}
    for table in tables:
        changed = tuple((row.key, row.cells) for row in table.shared if row.is_changed)
        is_special = table.added or table.removed or table.former_key
        is_uniform = not is_special and not any(row.is_changed for row in table.varying)
        alike.setdefault(changed if is_uniform else table.config, []).append(table)
    sections = []
    for group in alike.values():
        if len(group) > _MAX_REPEATS:
            configs = tuple(table.config for table in group)
            summary = f"the same change at every point of {len(configs)} configs"
            sections.append(replace(_section(group[0], True), configs=configs, summary=summary))
        else:
            sections += (_section(table, only_changes) for table in group)
    return sections


def _section(table: Table, only_changes: bool) -> Section:
    changes = [_setting(row, [(row.cells[0], "")]) for row in table.shared if row.is_changed]
    same = [(ALL, row.key, row.cells[0]) for row in table.shared if not row.is_changed]
    in_grid = []
    values = {row: _set_values(table, row) for row in table.varying}
    lone = Counter(each[0][1] for each in values.values() if len(each) == 1)
    for row, each in values.items():
        is_short = all(len(cell_text(abridged(cell))) <= _MAX_CELL for cell in row.cells)
        is_grouped = len(table.columns) > 2 and len(each) == 1 and lone[each[0][1]] >= _MIN_GROUP
        if (
            is_short
            and row.key.kind != "effect"
            and (row.is_changed or not (is_grouped or only_changes))
        ):
            in_grid.append(_setting(row, [(cell, "") for cell in row.cells]))
            continue
        if row.is_changed:
            changes.append(_setting(row, [(cell, at) for cell, at in each if cell.is_changed]))
        # A long value of each point's own, such as its recipe's path, matters only where it is new.
        same += [
            (at, row.key, cell)
            for cell, at in each
            if not cell.is_changed
            and (len(each) <= 2 or table.is_new or at == runs_text(table.added))
        ]
    points = (("Adds", table.added), ("Removes", table.removed))
    return Section(
        configs=(table.config,),
        summary=_summary(table),
        is_new=table.is_new,
        points=tuple((verb, runs_text(runs)) for verb, runs in points if runs),
        changes=tuple(changes),
        grid=Grid(*_headings(table), tuple(in_grid)),
        shared={} if only_changes else _shared(same, is_whole=table.is_new),
    )


def _set_values(table: Table, row: Row) -> list[tuple[Cell, str]]:
    return [(cell, at) for cell, at in table.by_value(row).items() if cell != (None, None)]


def _summary(table: Table) -> str:
    if table.is_new:
        return f"new, with {counted(len(table.added), 'point')}"
    if not table.columns:
        return f"{counted(len(table.removed), 'point')} removed" if table.removed else "changed"
    is_everywhere = any(row.is_changed for row in table.shared)
    changed = sum(
        len(column.runs)
        for index, column in enumerate(table.columns)
        if not column.is_new
        and (is_everywhere or any(row.cells[index].is_changed for row in table.varying))
    )
    counts = {
        "changed": changed,
        "added": len(table.added),
        "removed": len(table.removed),
        "unchanged": len(table.runs) - len(table.added) - changed,
    }
    (word, number), *others = ((word, number) for word, number in counts.items() if number)
    parts = [f"{counted(number, 'point')} {word}", *(f"{n} {word}" for word, n in others)]
    return ", ".join([f"formerly `{table.former_key}`"] * bool(table.former_key) + parts)


def _headings(table: Table) -> tuple[str, tuple[tuple[str, str], ...]]:
    shapes = [column.runs[0].point.shape.split() for column in table.columns]
    common = [word for first in shapes[:1] for word in first if all(word in s for s in shapes)]
    headings = []
    for shape, column in zip(shapes, table.columns, strict=True):
        concs = "c" + ",".join(str(run.conc) for run in column.runs)
        own = " ".join(word for word in shape if word not in common)
        headings.append((own, f"+{concs}" if column.is_new and not table.is_new else concs))
    return " ".join(common), tuple(headings)


def _setting(row: Row, values: Iterable[tuple[Cell, str]]) -> Setting:
    short = tuple((abridged(cell), points) for cell, points in values)
    return Setting(
        group_of(row.key), name_of(row.key), short, row.where if row.is_changed else None
    )


def group_of(key: Key) -> str:
    """The words that go before a setting's name, such as `decode` or `recipe`."""
    kind = GROUPS["unknown"] if key.kind == "unknown" else _PREFIXES.get(key.kind, key.kind)
    return f"{key.role} {kind}".strip()


def name_of(key: Key) -> str:
    return shortened(spelled(key.name).replace("`", ""), _MAX_VALUE)


def _shared(
    settings: Iterable[tuple[str, Key, Cell]], is_whole: bool
) -> dict[str, dict[str, list[str]]]:
    """Beside a change to a config that readers know, only what shapes its servers is repeated."""
    shared: dict[str, dict[str, list[str]]] = {}
    for points, key, cell in settings:
        is_service = key.kind == "recipe" and key.name.startswith(("frontend.", "services."))
        kind = "sidecar" if is_service else key.kind
        if is_whole or kind not in ("recipe", "effect"):
            name, value = name_of(key), abridged(cell, _MAX_SHARED_VALUE).after
            joint = " " if name.rpartition(" ")[2].startswith("-") else "="
            items = shared.setdefault(points, {}).setdefault(
                f"{key.role} {GROUPS[kind]}".strip(), []
            )
            program, space, option = name.rpartition(" -")
            if (key.kind, name) == ("argument", "command"):
                name = joint = ""
            elif key.kind == "sidecar" and space and program in items:
                name = f"-{option}"
            items.append(name + (joint + value if value else ""))
    return shared


def cell_text(cell: Cell) -> str:
    before, after = cell
    if not cell.is_changed:
        return "·" if after is None else after or "yes"
    if cell == EDITED:
        return "edited"
    if before is None:
        return f"unset → {after}" if after else "added"
    if after is None:
        return f"{before} → unset" if before else "removed"
    return f"{before or 'no value'} → {after or 'no value'}"


def abridged(cell: Cell, most: int = _MAX_VALUE) -> Cell:
    """The values on one line each, and cut so that what differs still shows."""
    before, after = (side and _NUMBERS.sub(_ranges, spelled(side)) for side in cell)
    if before and after and before != after:
        before, after = from_first_difference(before, after, most)
    before, after = (side and shortened(side, most) for side in (before, after))
    if cell.is_changed and before == after:
        return Cell(before, f"{after} (edited)")
    return Cell(before, after)


def _ranges(match: re.Match[str]) -> str:
    """`4,8,12,16,20,24,100` is `4,8,12,…,24,100`."""
    numbers = re.findall(r"\d+", match[0])
    kept = numbers[:1]
    for step, pairs in groupby(pairwise(numbers), lambda pair: int(pair[1]) - int(pair[0])):
        later = [number for _, number in pairs]
        kept += [*later[:2], "…", later[-1]] if step and len(later) > 4 else later
    return ("," if "," in match[0] else " ").join(kept)
