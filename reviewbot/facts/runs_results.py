"""What the sweep that passed has measured: eval scores, and each curve's frontier."""

from dataclasses import dataclass

from reviewbot.benchmarks.frontier import frontier, is_plottable
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.results import Curve, Measurement, curve_of, read_measurement, rows_in
from reviewbot.benchmarks.scores import Score, raw_rows, read_score
from reviewbot.benchmarks.thresholds import Thresholds, read_thresholds
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.runs import pin, sweep
from reviewbot.facts.runs_artifacts import collected_artifacts, per_job_artifacts
from reviewbot.facts.runs_scope import github, llm_points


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
def thresholds(facts: Facts) -> Thresholds:
    return read_thresholds(facts.target)


@fact
def scores(facts: Facts) -> dict[Run, tuple[Score, ...]]:
    """By each run whose eval jobs count."""
    passed = sweep(facts)
    return {run: _scores(facts, run) for run in (passed.tally.runs("eval") if passed else ())}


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


def _scores(facts: Facts, run: Run) -> tuple[Score, ...]:
    pull, names = github(facts), facts.policy.runs.eval_artifacts
    collected = collected_artifacts(pull, run, names)
    read = rows_in if collected else raw_rows
    return tuple(
        read_score(row)
        for artifact in collected or per_job_artifacts(pull, run, names)
        for row in read(pull.artifact_json(artifact), artifact.name)
    )


def _measurements(facts: Facts, run: Run) -> list[Measurement]:
    pull, names = github(facts), facts.policy.runs.benchmark_artifacts
    return [
        read_measurement(row)
        for artifact in collected_artifacts(pull, run, names) or per_job_artifacts(pull, run, names)
        for row in rows_in(pull.artifact_json(artifact), artifact.name)
    ]
