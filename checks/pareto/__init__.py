"""Each affected curve has enough points on its Pareto frontier, and loses nothing published."""

from collections.abc import Iterator

from reviewbot.benchmarks.chart import Chart
from reviewbot.benchmarks.results import Curve
from reviewbot.engine.finding import (
    TRY_AGAIN,
    Finding,
    Status,
    ask_maintainer,
    graded,
)
from reviewbot.engine.published import no_published
from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.escape import code
from reviewbot.facts.core import Facts
from reviewbot.facts.published import published_curve
from reviewbot.facts.runs.scope import github
from reviewbot.facts.runs.sweeps import sweep
from reviewbot.policy.published import PublishedPolicy

from .changes import judge_changes
from .counts import judge_counts, too_few_planned
from .curves import Coverage, appends, by_curve, coverage, kept_rows, swept_curves
from .frontier import frontier
from .picture import chart_of
from .removals import judge_removals, removed_slots

TITLE = "Pareto coverage"
NOT_APPLICABLE = "No curve is measured anew, or loses a point."
PASSED = "Every affected curve has enough points on its frontier."
CODES = {
    "few-points": "A curve has too few points planned.",
    "short-frontier": "Too few points are on the frontier, or results are faulty.",
    "no-results": "The results cannot be read.",
    "removed-frontier": "A point of the published frontier is removed.",
    "regression": "A point is worse than published.",
    "frontier-loss": "The frontier is worse than published.",
    "no-published": "There is no published curve to compare with.",
}


def applies(facts: Facts) -> bool:
    if facts.audit:
        raise Skipped("an audit has no sweep")
    return bool(swept_curves(facts) or (_judges_changes(facts) and removed_slots(facts)))


def judge(facts: Facts) -> Iterator[Finding]:
    # The check is advisory, so `unverified` alone would let the gate open.
    try:
        if swept_curves(facts) and not (facts.github and sweep(facts)):
            yield from too_few_planned(facts)
            github(facts)
            raise Unreadable("no commit has passed a sweep")
        curves = {each.curve: each for each in _measured(facts)}
    except Unreadable as error:
        yield _no_results(error)
        return
    yield from judge_counts(facts, list(curves.values()))
    if _judges_changes(facts):
        for curve in dict.fromkeys([*curves, *removed_slots(facts)]):
            yield from _against_published(facts, curve, curves.get(curve))


def details(facts: Facts) -> Iterator[str]:
    for curve in _measured(facts):
        rows = [*curve.rows, *kept_rows(facts, curve)]
        count = f"{len(frontier(rows))} of {len(rows)} measured points"
        yield f"Pareto frontier of {code(str(curve.curve))}: {count}"


def charts(facts: Facts) -> list[Chart]:
    drawn = (chart_of(facts, curve) for curve in _measured(facts) if curve.rows)
    return [chart for chart in drawn if chart.dots]


def _measured(facts: Facts) -> tuple[Coverage, ...]:
    github(facts)
    return coverage(facts) if swept_curves(facts) and sweep(facts) else ()


def _judges_changes(facts: Facts) -> bool:
    return facts.as_of >= facts.policy.of(PublishedPolicy).changes_from


def _no_results(error: Unreadable) -> Finding:
    outage = isinstance(error, ServiceError)
    return graded(
        Status.UNVERIFIED if outage else Status.WARN,
        "no-results",
        "",
        f"The frontier is unverifiable: {error}",
        TRY_AGAIN if outage else ask_maintainer("pareto", "Sweep the head"),
        needs_maintainer=True,
        outage=outage,
    )


def _against_published(facts: Facts, curve: Curve, swept: Coverage | None) -> Iterator[Finding]:
    earlier = by_curve(facts.base.points).get(curve)
    points = swept.points if swept else ()
    try:
        published = published_curve(facts, (points or earlier or ())[0])
        if earlier and not published:
            raise Unreadable("the dashboard has nothing for this curve, or not under this name")
    except Unreadable as error:
        # No rule about a new curve depends on them.
        if earlier:
            yield no_published(facts, "pareto", f"`{curve}`", error, points)
        return
    yield from judge_removals(facts, curve, published, swept.rows if swept else ())
    if swept and swept.rows:
        kept = kept_rows(facts, swept)
        # Appended points with nothing to extend are already held.
        if kept or not appends(facts, swept.points):
            yield from judge_changes(facts, swept, published, kept)
