"""Whether a pull request brings a fault, or the target branch already has it.

A submitted config answers for its old lines too, so a check does not tell the two apart. To find
out, it is run once more, as an audit of the same configs before the change.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from reviewbot.benchmarks.master import BrokenConfig
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Actor, Finding, Origin, Status
from reviewbot.engine.verdict import Result
from reviewbot.errors import ReviewbotError
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.tree import Tree
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import submitted_points
from reviewbot.location import without_lines

# A remark on each finding is not worth the time that a larger audit takes.
MOST_POINTS = 200
MOST_FINDINGS = 200


@dataclass(frozen=True)
class _Audit:
    """What one check says of some configs before the change."""

    points: tuple[Point, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Otherwise a fault that it did not find may be there all the same.
    is_whole: bool = False


def with_origins(result: Result, facts: Facts, run: Callable[[Facts], Result]) -> Result:
    """`run` gives the same check's result for other facts. In doubt, a finding gets no origin."""
    if facts.audit or not result.status.is_problem:
        return result
    asked = [one for one in result.findings if _is_worth_asking(one, result, facts)]
    asked = asked if len(asked) <= MOST_FINDINGS else []
    configs = {config for finding in asked for config in finding.configs}

    @cache
    def audit(is_at_target: bool, is_signed: bool) -> _Audit:
        tree = facts.target_tree if is_at_target else facts.base_tree
        found, lacking = _Audit(), facts.outside.ledger.lacking
        lacked = set(lacking)
        with suppress(ReviewbotError):
            # A config that the change removes may have been renamed.
            gone = facts.base.configs.keys() - facts.head.configs.keys()
            found = _audit(facts, tree, configs | gone, is_signed, run)
        # A bundle is no less whole for lacking a file that only this audit reads.
        is_read = lacking == lacked
        lacking &= lacked
        return found if is_read else _Audit()

    def origin(finding: Finding) -> Origin | None:
        is_signed, is_behind = (
            bool(facts.signoff),
            facts.base_tree.commit != facts.target_tree.commit,
        )
        if _has(audit(True, is_signed), finding):
            # What is gone once the sign-off is left out is a fault of the sign-off.
            return None if _lacks(audit(True, False), finding, facts) else Origin.TARGET
        # What the target branch has mended since the merge base is not new either.
        earlier = (audit(is_at_target, is_signed) for is_at_target in {True, not is_behind})
        return Origin.NEW if all(_lacks(each, finding, facts) for each in earlier) else None

    told = {finding: origin(finding) for finding in asked}
    findings = (
        replace(one, origin=told.get(one) or _stated(one, facts)) for one in result.findings
    )
    return replace(result, findings=tuple(findings))


def _is_worth_asking(finding: Finding, result: Result, facts: Facts) -> bool:
    if finding.origin or finding.inherited or not finding.status.is_problem:
        return False
    # These lie in a service, another repository or the sign-off, and so on neither branch.
    if finding.outage or finding.external or (finding.actor or result.actor) is not Actor.AUTHOR:
        return False
    # An audit says nothing of a file that no point uses, so its silence proves little.
    is_grave = finding.status is Status.FAIL or finding.needs_maintainer
    return bool(finding.points or (is_grave and finding.cause.path in facts.changed))


def _stated(finding: Finding, facts: Facts) -> Origin | None:
    """What its check says of it. `inherited` speaks of the merge base."""
    if not finding.inherited:
        return finding.origin
    base, target, path = facts.base_tree, facts.target_tree, finding.cause.path
    is_kept = base.commit == target.commit or (
        path in target.entries and base.blob_id(path) == target.blob_id(path)
    )
    return Origin.TARGET if is_kept else Origin.MERGE_BASE


def _audit(
    facts: Facts,
    tree: Tree,
    configs: Collection[str],
    is_signed: bool,
    run: Callable[[Facts], Result],
) -> _Audit:
    # Nobody outside is asked anything more, so this can neither fail a run nor grow its bundle.
    ledger = Ledger(facts.outside.ledger.answers, sealed=True)
    outside = replace(facts.outside, ledger=ledger)
    audit = replace(facts, base_tree=tree, head_tree=tree, outside=outside, github=None, audit=True)
    audit = audit if is_signed else replace(audit, signoff=None)
    points = tuple(point for config in sorted(configs) for point in audit.head.points_of(config))
    if len(points) > MOST_POINTS:
        return _Audit()
    audit.head.resolved.update(facts.snapshot(tree).resolved)
    audit.memo[submitted_points] = points
    result = run(audit)
    found = tuple(finding for finding in result.findings if finding.status.is_problem)
    if len(found) > MOST_FINDINGS:
        return _Audit()
    is_short = (
        result.status is Status.SKIPPED
        or any(
            one.status is Status.UNVERIFIED or (one.code == "broken" and one.points)
            for one in found
        )
        or any(
            not isinstance(one, BrokenConfig) or one.config in configs
            for one in audit.head.problems
        )
    )
    return _Audit(points, found, is_whole=not (is_short or ledger.lacking))


def _has(audit: _Audit, finding: Finding) -> bool:
    """In each of its configs, and at each of its points that there was.

    A check holds only what differs from before, if in a way that its words may not show.
    """
    twins = [one for one in audit.findings if _content(one) == _content(finding)]
    had = {_name(point) for one in twins for point in one.points}
    kept = set(map(_name, finding.points)).intersection(map(_name, audit.points))
    return (
        bool(twins)
        and not finding.needs_maintainer
        and set(finding.configs) <= {config for one in twins for config in one.configs}
        and kept <= had
    )


def _lacks(audit: _Audit, finding: Finding, facts: Facts) -> bool:
    """Also under another code, in part, or in a file that has moved."""
    parts = set(finding.subject.splitlines())

    def resembles(old: Finding) -> bool:
        has_moved = old.cause.path not in facts.head_tree.entries
        return not parts.isdisjoint(old.subject.splitlines()) or (
            old.code == finding.code and (has_moved or not parts)
        )

    return audit.is_whole and not any(map(resembles, audit.findings))


def _content(finding: Finding) -> object:
    return finding.cause, without_lines(finding.message), finding.table


def _name(point: Point) -> tuple[str, str, str]:
    return point.config, point.scenario, point.label
