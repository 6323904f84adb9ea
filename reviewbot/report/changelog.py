"""The changelog entry that a change needs."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from reviewbot.benchmarks.point import VIDEO
from reviewbot.escape import printable
from reviewbot.facts.changelog import changed_points, lost_points
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import launch_changes
from reviewbot.launch.describe import runs_text
from reviewbot.launch.diff import PointRun
from reviewbot.launch.speculation import speculation_of
from reviewbot.report.sections import abridged, group_of, name_of
from reviewbot.report.table import EDITED, Cell, Row, Table, tables_of
from reviewbot.text import listed
from reviewbot.unknown import spelled

Entry = dict[str, Any]

# A setting that changes in more ways than this is named without its values.
_MAX_VALUES = 4


def entries_for(facts: Facts, is_own_file: bool) -> list[Entry]:
    """Without links. A file of its own holds one entry; the list has no `retired-keys`."""
    points = [*changed_points(facts), *lost_points(facts)]
    keys = list(dict.fromkeys(point.config for point in points))
    swept = [key for key in keys if key in facts.head.configs]
    retired = [key for key in keys if key not in swept]
    entries: list[Entry] = []
    if swept:
        scenarios = {point.scenario for point in points if point.config in swept}
        # An entry that names a video config must ask for its jobs.
        scenarios |= {VIDEO} & {p.scenario for key in swept for p in facts.head.points_of(key)}
        tables = [table for table in tables_of(launch_changes(facts)) if table.config in swept]
        entries.append(
            {
                "config-keys": swept,
                "scenario-type": sorted(scenarios),
                "description": _description(facts, tables),
            }
        )
    told = [f"Retire `{printable(key)}`." for key in retired]
    if retired and swept and is_own_file:
        entries[0]["description"] += told
        entries[0]["retired-keys"] = retired
    elif retired:
        entries.append({"config-keys": retired, "description": told, "retired": True})
    return entries


def _description(facts: Facts, tables: Sequence[Table]) -> list[str]:
    """Each statement once, with its configs unless it holds for all."""
    configs: dict[str, list[str]] = {}
    for table in tables:
        for statement in dict.fromkeys(_statements(facts, table)):
            configs.setdefault(statement, []).append(f"`{table.config}`")
    told: dict[tuple[str, ...], list[str]] = {}
    for statement, names in configs.items():
        told.setdefault(tuple(names), []).append(f"{statement}.")
    lines: list[str] = []
    for group, statements in told.items():
        if len(group) == len(tables):
            lines += statements
        else:
            scope = "" if group[0] in statements[0] else f"{listed(group, most=len(group))}: "
            lines.append(scope + " ".join(statements))
    return list(map(printable, lines)) or [
        "Run again, since a file that the launch reads has changed."
    ]


def _statements(facts: Facts, table: Table) -> Iterator[str]:
    if table.is_new:
        yield from _introduction(facts, table)
        return
    if table.former_key:
        yield f"Rename `{table.former_key}` to `{table.config}`"
    if table.added:
        yield f"Add the points {runs_text(table.added)}"
    if table.removed:
        yield f"Remove the points {runs_text(table.removed)}"
    yield from (_statement(row, row.cells[0]) for row in table.shared if row.is_changed)
    for row in table.varying:
        changed = {cell: at for cell, at in table.by_value(row).items() if cell.is_changed}
        if len(changed) > _MAX_VALUES:
            yield f"Change {_subject(row)}, differently at each of {len(changed)} sets of points"
        else:
            yield from (f"{_statement(row, cell)} at {at}" for cell, at in changed.items())


def _introduction(facts: Facts, table: Table) -> Iterator[str]:
    first = table.added[0].point
    model = f"`{first.model}` in {first.precision}"
    yield f"Add `{table.config}`: {model}, with the image `{first.image}`"
    yield f"Run the points {runs_text(table.added)}"
    drafting: dict[str, list[PointRun]] = {}
    for run in table.added:
        if drafts := speculation_of(facts.head.resolve(run.point), facts.policy):
            parts = [
                f"`{drafts.method}`",
                drafts.draft and f"the checkpoint `{drafts.draft}`",
                drafts.length and f"draft length {drafts.length}",
                drafts.acceptance_length and f"acceptance length {drafts.acceptance_length:g}",
            ]
            drafting.setdefault(spelled(listed(str(p) for p in parts if p)), []).append(run)
    for how, runs in drafting.items():
        yield f"Draft with {how}" + (f" at {runs_text(runs)}" if runs != list(table.added) else "")


def _subject(row: Row) -> str:
    group = "the container's step" if row.key.kind == "effect" else group_of(row.key)
    return f"{group} `{name_of(row.key)}`".strip()


def _statement(row: Row, cell: Cell) -> str:
    before, after = (side and f"`{side.replace('`', '')}`" for side in abridged(cell))
    subject = _subject(row)
    if row.key.kind == "unknown":
        return f"Not compared: {name_of(row.key)}"
    if before is None:
        return f"Set {subject} to {after}" if after else f"Add {subject}"
    if after is None:
        return f"Remove {subject}" + (f" (was {before})" if before else "")
    if cell == EDITED:
        return f"Change {subject}"
    return f"Change {subject} from {before or 'no value'} to {after or 'no value'}"


class _Dumper(yaml.SafeDumper):
    """Indents a list under its key, as the earlier entries do."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def entries_text(entries: Sequence[Entry], is_own_file: bool) -> str:
    documents = (entry if is_own_file else [entry] for entry in entries)
    return "\n".join(
        yaml.dump(each, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
        for each in documents
    )
