"""One cause is one finding, however many checks run into it."""

from collections.abc import Sequence
from dataclasses import replace

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.verdict import Deferral, Result, concluded


def said_once(results: Sequence[Result]) -> tuple[Result, ...]:
    """A shared finding stays under one check. The others keep its status, and point there."""
    meeting: dict[object, list[tuple[Result, Finding]]] = {}
    for result in results:
        for finding in result.findings:
            if finding.status.is_problem:
                meeting.setdefault(finding.subject, []).append((result, finding))
    shared = {key: met for key, met in meeting.items() if len({each.id for each, _ in met}) > 1}
    return tuple(_without_repeats(result, shared) for result in results)


def _without_repeats(result: Result, shared: dict[object, list[tuple[Result, Finding]]]) -> Result:
    own, deferred = [], []
    for finding in result.findings:
        if not (met := shared.get(finding.subject)):
            own.append(finding)
        elif (keeper := _keeper(met)) is result:
            others = (one.points for each, one in met if each is not result)
            points = dict.fromkeys(point for group in (finding.points, *others) for point in group)
            own.append(replace(finding, points=tuple(points)))
        else:
            status = Status.UNVERIFIED if finding.status is Status.FAIL else finding.status
            deferred.append(Deferral(keeper.id, status, finding.subject))
    if not deferred:
        return replace(result, findings=tuple(own))
    return concluded(replace(result, deferred=tuple(deferred)), own, result.summary)


def _keeper(met: list[tuple[Result, Finding]]) -> Result:
    """The owner, unless the finding would then block or hold less."""
    owners = {finding.owner for _, finding in met}

    def claim(pair: tuple[Result, Finding]) -> tuple[bool, int, bool, bool]:
        result, finding = pair
        is_weaker = result.advisory, finding.status.rank, not finding.needs_maintainer
        return *is_weaker, result.id not in owners

    return min(met, key=claim)[0]
