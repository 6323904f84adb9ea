"""What a pull request's sweep has to run."""

from collections.abc import Iterable, Mapping

from reviewbot.benchmarks.changelog import ChangelogEntry, is_switched_on
from reviewbot.benchmarks.jobs import BOTH_KINDS, VIDEO_KINDS, is_video
from reviewbot.benchmarks.point import Point
from reviewbot.errors import Skipped
from reviewbot.evidence.github.port import PullRequest
from reviewbot.facts.changelog import changed_points, naming
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.scope import new_entries, submitted_points
from reviewbot.policy.runs import JobKind


def github(facts: Facts) -> PullRequest:
    if facts.github is None:
        raise Skipped("sweeps are on GitHub, which a local run does not read")
    return facts.github


def needs_sweep(facts: Facts) -> bool:
    # First, so that a local run is skipped before it resolves anything.
    github(facts)
    return bool(points_to_sweep(facts))


@change_fact
def points_to_sweep(facts: Facts) -> tuple[Point, ...]:
    """The submitted points that changed or that the changelog names. Removing one needs no run."""
    changed, entries = frozenset(changed_points(facts)), new_entries(facts)
    return tuple(p for p in submitted_points(facts) if p in changed or naming(entries, p))


@change_fact
def llm_points(facts: Facts) -> tuple[Point, ...]:
    """Those of the points to sweep that have evals and a Pareto curve, which video has not."""
    return tuple(point for point in points_to_sweep(facts) if not is_video(point))


def kinds_asked(facts: Facts, entries: Iterable[ChangelogEntry]) -> tuple[JobKind, ...]:
    """The kinds of job that upstream starts for any of these entries."""
    omitted = [_omitted(facts, entry) for entry in entries]
    return tuple(kind for kind in BOTH_KINDS if any(kind not in each for each in omitted))


@change_fact
def kinds_needed(facts: Facts) -> tuple[JobKind, ...]:
    """Never none: a changelog that asks for nothing does not excuse the sweep."""
    points = llm_points(facts)
    video = VIDEO_KINDS if any(map(is_video, points_to_sweep(facts))) else ()
    if video and not points:
        return video
    entries = {entry for point in points for entry in naming(new_entries(facts), point)}
    return (kinds_asked(facts, entries) or BOTH_KINDS) + video


def job_kinds(facts: Facts) -> Mapping[str, JobKind]:
    """The canary takes one video deployment out of the video jobs. A lone one has no other job."""
    kinds = facts.policy.runs.jobs
    if len(points_to_sweep(facts)) != 1 or llm_points(facts):
        return kinds
    return {prefix: "video" if kind == "canary" else kind for prefix, kind in kinds.items()}


def _omitted(facts: Facts, entry: ChangelogEntry) -> set[JobKind]:
    switches = facts.policy.runs.omitted_jobs.items()
    return {kind for field, kind in switches if is_switched_on(entry.written, field)}
