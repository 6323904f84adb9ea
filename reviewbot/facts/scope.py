"""What a pull request answers for."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property

from reviewbot.benchmarks.changelog import ChangelogEntry, added_entries
from reviewbot.benchmarks.master import BrokenConfig
from reviewbot.benchmarks.point import Point
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.edits import only_comments_changed
from reviewbot.launch.diff import ConfigChange, compare
from reviewbot.launch.model import Resolution
from reviewbot.launch.reach import reachable
from reviewbot.launch.recipes.reference import find_reference
from reviewbot.progress import tracked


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

    @cached_property
    def has_unread_change(self) -> bool:
        """If so, what cannot be read at the head is not the same as at the base."""
        return not (self.head.unread | self.head.data_files).isdisjoint(self.facts.changed)


@change_fact
def new_entries(facts: Facts) -> tuple[ChangelogEntry, ...]:
    return added_entries(facts.base.project, facts.head.project)


@change_fact
def launch_changes(facts: Facts) -> tuple[ConfigChange, ...]:
    """Every config whose launches differ between the merge base and the head."""
    _require_readable_configs(facts)
    return compare(facts.base, facts.head)


@change_fact
def submitted_points(facts: Facts) -> tuple[Point, ...]:
    """The points of configs whose entry, script or recipe changed, or that the changelog names."""
    if facts.audit:
        return facts.head.points
    _require_readable_configs(facts)
    head, changed = facts.head, frozenset(facts.changed)
    is_edited = cache(lambda path: path in changed and not only_comments_changed(facts, path))
    edited = {key for key, entry in head.configs.items() if facts.base.configs.get(key) != entry}
    suspects = reachable(facts.base, head, facts.changed)
    for point in tracked(suspects, "Resolving points"):
        evals = find_reference(head.project, point, eval_only=True)
        if point.config not in edited and (
            is_edited(head.resolve(point).source) or (evals and is_edited(evals.path))
        ):
            edited.add(point.config)
    entries = new_entries(facts)
    return tuple(
        point
        for point in head.points
        if point.config in edited
        or any(entry.names(point.config, point.scenario) for entry in entries)
    )


def audit_only(facts: Facts, configs: Collection[str]) -> None:
    """Before any check runs, leave the other configs out of an audit."""
    facts.memo[submitted_points] = tuple(p for p in facts.head.points if p.config in configs)


@change_fact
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
