"""The curves that a pull request measures anew, and the results that they will consist of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from reviewbot.benchmarks.jobs import is_video
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.results import (
    Curve,
    Measurement,
    curve_of,
    has_failed,
    image_name,
    read_measurement,
    rows_in,
    slots_of,
)
from reviewbot.evidence.github.port import Run
from reviewbot.facts.changelog import naming
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.published import published_curve
from reviewbot.facts.runs.artifacts import collected_artifacts, per_job_artifacts
from reviewbot.facts.runs.scope import github, kinds_needed, llm_points
from reviewbot.facts.runs.sweeps import pin, sweep
from reviewbot.facts.scope import new_entries
from reviewbot.policy.runs import ArtifactNames
from reviewbot.policy.section import Section, Share


class FrontierRules(Section):
    """Where a sweep's results are, and how full a curve must be."""

    KEY = "runs"
    benchmark_artifacts: ArtifactNames
    least_duration: Share
    frontier_points: Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Coverage:
    """A curve that the pull request affects, and the results that one run has for it."""

    curve: Curve
    points: tuple[Point, ...]
    run: Run | None = None
    rows: tuple[Measurement, ...] = ()


def by_curve(points: Iterable[Point]) -> dict[Curve, list[Point]]:
    curves: dict[Curve, list[Point]] = {}
    for point in points:
        if not is_video(point):
            curves.setdefault(curve_of(point), []).append(point)
    return curves


def swept_curves(facts: Facts) -> dict[Curve, list[Point]]:
    return by_curve(llm_points(facts)) if "benchmark" in kinds_needed(facts) else {}


def appends(facts: Facts, points: Iterable[Point]) -> bool:
    """Whether their results extend the published curve. Those of any other sweep replace it."""
    entries = [entry for point in points for entry in naming(new_entries(facts), point)]
    return bool(entries) and all(entry.append_only for entry in entries)


def extended_points(facts: Facts, points: Sequence[Point]) -> list[Point]:
    """The head's points that an append-only sweep of these counts with, of whatever config."""
    images = {image_name(point.image) for point in points}
    on_curve = by_curve(facts.head.points)[curve_of(points[0])]
    return [point for point in on_curve if image_name(point.image) in images]


def kept_rows(facts: Facts, curve: Coverage) -> list[Measurement]:
    """The published results that stay beside the sweep's."""
    if not appends(facts, curve.points):
        return []
    points = extended_points(facts, curve.points)
    known = {(image_name(point.image), slot) for point in points for slot in slots_of(point)}
    again = {(row.slot, row.fingerprint) for row in curve.rows}
    return [
        row
        for row in published_curve(facts, curve.points[0])
        if (row.image, row.slot) in known and (row.slot, row.fingerprint) not in again
    ]


@fact
def coverage(facts: Facts) -> tuple[Coverage, ...]:
    """A curve never mixes runs. It is taken from the one to be published, else from the newest."""
    curves, passed, named = swept_curves(facts), sweep(facts), pin(facts)
    runs = passed.tally.runs("benchmark", "canary") if passed else ()
    found: dict[Curve, Coverage] = {}
    for run in sorted(runs, key=lambda run: named is None or run != named.run):
        if len(found) == len(curves):
            break
        measured = _measurements(facts, run)
        for curve, points in curves.items():
            if rows := tuple(row for row in measured if row.curve == curve):
                found.setdefault(curve, Coverage(curve, tuple(points), run, rows))
    return tuple(found.get(curve) or Coverage(curve, tuple(its)) for curve, its in curves.items())


def _measurements(facts: Facts, run: Run) -> list[Measurement]:
    pull, names = github(facts), facts.policy.of(FrontierRules).benchmark_artifacts
    rows = (
        read_measurement(row)
        for artifact in collected_artifacts(pull, run, names) or per_job_artifacts(pull, run, names)
        for row in rows_in(pull.artifact_json(artifact), artifact.name)
        if not has_failed(row)
    )
    # A point that ran twice is one point. Only a fingerprint tells that it is the same.
    once = {(row.curve, row.slot, row.fingerprint or n): row for n, row in enumerate(rows)}
    return list(once.values())
