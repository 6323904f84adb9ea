"""Each affected curve has enough points on its Pareto frontier."""

from collections.abc import Iterator

from reviewbot.engine.finding import TRY_AGAIN, Finding, Link, Status, ask_maintainer, graded, warn
from reviewbot.errors import ServiceError, Unreadable
from reviewbot.escape import code
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.scope import kinds_needed, needs_sweep
from reviewbot.facts.runs.sweeps import run_url, sweep
from reviewbot.facts.scope import new_entries
from reviewbot.text import counted, listed

from .frontier import Coverage, FrontierRules, coverage

TITLE = "Pareto coverage"
NOT_APPLICABLE = "No curve is measured anew."
PASSED = "Every affected curve has enough points on its frontier."
CODES = ("short-frontier", "no-results")


def applies(facts: Facts) -> bool:
    return needs_sweep(facts) and "benchmark" in kinds_needed(facts)


def judge(facts: Facts) -> Iterator[Finding]:
    # The check is advisory, so `unverified` alone would let the gate open.
    try:
        if sweep(facts) is None:
            raise Unreadable("no commit has passed a sweep")
        curves = coverage(facts)
    except Unreadable as error:
        outage = isinstance(error, ServiceError)
        yield graded(
            Status.UNVERIFIED if outage else Status.WARN,
            "no-results",
            "",
            f"The frontier is unverifiable: {error}",
            TRY_AGAIN if outage else ask_maintainer("pareto", "Sweep the head"),
            needs_maintainer=True,
            outage=outage,
        )
        return
    sound = []
    for curve in curves:
        if faults := list(_faults(facts, curve)):
            run = curve.run
            yield warn(
                "short-frontier",
                str(curve.curve),
                f"`{curve.curve}` {listed(faults)}",
                ask_maintainer("pareto", "Sweep more points that trade latency for throughput"),
                curve.points[0].where,
                curve.points,
                needs_maintainer=True,
                links=(Link(f"run {run.id}", run_url(facts, run)),) if run else (),
            )
        else:
            sound.append(f"`{curve.curve}` {_count(facts, curve)}")
    if sound:
        yield Finding(Status.PASS, f"Points on the frontier: {listed(sound)}")


def details(facts: Facts) -> Iterator[str]:
    for curve in coverage(facts) if needs_sweep(facts) and sweep(facts) else ():
        count = f"{curve.on_frontier} of {curve.measured} measured points"
        yield f"Pareto frontier of {code(str(curve.curve))}: {count}"


def _faults(facts: Facts, curve: Coverage) -> Iterator[str]:
    policy = facts.policy
    if not curve.measured:
        yield "is unverifiable: the sweep has no results for it"
        return
    if curve.on_frontier < policy.of(FrontierRules).frontier_points:
        appends = any(entry.append_only for entry in new_entries(facts))
        aside = " (published points are not read, so only the appended count)" if appends else ""
        yield f"has {_count(facts, curve)} points on its frontier{aside}"
    if curve.invalid:
        yield f"has {counted(curve.invalid, 'result')} without a positive latency and throughput"
    planned = policy.layout.agentic_duration
    lengths = (row.duration for row in curve.rows if row.duration is not None)
    if short := [
        length for length in lengths if length < policy.of(FrontierRules).least_duration * planned
    ]:
        results = counted(len(short), "result")
        yield f"has {results} cut short, to as little as {min(short):.0f} of {planned} seconds"


def _count(facts: Facts, curve: Coverage) -> str:
    return f"{curve.on_frontier}/{facts.policy.of(FrontierRules).frontier_points}"
