"""What a pull request answers for."""

from dataclasses import dataclass
from functools import cached_property

from reviewbot.benchmarks.changelog import ChangelogEntry, added_entries
from reviewbot.benchmarks.expand import cluster_of
from reviewbot.benchmarks.master import BrokenConfig
from reviewbot.benchmarks.point import Point
from reviewbot.facts.core import Facts, fact
from reviewbot.launch.bash_launchers.reach import possible_readers, reachable
from reviewbot.launch.diff import ConfigChange, compare
from reviewbot.launch.model import Resolution


@dataclass(frozen=True, eq=False)
class Affected:
    """A submitted point answers for its whole launch, a reached one for what is new in it."""

    point: Point
    submitted: bool
    base_point: Point | None
    facts: Facts

    @cached_property
    def head(self) -> Resolution:
        return self.facts.head.resolve(self.point)

    @cached_property
    def base(self) -> Resolution | None:
        return self.facts.base.resolve(self.base_point) if self.base_point else None


@fact
def new_entries(facts: Facts) -> tuple[ChangelogEntry, ...]:
    return added_entries(facts.base.project, facts.head.project)


@fact
def harness_changes(facts: Facts) -> tuple[str, ...]:
    """Changed files whose behaviour reviewbot models instead of reading."""
    return _changed_among(facts, facts.policy.layout.harness)


@fact
def client_changes(facts: Facts) -> tuple[str, ...]:
    return _changed_among(facts, facts.policy.layout.client_files)


@fact
def launcher_changes(facts: Facts) -> tuple[str, ...]:
    """Changed files that reach existing recipe rows through a launcher which is not read."""
    runners = {point.runner for point in facts.base.points if "srt-recipe" in point.fields}
    if not runners:
        return ()
    paths = _changed_among(facts, facts.policy.layout.launcher_files)
    if facts.head.project.runners_path in facts.changed and any(
        cluster_of(facts.base.project, runner) != cluster_of(facts.head.project, runner)
        for runner in runners
    ):
        return (*paths, facts.head.project.runners_path)
    return paths


def _changed_among(facts: Facts, patterns: tuple[str, ...]) -> tuple[str, ...]:
    projects, inert = (facts.base.project, facts.head.project), facts.policy.layout.inert_files
    return tuple(
        path
        for path in facts.changed
        if any(p.matches(path, patterns) and not p.matches(path, inert) for p in projects)
    )


@fact
def launch_changes(facts: Facts) -> tuple[ConfigChange, ...]:
    """Every config whose launches differ between the merge base and the head."""
    _require_readable_configs(facts)
    return compare(facts.base, facts.head)


@fact
def submitted_points(facts: Facts) -> tuple[Point, ...]:
    """The points of configs whose entry, script or recipe changed, or that the changelog names."""
    if facts.audit:
        return facts.head.points
    _require_readable_configs(facts)
    head, changed = facts.head, frozenset(facts.changed)
    edited = {key for key, entry in head.configs.items() if facts.base.configs.get(key) != entry}
    suspects = reachable(facts.base, head, facts.changed)
    for point in suspects:
        if point.config not in edited and head.resolve(point).source in changed:
            edited.add(point.config)
    entries = new_entries(facts)
    return tuple(
        point
        for point in head.points
        if point.config in edited
        or any(entry.names(point.config, point.scenario) for entry in entries)
    )


@fact
def affected(facts: Facts) -> tuple[Affected, ...]:
    """The submitted points, and those whose launch only a shared file changed."""
    submitted = frozenset(submitted_points(facts))
    changes = () if facts.audit else launch_changes(facts)
    earlier = {now: then for change in changes for now, then in change.kept}
    reached = {point for change in changes for each in change.changed for point in each.points}
    reached |= {run.point for change in changes for run in change.added}
    return tuple(
        Affected(point, point in submitted, earlier.get(point), facts)
        for point in facts.head.points
        if point in submitted or point in reached
    )


@fact
def untraced_files(facts: Facts) -> tuple[str, ...]:
    """Changed benchmark files that no point reads, and that no check has therefore judged."""
    project = facts.head.project
    modelled = {*harness_changes(facts), *client_changes(facts)}
    untraced = {
        path
        for path in facts.changed
        if path in facts.head_tree.entries and project.is_benchmark_file(path)
    } - modelled
    for path in sorted(untraced):
        for point in possible_readers(facts.head, [path]) if path in untraced else ():
            untraced -= facts.head.resolve(point).reads
            if path not in untraced:
                break
    return tuple(sorted(untraced))


def _require_readable_configs(facts: Facts) -> None:
    """Raise for a config that the pull request breaks, or that it touches and is still broken."""
    for problem in facts.head.problems:
        if not isinstance(problem, BrokenConfig):
            raise problem
        config = problem.config
        is_new = all(problem.reason != old.reason for old in facts.base.problems)
        is_edited = facts.base.configs.get(config) != facts.head.configs.get(config)
        if is_new or is_edited or any(entry.names(config) for entry in new_entries(facts)):
            raise problem
