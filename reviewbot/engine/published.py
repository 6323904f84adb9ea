"""The finding of a rule that lacks published results, which two checks meet."""

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, ask_maintainer, warn
from reviewbot.errors import ServiceError, Unreadable
from reviewbot.facts.core import Facts
from reviewbot.policy.published import PublishedPolicy


def no_published(
    facts: Facts, check: str, what: str, why: Unreadable | str, points: tuple[Point, ...] = ()
) -> Finding:
    """Each check holds for itself: accepting one must not waive the rules of the other."""
    is_held = facts.policy.of(PublishedPolicy).missing == "hold"
    outage = isinstance(why, ServiceError)
    instead = "Try again when the dashboard is back" if outage else ""
    return warn(
        "no-published",
        what,
        f"{what} could not be compared with published results: {why}",
        ask_maintainer(check, instead) if is_held else instead,
        points[0].where if points else None,
        points,
        needs_maintainer=is_held,
        outage=outage,
    )
