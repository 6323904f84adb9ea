"""How many points a curve can have on its frontier, and how many it has."""

from collections.abc import Iterator, Sequence

from reviewbot.engine.finding import Finding, Link, Status, ask_maintainer, warn
from reviewbot.engine.published import no_published
from reviewbot.errors import Skipped, Unreadable
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.sweeps import run_url
from reviewbot.text import counted, listed

from .curves import Coverage, FrontierRules, appends, extended_points, kept_rows, swept_curves
from .frontier import frontier, is_plottable

_MORE_POINTS = "Sweep more points that trade latency for throughput"


def too_few_planned(facts: Facts) -> Iterator[Finding]:
    least = facts.policy.of(FrontierRules).frontier_points
    for curve, points in swept_curves(facts).items():
        # `coverage` holds a framework that is not known, and no other check judges it.
        if points[0].framework not in facts.policy.layout.engines:
            continue
        counting = extended_points(facts, points) if appends(facts, points) else points
        if (count := sum(len(point.concurrencies) for point in counting)) < least:
            message = f"`{curve}` has {counted(count, 'point')}, and its frontier needs {least}"
            where = points[0].where
            yield warn("few-points", str(curve), message, _MORE_POINTS, where, tuple(points))


def judge_counts(facts: Facts, curves: Sequence[Coverage]) -> Iterator[Finding]:
    least, sound = facts.policy.of(FrontierRules).frontier_points, []
    for curve in curves:
        faults = list(_faulty_results(facts, curve))
        try:
            kept = kept_rows(facts, curve)
            if not kept and appends(facts, curve.points):
                raise Unreadable("the dashboard has none of its points with this image")
        except Skipped:
            yield from _shortfall(facts, curve, faults)
            raise
        except Unreadable as error:
            yield no_published(facts, "pareto", f"`{curve.curve}`", error, curve.points)
        else:
            count = len(frontier([*curve.rows, *kept]))
            if curve.rows and count < least:
                aside = f", counting {counted(len(kept), 'published point')}" if kept else ""
                faults.insert(0, f"has {count}/{least} points on its frontier{aside}")
            if not faults:
                sound.append(f"`{curve.curve}` {count}/{least}")
        yield from _shortfall(facts, curve, faults)
    if sound:
        yield Finding(Status.PASS, f"Points on the frontier: {listed(sound)}")


def _faulty_results(facts: Facts, curve: Coverage) -> Iterator[str]:
    if not curve.rows:
        yield "is unverifiable: the sweep has no results for it"
    if invalid := sum(not is_plottable(row) for row in curve.rows):
        yield f"has {counted(invalid, 'result')} without a positive latency and throughput"
    planned = facts.policy.layout.agentic_duration
    least = facts.policy.of(FrontierRules).least_duration * planned
    lengths = (row.duration for row in curve.rows if row.duration is not None)
    if short := [length for length in lengths if length < least]:
        results = counted(len(short), "result")
        yield f"has {results} cut short, to as little as {min(short):.0f} of {planned} seconds"


def _shortfall(facts: Facts, curve: Coverage, faults: Sequence[str]) -> Iterator[Finding]:
    if faults:
        run = curve.run
        yield warn(
            "short-frontier",
            str(curve.curve),
            f"`{curve.curve}` {listed(faults)}",
            ask_maintainer("pareto", _MORE_POINTS),
            curve.points[0].where,
            curve.points,
            needs_maintainer=True,
            links=(Link(f"run {run.id}", run_url(facts, run)),) if run else (),
        )
