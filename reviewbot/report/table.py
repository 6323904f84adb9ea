"""What a change does to one config, as settings by point. No format is chosen here."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from reviewbot.launch.describe import runs_text
from reviewbot.launch.diff import SHAPE_KEYS, ConfigChange, PointRun, Step
from reviewbot.launch.differences import Key, Kind, settings
from reviewbot.location import Location
from reviewbot.unknown import spelled

# The order of rows, and what each kind is called.
GROUPS: dict[Kind, str] = {
    "point": "config",
    "argument": "arguments",
    "variable": "environment",
    "file": "files",
    "sidecar": "routers and services",
    "recipe": "recipe",
    "effect": "container",
    "client": "client",
    "cluster": "cluster",
    "unknown": "not known",
}
# Unless they change, these only repeat a column's heading or another row.
_REPEATS = {
    "point": re.compile(
        rf"(\w+\.)?({'|'.join(SHAPE_KEYS)}|isl|osl|spec-decoding|scenario-type)"
        r"|kv-offload-backend\.name"
    ),
    "recipe": re.compile(
        r"schema|model\.(path|container)|identity\..*|roles\.\w+\.(workers|gpus)"
        r"|resources\.(\w+_workers|gpus_per_(prefill|decode|agg))"
    ),
}
# A recipe's words for what a sidecar runs.
_SIDECAR_WORDS = re.compile(r"frontend\.args\..*|services\.\d+\.(command|args)")
_MAX_DETAIL = 80


class Cell(NamedTuple):
    """A setting at one point. None is absent, and the empty string a switch."""

    before: str | None
    after: str | None

    @property
    def is_changed(self) -> bool:
        return self.before != self.after


EDITED = Cell("as it was", "edited")


@dataclass(frozen=True)
class Column:
    """Concurrencies of one shape at which all settings are the same."""

    runs: tuple[PointRun, ...]
    is_new: bool


@dataclass(frozen=True)
class Row:
    key: Key
    cells: tuple[Cell, ...]
    # The line that makes the change, if the row has one.
    where: Location | None = None

    @property
    def is_changed(self) -> bool:
        return any(cell.is_changed for cell in self.cells)


@dataclass(frozen=True)
class Table:
    config: str
    added: tuple[PointRun, ...]
    removed: tuple[PointRun, ...]
    former_key: str | None
    columns: tuple[Column, ...]
    varying: tuple[Row, ...]
    # Each has one cell, which holds for all points.
    shared: tuple[Row, ...]

    @property
    def is_new(self) -> bool:
        return bool(self.columns) and not self.removed and all(c.is_new for c in self.columns)

    @property
    def runs(self) -> list[PointRun]:
        return [run for column in self.columns for run in column.runs]

    def by_value(self, row: Row) -> dict[Cell, str]:
        """Each value of a varying row, with the points that have it."""
        grouped: dict[Cell, list[PointRun]] = {}
        for cell, column in zip(row.cells, self.columns, strict=True):
            grouped.setdefault(cell, []).extend(column.runs)
        return {cell: runs_text(runs) for cell, runs in grouped.items()}


def tables_of(changes: Sequence[ConfigChange]) -> list[Table]:
    """A config that lives on under another key has no table of its own."""
    continued = {step.then for change in changes for step in change.steps}
    moved = {change.config: _former_key(change) for change in changes}
    removed = {c.config: tuple(run for run in c.removed if run not in continued) for c in changes}
    return [
        _table(change, removed.get(moved[change.config] or change.config, ()))
        for change in changes
        if change.config not in moved.values()
    ]


def _former_key(change: ConfigChange) -> str | None:
    keys = (step.then.point.config for step in change.steps if step.then)
    return next((key for key in keys if key != change.config), None)


def _table(change: ConfigChange, removed: tuple[PointRun, ...]) -> Table:
    columns: list[Column] = []
    contents: list[dict[Key, Cell]] = []
    for step in _in_order(change.steps):
        cells, column = _cells(step), Column((step.now,), step.then is None)
        if columns and contents[-1] == cells and _is_alike(columns[-1], column):
            column = replace(column, runs=(*columns.pop().runs, step.now))
        else:
            contents.append(cells)
        columns.append(column)
    places = {
        Key(each.kind, each.role, each.name): each.where
        for step in reversed(change.steps)
        for each in step.differences
    }
    rows = [
        Row(key, tuple(each.get(key, Cell(None, None)) for each in contents), places.get(key))
        for key in dict.fromkeys(key for each in contents for key in each)
    ]
    parts = (part for row in _said_once(rows) for part in _parts(row))
    varying, shared = [], []
    for row in sorted(_for_both_roles(parts), key=_rank):
        if cell := _common(row, columns):
            shared.append(replace(row, cells=(cell,)))
        else:
            varying.append(row)
    added = tuple(step.now for step in change.steps if not step.then) if columns else change.added
    former = _former_key(change)
    return Table(change.config, added, removed, former, (*columns,), (*varying,), (*shared,))


def _in_order(steps: Sequence[Step]) -> list[Step]:
    """Each curve together, and the curves by their lowest concurrency."""
    curves: dict[str, list[Step]] = {}
    for step in sorted(steps, key=lambda step: (step.now.point.lengths or (0, 0), step.now.conc)):
        curves.setdefault(step.now.point.shape, []).append(step)
    return [step for curve in curves.values() for step in curve]


def _is_alike(one: Column, other: Column) -> bool:
    return (one.runs[0].point.shape, one.is_new) == (other.runs[0].point.shape, other.is_new)


def _cells(step: Step) -> dict[Key, Cell]:
    # What is written to a file is too long to compare by eye, unless it is what changed.
    cells = {
        key: Cell("", "") if key.kind == "effect" else Cell(value, value)
        for key, value in settings(step.resolution).items()
    }
    for gap in step.resolution.gaps:
        cells[Key("unknown", "", gap.reason)] = Cell("", "")
    told: dict[Key, list[Cell]] = {}
    for each in step.differences:
        cell = Cell(each.before, each.after)
        if each.kind == "unknown":
            cell = Cell(None, "")
        elif each.kind == "effect" and any(len(side or "") > _MAX_DETAIL for side in cell):
            cell = Cell(each.before and "", each.after and "") if None in cell else EDITED
        told.setdefault(Key(each.kind, each.role, each.name), []).append(cell)
    for key, (first, *others) in told.items():
        # Two launchers, or two services of one program, may change one name in two ways.
        cells[key] = first
        for number, cell in enumerate(dict.fromkeys(one for one in others if one != first), 2):
            cells[key._replace(name=f"{key.name} ({number})")] = cell
    return cells


def _said_once(rows: Sequence[Row]) -> Iterator[Row]:
    """A video server's arguments are its service's too, and a service's are its recipe's."""
    arguments = {(row.key.name, row.cells) for row in rows if row.key.kind == "argument"}
    sidecars = [row for row in rows if row.key.kind == "sidecar"]
    for row in rows:
        kind, _, name = row.key
        if kind == "sidecar":
            is_echo = (name.rpartition(" ")[2], row.cells) in arguments
        elif kind == "effect" and name.startswith(("run ", "opaque ")):
            program = name.partition(" ")[2]
            is_echo = any(each.is_changed and program in each.key.name.split() for each in sidecars)
        elif kind == "recipe" and _SIDECAR_WORDS.fullmatch(name):
            is_echo = any(each.is_changed or not row.is_changed for each in sidecars)
        else:
            is_echo = (
                not row.is_changed and kind in _REPEATS and bool(_REPEATS[kind].fullmatch(name))
            )
        if not is_echo:
            yield row


def _parts(row: Row) -> Iterator[Row]:
    """A JSON object that differs anywhere becomes a row for each of its keys."""
    texts = {side for cell in row.cells for side in cell if side is not None}
    objects = {text: _object(text) for text in texts} if len(texts) > 1 else {}
    # Objects that differ only in their spelling would otherwise show no change.
    distinct = {frozenset(each.items()) for each in objects.values() if each}
    if not objects or len(distinct) < len(objects):
        yield row
        return
    for name in dict.fromkeys(name for text in sorted(objects) for name in objects[text]):
        cells = (
            Cell(*(None if side is None else objects[side].get(name) for side in cell))
            for cell in row.cells
        )
        yield Row(row.key._replace(name=f"{row.key.name}.{name}"), tuple(cells), row.where)


def _object(text: str) -> dict[str, str]:
    try:
        data = json.loads(spelled(text)) if text.startswith("{") else {}
        return dict(_leaves(data))
    except (ValueError, RecursionError):
        return {}


def _leaves(data: dict[str, object]) -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        if isinstance(value, dict) and value:
            yield from ((f"{key}.{name}", leaf) for name, leaf in _leaves(value))
        else:
            yield key, value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _for_both_roles(rows: Iterable[Row]) -> list[Row]:
    """What prefill and decode have alike is one row, without a role."""
    by_key = {row.key: row for row in rows}
    for key, row in list(by_key.items()):
        other, both = by_key.get(key._replace(role="decode")), key._replace(role="")
        if key.role == "prefill" and other and other.cells == row.cells and both not in by_key:
            by_key[both] = replace(row, key=both)
            del by_key[key], by_key[other.key]
    return list(by_key.values())


def _rank(row: Row) -> tuple[bool, int, int]:
    roles = ("", "prefill", "decode")
    return not row.is_changed, list(GROUPS).index(row.key.kind), roles.index(row.key.role)


def _common(row: Row, columns: Sequence[Column]) -> Cell | None:
    """The cell that stands for all. A new point has no earlier value to differ in."""
    kept = {cell for cell, column in zip(row.cells, columns, strict=True) if not column.is_new}
    if len(kept) > 1 or (kept != {EDITED} and len({cell.after for cell in row.cells}) > 1):
        return None
    return kept.pop() if kept else row.cells[0]
