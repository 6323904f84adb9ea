"""What changes between two commits: points added, removed and launched differently."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point
from reviewbot.errors import Skipped
from reviewbot.evidence.tree import changed_paths
from reviewbot.launch.differences import Difference, differences, launch_differences, point_values
from reviewbot.launch.model import Resolution
from reviewbot.launch.reach import reachable, touched_paths
from reviewbot.launch.snapshot import Snapshot
from reviewbot.launch.unlisted import is_inert
from reviewbot.policy.coverage import CoveragePolicy, Place
from reviewbot.progress import tracked

SHAPE_KEYS = ("num-worker", "tp", "pp", "ep", "dcp-size", "pcp-size", "dp-attn", "gpus")
_WORKLOAD = ("isl", "osl", "spec", "set")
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
class Step:
    """A run of the head, and the run of the base that a reader would take it to continue."""

    now: PointRun
    then: PointRun | None
    resolution: Resolution
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class ConfigChange:
    config: str
    added: tuple[PointRun, ...]
    removed: tuple[PointRun, ...]
    changed: tuple[Changed, ...]
    # Each head point that continues a base point, with that base point.
    kept: tuple[tuple[Point, Point], ...]
    # For reports. To the rules, a run under another label or key is one removed and one added.
    steps: tuple[Step, ...] = field(default=(), compare=False, repr=False)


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
    gone = [config for config in before.configs if config not in after.configs]
    comparison = _Comparison(before, after, frozenset(changed), touched, suspects, gone)
    found = map(comparison.of_config, tracked(list(configs), "Comparing configs"))
    return tuple(change for change in found if change.added or change.removed or change.changed)


@dataclass(frozen=True)
class _Comparison:
    before: Snapshot
    after: Snapshot
    changed: Set[str]
    touched: Set[str]
    suspects: Set[Point]
    # The keys that are gone, and that no new one has been found to continue.
    gone: list[str]

    def of_config(self, config: str) -> ConfigChange:
        old, new = self.before.points_of(config), self.after.points_of(config)
        is_same = [point.fields for point in old] == [point.fields for point in new]
        # Most suspects turn out to read nothing that changed.
        if is_same and _same_home(old, new) and not any(map(self.reads_change, old, new)):
            return ConfigChange(config, (), (), (), ())
        pairs, removed, added = _paired(_runs(old), _runs(new), _SAME_LABEL)
        kept = tuple(dict.fromkeys((now.point, then.point) for then, now in pairs))
        found = {(now, then): self.of_point(then, now) for now, then in kept}
        grouped: dict[Difference, dict[Point, None]] = {}
        for (now, _), each in found.items():
            for difference in each:
                grouped.setdefault(difference, {})[now] = None
        changed = tuple(Changed(key, tuple(points)) for key, points in grouped.items())
        change = ConfigChange(config, tuple(added), tuple(removed), changed, kept)
        # A bundle holds only the files that the release which saved it read.
        with suppress(Skipped):
            if added or removed or changed:
                return replace(change, steps=self.steps(change, pairs, found))
        return change

    def steps(
        self,
        change: ConfigChange,
        pairs: list[tuple[PointRun, PointRun]],
        found: dict[tuple[Point, Point], list[Difference]],
    ) -> tuple[Step, ...]:
        points = self.after.points_of(change.config)
        is_new = change.config not in self.before.configs
        left = self.under_former_key(points) if is_new else list(change.removed)
        relabelled, _, _ = _paired(left, list(change.added), (*_SAME_LABEL, *_OTHER_LABEL))
        for now, then in dict.fromkeys((now.point, then.point) for then, now in relabelled):
            found[now, then] = self.of_resolved(then, now)
        earlier = {now: then for then, now in (*pairs, *relabelled)}
        steps = []
        for run in _runs(points):
            was = earlier.get(run)
            each = tuple(found[run.point, was.point]) if was else ()
            steps.append(Step(run, was, self.after.resolve(run.point), each))
        return tuple(steps)

    def under_former_key(self, points: Sequence[Point]) -> list[PointRun]:
        """The runs of the deleted config that has most in common with this new one, if any has."""
        shared: Counter[str] = Counter()
        for config in self.gone:
            old = self.before.points_of(config)
            if old and points and _subject(old[0]) == _subject(points[0]):
                for key in (_exact_key, _hardware_key):
                    shared[config] += len(_paired(_runs(old), _runs(points), [key])[0])
        for config, _ in (+shared).most_common(1):
            self.gone.remove(config)
            return _runs(self.before.points_of(config))
        return []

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
        return self.of_resolved(then, now)

    def of_resolved(self, then: Point, now: Point) -> list[Difference]:
        old, new = self.before.resolve(then), self.after.resolve(now)
        if then.concurrencies == now.concurrencies:
            found = differences(old, new, self.changed)
        else:
            # A job with another list of concurrencies has another client, and that is no change
            # for the ones that stay. A server sized by the list is one.
            alike = replace(now, fields={**now.fields, "conc": then.fields["conc"]})
            found = differences(old, self.after.resolve(alike), self.changed)
            found += [each for each in launch_differences(old, new) if each.kind == "argument"]
        policy = self.after.project.policy.coverage
        return [each for each in _without_echoes(found) if not _is_inert(each, policy)]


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
    old: list[PointRun], new: list[PointRun], keys: Iterable[Callable[[PointRun], Hashable]]
) -> tuple[list[tuple[PointRun, PointRun]], list[PointRun], list[PointRun]]:
    """Pairs, then what is left of each side. Rows of one shape are told apart by their recipes."""
    pairs: list[tuple[PointRun, PointRun]] = []
    for key in keys:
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
    backend = (fields.get("kv-offload-backend") or {}).get("name")
    return _hardware_key(run), repr([fields.get("kv-offloading"), backend])


def _hardware_key(run: PointRun) -> Hashable:
    fields = run.point.fields
    blocks = [fields, *(fields.get(name) or {} for name in WORKER_BLOCKS)]
    return _workload_key(run), repr([block.get(key) for block in blocks for key in SHAPE_KEYS])


def _workload_key(run: PointRun) -> Hashable:
    return run.point.scenario, run.conc, repr(list(map(run.point.fields.get, _WORKLOAD)))


def _source_key(run: PointRun) -> Hashable:
    """A row that keeps its recipe is the same row, whatever its label says of the hardware."""
    return _workload_key(run), str(run.point.fields.get("srt-recipe") or id(run.point))


def _subject(point: Point) -> Hashable:
    return point.model_prefix, point.sku, point.engine


_SAME_LABEL = (_exact_key, _recipe_key, _arm_key, _shape_key)
_OTHER_LABEL = (_hardware_key, _source_key)
