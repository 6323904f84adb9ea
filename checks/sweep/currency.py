"""What has changed, for the points of a pull request, since a commit was swept."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from reviewbot.benchmarks.changelog import ChangelogEntry, added_entries
from reviewbot.benchmarks.point import Point
from reviewbot.errors import InputError, Unreadable
from reviewbot.evidence.tree import Tree, changed_paths
from reviewbot.facts.changelog import naming
from reviewbot.facts.core import Facts
from reviewbot.facts.edits import only_comments_changed
from reviewbot.facts.harness import is_harness
from reviewbot.facts.runs.scope import kinds_asked, llm_points, points_to_sweep
from reviewbot.facts.runs.sweeps import swept_snapshot
from reviewbot.facts.scope import new_entries
from reviewbot.launch.diff import ConfigChange, PointRun, compare
from reviewbot.launch.differences import Difference, launch_differences
from reviewbot.launch.snapshot import Snapshot
from reviewbot.location import Location
from reviewbot.patterns import fits
from reviewbot.policy.section import Section, Severity
from reviewbot.text import listed, shortened

Weight = Literal["material", "unknown", "plumbing", "harness-from-target"]

_SETTINGS = ("argument", "variable", "client", "sidecar", "recipe")


class SweepRules(Section):
    """What starts a sweep, and which later changes leave it current."""

    KEY = "runs"
    sweep_labels: tuple[str, ...]
    plumbing: tuple[str, ...]
    harness_from_target: Severity
    single_node_harness: tuple[str, ...]
    multi_node_harness: tuple[str, ...]


@dataclass(frozen=True)
class ChangeSinceSweep:
    """One way in which the head would not run as the swept commit did."""

    weight: Weight
    what: str
    where: Location | None = None
    points: tuple[Point, ...] = ()


def drift_since(facts: Facts, commit: str) -> tuple[ChangeSinceSweep, ...]:
    """Empty when the sweep of that commit is as good as one of the head."""
    if commit == facts.head_tree.commit and not facts.pushed_tree:
        return ()
    since = _Since(facts, swept_snapshot(facts, commit))
    if not since.changed:
        return ()
    found = (*since.in_launches(), *since.in_evals(), *since.in_changelog(), *since.in_harness())
    points: dict[ChangeSinceSweep, list[Point]] = {}
    for drift in found:
        points.setdefault(replace(drift, points=()), []).extend(drift.points)
    return tuple(replace(drift, points=tuple(its)) for drift, its in points.items())


@dataclass(frozen=True)
class _Since:
    facts: Facts
    swept: Snapshot

    @property
    def tree(self) -> Tree:
        return self.swept.project.tree

    @cached_property
    def base(self) -> Snapshot:
        """The target branch as the swept commit had it."""
        facts = self.facts
        try:
            commit = facts.repository.merge_base(facts.target_tree.commit, self.tree.commit)
        except InputError as error:
            raise Unreadable(error.reason) from None
        return swept_snapshot(facts, commit)

    @cached_property
    def changed(self) -> frozenset[str]:
        return frozenset(changed_paths(self.tree, self.facts.head_tree))

    @cached_property
    def entries(self) -> tuple[ChangelogEntry, ...]:
        return added_entries(self.base.project, self.swept.project)

    @cached_property
    def scope(self) -> dict[tuple[str, str], None]:
        """Configs and scenarios: those that the head submits, and those that the run measured."""
        measured = (point for point in self.swept.points if naming(self.entries, point))
        points = (*points_to_sweep(self.facts), *measured)
        return dict.fromkeys((point.config, point.scenario) for point in points)

    @cached_property
    def changes(self) -> tuple[ConfigChange, ...]:
        return compare(self.swept, self.facts.head, dict.fromkeys(key for key, _ in self.scope))

    def in_scope(self, point: Point) -> bool:
        return (point.config, point.scenario) in self.scope

    def in_launches(self) -> Iterator[ChangeSinceSweep]:
        for change in self.changes:
            if added := [run for run in change.added if self.in_scope(run.point)]:
                points = tuple(run.point for run in added)
                what = f"`{change.config}` gained {_labels(added)}"
                yield ChangeSinceSweep("material", what, points[0].where, points)
            if removed := [run for run in change.removed if self.in_scope(run.point)]:
                left = self.facts.head.points_of(change.config)
                what = f"`{change.config}` lost {_labels(removed)}"
                yield ChangeSinceSweep("material", what, left[0].where if left else None)
            for each in change.changed:
                for point in filter(self.in_scope, each.points):
                    yield self.drift(each.difference, point)

    def in_evals(self) -> Iterator[ChangeSinceSweep]:
        """A script can start another server for its evals, which the launches do not show."""
        head = self.facts.head
        told = {_setting(each.difference) for change in self.changes for each in change.changed}
        for now in llm_points(self.facts):
            alike = (old for old in self.swept.points_of(now.config) if old.fields == now.fields)
            then = next(alike, None)
            if then is None or self.changed.isdisjoint(head.resolve(now, eval_only=True).reads):
                continue
            old, new = self.swept.resolve(then, eval_only=True), head.resolve(now, eval_only=True)
            for difference in launch_differences(old, new):
                if _setting(difference) not in told:
                    drift = self.drift(difference, now, eval_only=True)
                    yield replace(drift, what=f"in evals, {drift.what}")

    def in_changelog(self) -> Iterator[ChangeSinceSweep]:
        """The changelog chooses the jobs, so what it asks for only now has not been run."""
        facts = self.facts
        for point in points_to_sweep(facts):
            now, then = naming(new_entries(facts), point), naming(self.entries, point)
            is_new = not self.swept.points_of(point.config)
            if not is_new and not {*kinds_asked(facts, now)} <= {*kinds_asked(facts, then)}:
                what = f"the changelog asks for jobs of `{point.config}` that it did not ask for"
                yield ChangeSinceSweep("material", what, now[0].where, (point,))

    def in_harness(self) -> Iterator[ChangeSinceSweep]:
        facts, runs = self.facts, self.facts.policy.of(SweepRules)
        points = points_to_sweep(facts)
        irrelevant = () if llm_points(facts) else facts.policy.runs.eval_files
        unused = () if any(point.multinode for point in points) else runs.multi_node_harness
        unused += runs.single_node_harness if all(point.multinode for point in points) else ()
        has_recipes = any("srt-recipe" in point.fields for point in points)
        for path in sorted(self.changed):
            if (
                not any(is_harness(side, path, has_recipes) for side in (self.swept, facts.head))
                or self.matches(path, irrelevant)
                or only_comments_changed(facts, path, self.tree)
            ):
                continue
            what = f"the harness file `{path}` changed"
            if not self.is_merged_in(path):
                yield ChangeSinceSweep("material", what, Location(path))
            elif not self.matches(path, unused):
                yield ChangeSinceSweep("harness-from-target", what, Location(path))

    def matches(self, path: str, patterns: tuple[str, ...]) -> bool:
        return any(side.project.matches(path, patterns) for side in (self.swept, self.facts.head))

    def drift(
        self, difference: Difference, point: Point, eval_only: bool = False
    ) -> ChangeSinceSweep:
        weight: Weight = "unknown" if difference.kind == "unknown" else "material"
        if _is_plumbing(difference, self.facts.policy.of(SweepRules).plumbing):
            causes = self.facts.head.resolve(point, eval_only).reads & self.changed
            if causes and all(map(self.is_merged_in, sorted(causes))):
                weight = "plumbing"
        return ChangeSinceSweep(weight, _described(difference), difference.where, (point,))

    def is_merged_in(self, path: str) -> bool:
        """Whether the target branch changed the file, while the pull request's edits stayed."""
        old_base, new_base = self.base.project.tree, self.facts.base_tree
        if old_base.entries.get(path) == new_base.entries.get(path):
            return False
        return _edits(old_base, self.tree, path) == _edits(new_base, self.facts.head_tree, path)


