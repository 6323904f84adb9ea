"""The Pareto frontier of a curve, as the dashboard draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.results import Curve, Measurement, curve_of, read_measurement, rows_in
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.runs.artifacts import collected_artifacts, per_job_artifacts
from reviewbot.facts.runs.scope import github, llm_points
from reviewbot.facts.runs.sweeps import pin, sweep
from reviewbot.policy.runs import ArtifactNames
from reviewbot.policy.section import Section, Share


class FrontierRules(Section):
    """Where a sweep's results are, and how full a curve must be."""

    KEY = "runs"
    benchmark_artifacts: ArtifactNames
    least_duration: Share
    frontier_points: Annotated[int, Field(ge=1)]


def is_plottable(row: Measurement) -> bool:
    return (row.latency or 0) > 0 and (row.throughput or 0) > 0


def frontier(rows: Sequence[Measurement]) -> list[Measurement]:
    """The rows that no faster row beats in throughput, fastest first.

    A plateau counts at each latency; a duplicate counts once.
    """
    kept: list[Measurement] = []
    for row in sorted(filter(is_plottable, rows), key=lambda row: (_x(row), -_y(row))):
        best = kept[-1] if kept else None
        if best is None or _y(row) > _y(best) or (_y(row) == _y(best) and _x(row) > _x(best)):
            kept.append(row)
    if any(row.on_normalized_frontier is not None for row in rows):
        return [row for row in kept if row.on_normalized_frontier]
    return kept


def _x(row: Measurement) -> float:
    return row.latency or 0.0


def _y(row: Measurement) -> float:
    return row.throughput or 0.0


@dataclass(frozen=True)
class Coverage:
    """A curve that the pull request affects, and the results that one run has for it."""

    curve: Curve
    points: tuple[Point, ...]
    run: Run | None = None
    rows: tuple[Measurement, ...] = ()

    @property
    def measured(self) -> int:
        return len(self.rows)

    @property
    def on_frontier(self) -> int:
        return len(frontier(self.rows))

    @property
    def invalid(self) -> int:
        return sum(not is_plottable(row) for row in self.rows)


@fact
def coverage(facts: Facts) -> tuple[Coverage, ...]:
    """A curve never mixes runs. It is taken from the one to be published, else from the newest."""
    curves: dict[Curve, list[Point]] = {}
    for point in llm_points(facts):
        curves.setdefault(curve_of(point), []).append(point)
    passed, named = sweep(facts), pin(facts)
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
    return [
        read_measurement(row)
        for artifact in collected_artifacts(pull, run, names) or per_job_artifacts(pull, run, names)
        for row in rows_in(pull.artifact_json(artifact), artifact.name)
    ]
