"""What a pull request's sweep has to run."""

from collections.abc import Iterable

from reviewbot.benchmarks.changelog import ChangelogEntry, is_switched_on
from reviewbot.benchmarks.jobs import BOTH_KINDS
from reviewbot.benchmarks.point import Point
from reviewbot.errors import Skipped
from reviewbot.evidence.github.port import PullRequest
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.scope import launch_changes, new_entries, submitted_points
from reviewbot.policy.runs import JobKind


def github(facts: Facts) -> PullRequest:
    if facts.github is None:
        raise Skipped("sweeps are on GitHub, which a local run does not read")
    return facts.github


def needs_sweep(facts: Facts) -> bool:
    # First, so that a local run is skipped before it resolves anything.
    github(facts)
    return bool(points_to_sweep(facts))


@fact
def changed_points(facts: Facts) -> tuple[Point, ...]:
    """The points that are new, or launched differently."""
    changes = launch_changes(facts)
    changed = {run.point for change in changes for run in change.added}
    changed |= {point for change in changes for each in change.changed for point in each.points}
    return tuple(point for point in facts.head.points if point in changed)


@fact
def points_to_sweep(facts: Facts) -> tuple[Point, ...]:
    """The submitted points that changed or that the changelog names. Removing one needs no run."""
    changed, entries = frozenset(changed_points(facts)), new_entries(facts)
    return tuple(p for p in submitted_points(facts) if p in changed or naming(entries, p))


def naming(entries: Iterable[ChangelogEntry], point: Point) -> list[ChangelogEntry]:
    return [entry for entry in entries if entry.names(point.config, point.scenario)]


def kinds_asked(facts: Facts, entries: Iterable[ChangelogEntry]) -> tuple[JobKind, ...]:
    """The kinds of job that upstream starts for any of these entries."""
    omitted = [_omitted(facts, entry) for entry in entries]
    return tuple(kind for kind in BOTH_KINDS if any(kind not in each for each in omitted))


@fact
def kinds_needed(facts: Facts) -> tuple[JobKind, ...]:
    """Never none: a changelog that asks for nothing does not excuse the sweep."""
    return kinds_asked(facts, new_entries(facts)) or BOTH_KINDS


def _omitted(facts: Facts, entry: ChangelogEntry) -> set[JobKind]:
    switches = facts.policy.runs.omitted_jobs.items()
    return {kind for field, kind in switches if is_switched_on(entry.written, field)}
