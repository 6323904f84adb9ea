"""What changes between two commits: points added, removed and launched differently."""

import re
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point
from reviewbot.evidence.tree import changed_paths
from reviewbot.launch.differences import Difference, differences, launch_differences, point_values
from reviewbot.launch.reach import reachable, touched_paths
from reviewbot.launch.snapshot import Snapshot
from reviewbot.launch.unlisted import is_inert
from reviewbot.policy.coverage import CoveragePolicy, Place

_SHAPE = ("num-worker", "tp", "pp", "ep", "dcp-size", "pcp-size", "dp-attn", "gpus")
_WORKLOAD = ("isl", "osl", "kv-offloading", "spec", "set")
_PLACES: dict[str, tuple[Place, ...]] = {
    "point": ("entry", "scenario", "row"),
    "recipe": ("recipe",),
    "cluster": ("cluster",),
}


class PointRun(NamedTuple):
    """A point at one of its concurrencies: the unit that is added, removed or kept."""

    point: Point
    conc: int

    @property
    def label(self) -> str:
        return f"{self.point.shape} c{self.conc}".strip()


@dataclass(frozen=True)
class Changed:
    """A difference, and the head's points that have it."""

    difference: Difference
    points: tuple[Point, ...]


@dataclass(frozen=True)
class ConfigChange:
    config: str
    added: tuple[PointRun, ...]
    removed: tuple[PointRun, ...]
    changed: tuple[Changed, ...]
    # Each head point that continues a base point, with that base point.
    kept: tuple[tuple[Point, Point], ...]


def compare(
    before: Snapshot, after: Snapshot, configs: Iterable[str] | None = None
) -> tuple[ConfigChange, ...]:
    """The configs whose launches differ, among `configs` or among all."""
    changed = changed_paths(before.project.tree, after.project.tree)
    if configs is None:
        configs = dict.fromkeys([*after.configs, *before.configs])
        suspects = set(reachable(before, after, changed))
    else:
        configs = list(configs)
        suspects = {point for config in configs for point in after.points_of(config)}
    touched = touched_paths(before, after, changed)
    comparison = _Comparison(before, after, frozenset(changed), touched, suspects)
    found = map(comparison.of_config, configs)
    return tuple(change for change in found if change.added or change.removed or change.changed)


@dataclass(frozen=True)
class _Comparison:
    before: Snapshot
    after: Snapshot
    changed: Set[str]
    touched: Set[str]
    suspects: Set[Point]

    def of_config(self, config: str) -> ConfigChange:
        old, new = self.before.points_of(config), self.after.points_of(config)
        is_same = [point.fields for point in old] == [point.fields for point in new]
        # Most suspects turn out to read nothing that changed.
        if is_same and _same_home(old, new) and not any(map(self.reads_change, old, new)):
            return ConfigChange(config, (), (), (), ())
        pairs, removed, added = _paired(_runs(old), _runs(new))
        kept = tuple(dict.fromkeys((now.point, then.point) for then, now in pairs))
        grouped: dict[Difference, dict[Point, None]] = {}
        for now, then in kept:
            for difference in self.of_point(then, now):
                if not _is_inert(difference, self.after.project.policy.coverage):
                    grouped.setdefault(difference, {})[now] = None
        changed = tuple(Changed(key, tuple(points)) for key, points in grouped.items())
        return ConfigChange(config, tuple(added), tuple(removed), changed, kept)

    @cached_property
    def has_deletions(self) -> bool:
        return not self.changed <= self.after.project.tree.entries.keys()

    def reads_change(self, then: Point, now: Point) -> bool:
        if now not in self.suspects:
            return False
        # Only the base can have read a file that is gone.
        sides = [(self.after, now)] + [(self.before, then)] * self.has_deletions
        resolutions = (snapshot.resolve(point) for snapshot, point in sides)
        return any(not self.touched.isdisjoint(one.reads | one.unread) for one in resolutions)

    def of_point(self, then: Point, now: Point) -> list[Difference]:
        if (
            then.fields == now.fields
            and _same_home([then], [now])
            and not self.reads_change(then, now)
        ):
            return []
        old, new = self.before.resolve(then), self.after.resolve(now)
        if then.concurrencies == now.concurrencies:
            return _without_echoes(differences(old, new, self.changed))
        # A job with another list of concurrencies has another client, and that is no change for
        # the ones that stay. A server sized by the list is one.
        alike = self.after.resolve(replace(now, fields={**now.fields, "conc": then.fields["conc"]}))
        sized = [found for found in launch_differences(old, new) if found.kind == "argument"]
        return _without_echoes([*differences(old, alike, self.changed), *sized])


