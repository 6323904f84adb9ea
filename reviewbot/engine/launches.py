"""Applying one rule to every launch that a pull request answers for."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import (
    CONSISTENCY,
    COVERAGE,
    TRY_AGAIN,
    Cause,
    Finding,
    Status,
    ask_maintainer,
    graded,
    warn,
)
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import Affected, affected
from reviewbot.launch.model import Aspect, Gap, Resolution, Unlisted
from reviewbot.location import without_lines
from reviewbot.progress import tracked

Rule = Callable[[Resolution], Iterable[Finding]]

_SERVER: tuple[Aspect, ...] = ("server",)


def judge_launches(
    facts: Facts,
    rule: Rule,
    needs: Collection[Aspect] = _SERVER,
    only: Callable[[Point], bool] | None = None,
) -> Iterator[Finding]:
    """The rule's findings with their points, and an `unverified` one for each gap that matters."""

    @cache
    def had(config: str) -> set[tuple[Status, Cause]]:
        earlier = map(facts.base.resolve, facts.base.points_of(config))
        return {(one.status, one.cause) for each in earlier for one in _findings(each, rule, needs)}

    for item in tracked(affected(facts), "Judging points"):
        if only and not only(item.point):
            continue
        findings = _findings(item.head, rule, needs)
        base = item.base if findings and not item.submitted else None
        before = _findings(base, rule, needs) if base else []
        for finding in findings:
            is_old = (
                _is_among(finding, before, item)
                or (
                    finding.only_if_new
                    and (finding.status, finding.cause) in had(item.point.config)
                )
                or (facts.audit and finding.owner == COVERAGE)
            )
            yield replace(finding, points=(item.point,), inherited=is_old)


def _is_among(finding: Finding, before: Iterable[Finding], item: Affected) -> bool:
    if finding.status is Status.UNVERIFIED and before and item.has_unread_change:
        return False
    # The words with which a launcher refuses a point may change, and are no news.
    if finding.code == "broken" and finding.subject in _refusals(item.head):
        return bool(before and item.base and _refusals(item.base))
    return any((one.status, one.cause) == (finding.status, finding.cause) for one in before)


def any_launch(facts: Facts, test: Callable[[Resolution], object]) -> bool:
    """Whether `test` holds for an affected point, or might for one that is not fully known."""
    return any(
        any(gap.aspect == "server" for gap in item.head.gaps) or test(item.head)
        for item in affected(facts)
    )


def unlisted_finding(unlisted: Unlisted, points: tuple[Point, ...] = ()) -> Finding:
    fix = ask_maintainer(COVERAGE)
    if unlisted.entry:
        fix += f" In the policy, adding {unlisted.entry} would settle it."
    return warn(
        "unlisted",
        unlisted.reason,
        unlisted.reason,
        fix,
        unlisted.where,
        points,
        needs_maintainer=True,
        owner=COVERAGE,
    )


def gap_subject(gap: Gap) -> str:
    return without_lines(gap.reason)


def gap_finding(gap: Gap, severity: str = "unverified") -> Finding:
    if gap.unlisted is not None and gap.where:
        found = unlisted_finding(Unlisted(gap.reason, gap.unlisted, gap.where))
        # With a server, the other rules still judge the point.
        return replace(found, only_if_new=gap.aspect != "server")
    if gap.outage:
        fix = TRY_AGAIN
    elif gap.broken:
        fix = "Fix this so that the point can launch."
    elif gap.external:
        fix = (
            "Keep the file in this repository, or pin the other one to a commit or tag. "
            "Locally, `--source OWNER/NAME=DIR` reads it from a clone."
        )
    else:
        fix = "Write this part so that it can be read without running it, or ask a maintainer."
    return graded(
        severity,
        "broken" if gap.broken else "unreadable",
        gap_subject(gap),
        gap.reason,
        fix,
        gap.where,
        outage=gap.outage,
        external=gap.external,
        owner=CONSISTENCY,
    )


def _findings(resolution: Resolution, rule: Rule, needs: Collection[Aspect]) -> list[Finding]:
    # With no server at all, nothing else about the point was seen either.
    gaps = [gap for gap in resolution.gaps if gap.aspect in needs or not resolution.launches]
    return [*rule(resolution), *map(gap_finding, gaps)]


def _refusals(resolution: Resolution) -> list[str]:
    return [gap_subject(gap) for gap in resolution.gaps if gap.broken and gap.aspect == "server"]
