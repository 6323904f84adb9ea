"""One cause is one finding, however many checks run into it."""

from collections.abc import Sequence
from dataclasses import replace

from reviewbot.engine.finding import Finding
from reviewbot.engine.softening import deferred
from reviewbot.engine.verdict import Deferral, Result, concluded

_SHARED_CODES = ("unknown-words", "broken", "unreadable", "outage", "crash")


def said_once(results: Sequence[Result]) -> tuple[Result, ...]:
    """A shared finding stays under one check. The others keep its status, and point there."""
    meeting: dict[object, list[tuple[Result, Finding]]] = {}
    for result in results:
        for finding in result.findings:
            # Two checks may give one name to different faults of their own.
            if finding.status.is_problem and (finding.owner or finding.code in _SHARED_CODES):
                meeting.setdefault(finding.cause, []).append((result, finding))
    shared = {key: met for key, met in meeting.items() if len({each.id for each, _ in met}) > 1}
    return tuple(_without_repeats(result, shared) for result in results)


def _without_repeats(result: Result, shared: dict[object, list[tuple[Result, Finding]]]) -> Result:
    own, left = [], []
    for finding in result.findings:
        if not (met := shared.get(finding.cause)):
            own.append(finding)
        elif (keeper := _keeper(met)) is result:
            others = (one.points for each, one in met if each is not result)
            points = dict.fromkeys(point for group in (finding.points, *others) for point in group)
            own.append(replace(finding, points=tuple(points)))
        else:
            left.append(Deferral(keeper.id, deferred(finding.status), finding.cause))
    if not left:
        return replace(result, findings=tuple(own))
    return concluded(replace(result, deferred=tuple(left)), own, result.summary)


def _keeper(met: list[tuple[Result, Finding]]) -> Result:
    """The owner, unless the finding would then block or hold less."""
    owners = {finding.owner for _, finding in met}

    def claim(pair: tuple[Result, Finding]) -> tuple[bool, int, bool, bool]:
        result, finding = pair
        is_weaker = result.advisory, finding.status.rank, not finding.needs_maintainer
        return *is_weaker, result.id not in owners

    return min(met, key=claim)[0]
