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
)
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Aspect, Gap, Resolution, Unlisted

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
    def had(config: str) -> set[Cause]:
        earlier = map(facts.base.resolve, facts.base.points_of(config))
        return {
            finding.cause
            for resolution in earlier
            for finding in _findings(resolution, rule, needs)
        }

    for item in affected(facts):
        if only and not only(item.point):
            continue
        findings = _findings(item.head, rule, needs)
        if findings and not item.submitted and item.base:
            inherited = {finding.cause for finding in _findings(item.base, rule, needs)}
            # The words with which a launcher refuses a point may change, and are no news.
            refusals = _refusals(item.head) if _refusals(item.base) else ()
            inherited |= {finding.cause for finding in findings if finding.message in refusals}
            if item.has_unread_change:
                inherited -= {one.cause for one in findings if one.status is Status.UNVERIFIED}
            findings = [as_inherited(f) if f.cause in inherited else f for f in findings]
        for finding in findings:
            is_old = finding.only_if_new and finding.cause in had(item.point.config)
            if is_old or (facts.audit and finding.owner == COVERAGE):
                finding = as_inherited(finding, facts.audit)
            yield replace(finding, points=(item.point,))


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
    return Finding(
        Status.WARN,
        unlisted.reason,
        fix,
        unlisted.where,
        points,
        needs_maintainer=True,
        owner=COVERAGE,
    )


def gap_finding(gap: Gap) -> Finding:
    if gap.unlisted is not None and gap.where:
        found = unlisted_finding(Unlisted(gap.reason, gap.unlisted, gap.where))
        # With a server, the other rules still judge the point.
        return replace(found, only_if_new=gap.aspect != "server")
    if gap.outage:
        fix = TRY_AGAIN
    elif gap.broken:
        fix = "Mend this so that the point can launch."
    elif gap.external:
        fix = (
            "Keep the file in this repository, or pin the other one to a commit or tag. "
            "Locally, `--source OWNER/NAME=DIR` reads it from a clone."
        )
    else:
        fix = "Write this part so that it can be read without running it, or ask a maintainer."
    return Finding(
        Status.UNVERIFIED,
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
    return [gap.reason for gap in resolution.gaps if gap.broken and gap.aspect == "server"]


def as_inherited(finding: Finding, is_audit: bool = False) -> Finding:
    """A warning that waits for nobody."""
    if not finding.status.is_problem:
        return finding
    return replace(
        finding,
        status=Status.WARN,
        message=finding.message
        if is_audit
        else f"Already so before this pull request: {finding.message}",
        fix=finding.fix.removeprefix(ask_maintainer(COVERAGE)).strip(),
        needs_maintainer=False,
        only_if_new=False,
        exceptable=False,
        outage=False,
    )