def _same_home(old: Sequence[Point], new: Sequence[Point]) -> bool:
    """Whether the entry's fields that no point carries are the same."""
    return all(
        then.entry.get(key) == now.entry.get(key)
        for then, now in zip(old[:1], new[:1], strict=False)
        for key in {*then.entry, *now.entry} - {"scenarios"}
    )


def _is_inert(difference: Difference, policy: CoveragePolicy) -> bool:
    name, places = difference.name, _PLACES.get(difference.kind, ())
    # The options of srun and sbatch are listed once, wherever they stand.
    options = re.search(r"(?:srun_options|sbatch_directives)\.(.+)", name)
    if options and places:
        name, places = options[1], ("srun",)
    return any(is_inert(name, place, policy) for place in places)


def _without_echoes(found: list[Difference]) -> list[Difference]:
    """A new image or model shows again in the launch and the recipe; say it once."""
    stated = {
        (each.before, each.after)
        for each in found
        if each.kind == "point" and each.where and each.name in ("image", "model")
    }
    return [
        each
        for each in dict.fromkeys(found)
        if (each.kind == "point" and each.where) or (each.before, each.after) not in stated
    ]


def _runs(points: Iterable[Point]) -> list[PointRun]:
    return [PointRun(point, conc) for point in points for conc in point.concurrencies]


def _paired(
    old: list[PointRun], new: list[PointRun]
) -> tuple[list[tuple[PointRun, PointRun]], list[PointRun], list[PointRun]]:
    """Pairs, then what is left of each side. Rows of one shape are told apart by their recipes."""
    pairs: list[tuple[PointRun, PointRun]] = []
    for key in (_exact_key, _recipe_key, _arm_key, _shape_key):
        waiting: dict[Hashable, list[PointRun]] = {}
        for run in old:
            waiting.setdefault(key(run), []).append(run)
        unpaired = []
        for run in new:
            if partners := waiting.get(key(run)):
                pairs.append((partners.pop(0), run))
            else:
                unpaired.append(run)
        old, new = [run for runs in waiting.values() for run in runs], unpaired
    return pairs, old, new


def _exact_key(run: PointRun) -> Hashable:
    values = point_values(run.point)
    return run.point.scenario, run.conc, frozenset((k, value) for k, (value, _) in values.items())


def _recipe_key(run: PointRun) -> Hashable:
    fields = run.point.fields
    blocks = (fields.get(name) or {} for name in WORKER_BLOCKS)
    settings = repr([block.get("additional-settings") for block in blocks])
    return _arm_key(run), str(fields.get("srt-recipe")), settings


def _arm_key(run: PointRun) -> Hashable:
    return _shape_key(run), run.point.fields.get("spec-decoding")


def _shape_key(run: PointRun) -> Hashable:
    fields = run.point.fields
    blocks = [fields, *(fields.get(name) or {} for name in WORKER_BLOCKS)]
    shape = [block.get(key) for block in blocks for key in _SHAPE]
    backend = (fields.get("kv-offload-backend") or {}).get("name")
    return run.point.scenario, run.conc, repr([*shape, *map(fields.get, _WORKLOAD), backend])