def _edits(base: Tree, head: Tree, path: str) -> object:
    """The lines added and removed, wherever they stand."""
    if base.entries.get(path) == head.entries.get(path):
        return None
    old, new = (Counter((tree.read(path) or b"").splitlines()) for tree in (base, head))
    # A submodule has no lines, and a file whose lines only moved has the same ones.
    return (new - old, old - new) if old != new else head.entries.get(path, "removed")


def _setting(difference: Difference) -> tuple[str, str, str]:
    return difference.kind, difference.name, difference.role


def _is_plumbing(difference: Difference, patterns: Iterable[str]) -> bool:
    # A sidecar's option follows its program, and a recipe's key its parents.
    name = difference.name.rpartition(" ")[2].rpartition(".")[2]
    name = name.lower().replace("_", "-").lstrip("-")
    return difference.kind in _SETTINGS and fits(name, patterns)


def _described(difference: Difference) -> str:
    if difference.kind == "unknown":
        return difference.name
    name = f"`{shortened(difference.name)}`" + (f" of {difference.role}" if difference.role else "")
    before, after = (_quoted(value) for value in (difference.before, difference.after))
    if difference.before is None:
        return f"{name} was added" + (f", as {after}" if difference.after else "")
    if difference.after is None:
        return f"{name} was removed"
    return f"{name} changed from {before} to {after}"


def _quoted(value: str | None) -> str:
    return f"`{shortened(value)}`" if value else "no value"


def _labels(runs: list[PointRun]) -> str:
    return listed(dict.fromkeys(run.label for run in runs), most=4)
