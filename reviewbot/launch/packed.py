"""The resolutions of one config as bytes.

Lines of the master file are counted from the config's entry, since an edit above it moves them all.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from reviewbot.benchmarks.point import Point
from reviewbot.evidence.packing import packed, unpacked
from reviewbot.launch.effects.model import Effect
from reviewbot.launch.model import Gap, Launch, Pin, Process, Resolution
from reviewbot.location import Location

T = TypeVar("T")

_RECORDS = (Effect, Gap, Launch, Pin, Process, Resolution)


class _PointNumber:
    """Stands in the bytes for the point at an index."""


class _LineOfEntry:
    """Stands in the bytes for the place some lines below the entry's first."""


def pack(resolutions: Sequence[Resolution]) -> bytes:
    """They are those of all the config's points, in order."""
    path, top = resolutions[0].point.entry.where
    numbers = {each.point: number for number, each in enumerate(resolutions)}

    def place(where: Location) -> Any:
        is_in_master = where.path == path and where.line
        return (_LineOfEntry, (where.line - top,)) if is_in_master else (Location, tuple(where))

    return packed(
        list(_sharing(resolutions)),
        {Location: place, Point: lambda point: (_PointNumber, (numbers[point],))},
    )


def unpack(content: bytes, points: Sequence[Point]) -> list[Resolution]:
    """For the same config, which may be another commit's. Raises `Damaged`."""
    path, top = points[0].entry.where
    stand_ins = {
        _PointNumber: points.__getitem__,
        _LineOfEntry: lambda lines: Location(path, top + lines),
    }
    return cast(list[Resolution], unpacked(content, _RECORDS, stand_ins))


def _sharing(resolutions: Sequence[Resolution]) -> Iterator[Resolution]:
    """With one object for what several points have alike, so that it is written and read once."""
    seen: dict[Any, Any] = {}

    def one(value: T) -> T:
        return cast(T, seen.setdefault((type(value), value), value))

    def row(values: Iterable[T]) -> tuple[T, ...]:
        return one(tuple(map(one, values)))

    def table(values: Mapping[str, T]) -> Mapping[str, T]:
        keys, items = row(values), row(values.values())
        return cast(
            Mapping[str, T], seen.setdefault((keys, items), dict(zip(keys, items, strict=True)))
        )

    def launch(it: Launch) -> Launch:
        return replace(
            it,
            argv=row(it.argv),
            argv_at=row(it.argv_at),
            env=table(it.env),
            env_at=table(it.env_at),
        )

    def process(it: Process) -> Process:
        return Process(row(it.argv), it.where, table(it.env))

    for each in resolutions:
        yield replace(
            each,
            launches=tuple(map(launch, each.launches)),
            clients=tuple(map(process, each.clients)),
            sidecars=tuple(map(process, each.sidecars)),
            effects=row(each.effects),
            reads=one(each.reads),
        )
