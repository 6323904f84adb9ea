"""Leaving out of an audit what an earlier one already reported."""

from dataclasses import dataclass, replace

import msgspec

from reviewbot.engine.finding import Cause, Finding, Status, cause_of
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.errors import InputError
from reviewbot.location import Location
from reviewbot.text import counted, decode_saved


class _SavedFinding(msgspec.Struct):
    status: Status
    message: str
    path: str | None = None
    configs: tuple[str, ...] = ()


class _SavedCheck(msgspec.Struct):
    id: str
    findings: tuple[_SavedFinding, ...]


class _SavedAudit(msgspec.Struct):
    schema: int
    checks: tuple[_SavedCheck, ...]
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Baseline:
    # The configs that each check's cause was known for.
    findings: dict[tuple[str, Cause], set[str]]
    notices: frozenset[str]


def read_baseline(content: bytes, name: str) -> Baseline:
    try:
        saved = msgspec.json.decode(decode_saved(content), type=_SavedAudit)
    except msgspec.DecodeError as error:
        reason = f"not the output of `reviewbot audit --format json`: {error}"
        raise InputError(reason, Location(name)) from None
    if saved.schema != 1:
        raise InputError(f"schema {saved.schema} needs a newer reviewbot", Location(name))
    findings: dict[tuple[str, Cause], set[str]] = {}
    for check in saved.checks:
        for finding in check.findings:
            cause = cause_of(finding.status, finding.message, finding.path or "")
            findings.setdefault((check.id, cause), set()).update(finding.configs)
    return Baseline(findings, frozenset(saved.notices))


def only_new(verdict: Verdict, baseline: Baseline) -> Verdict:
    """A known cause is new again for a config that it has spread to."""
    results = [_new_in(result, baseline) for result in verdict.results]
    left = {finding.subject for result in results for finding in result.findings}
    return replace(
        verdict,
        results=tuple(_deferring_to(result, left) for result in results),
        notices=tuple(notice for notice in verdict.notices if notice not in baseline.notices),
    )


def _deferring_to(result: Result, subjects: set[tuple[str, str]]) -> Result:
    deferred = tuple(each for each in result.deferred if each.subject in subjects)
    if deferred == result.deferred:
        return result
    return concluded(replace(result, deferred=deferred), result.findings, "Nothing new.")


def _new_in(result: Result, baseline: Baseline) -> Result:
    new: list[Finding] = []
    for finding in result.findings:
        known = baseline.findings.get((result.id, finding.cause))
        if known is None or not finding.status.is_problem:
            new.append(finding)
        elif points := tuple(point for point in finding.points if point.config not in known):
            new.append(replace(finding, points=points))
    if not (dropped := len(result.findings) - len(new)):
        return replace(result, findings=tuple(new))
    problems = [finding for finding in new if finding.status is not Status.PASS]
    return concluded(result, problems, f"Nothing new; {counted(dropped, 'finding')} known.")
