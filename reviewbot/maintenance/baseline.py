"""Leaving out of an audit what an earlier one already reported."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from reviewbot.engine.finding import Cause, Finding, Status
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.errors import InputError
from reviewbot.evidence.shapes import WrongShape, parsed
from reviewbot.location import Location, without_lines
from reviewbot.text import counted, decode_saved

# The configs for which a check reported a cause with a status.
Key = tuple[str, Status, Cause]
Known = Mapping[Key, set[str]]

_NAME_OR_NUMBER = re.compile(r"`[^`]*`|\d+(?:\.\d+)?")


@dataclass(frozen=True)
class SavedFinding:
    status: Status
    message: str
    code: str = ""
    subject: str = ""
    path: str | None = None
    configs: tuple[str, ...] = ()


@dataclass(frozen=True)
class SavedCheck:
    id: str
    findings: tuple[SavedFinding, ...]


@dataclass(frozen=True)
class Baseline:
    schema: int
    checks: tuple[SavedCheck, ...]
    head: str = ""
    notices: tuple[str, ...] = ()

    @property
    def has_codes(self) -> bool:
        return all(finding.code for check in self.checks for finding in check.findings)


def read_baseline(content: bytes, name: str) -> Baseline:
    try:
        saved = parsed(decode_saved(content), Baseline)
    except WrongShape as error:
        reason = f"not the output of `reviewbot audit --format json`: {error}"
        raise InputError(reason, Location(name)) from None
    if saved.schema != 1:
        raise InputError(f"schema {saved.schema} needs a newer reviewbot", Location(name))
    return saved


def with_codes(baseline: Baseline, audit: Verdict) -> Baseline:
    """A baseline from before findings had codes, given those of an audit of the same commit.

    Prose may have been reworded, so findings are paired by file and by the names that they quote.
    """
    saved: dict[tuple[Status, str, frozenset[str]], set[str]] = {}
    for old in (finding for check in baseline.checks for finding in check.findings):
        key = old.status, old.path or "", _names(old.message)
        saved.setdefault(key, set()).update(old.configs)

    def converted(result: Result) -> Iterator[SavedFinding]:
        for new in result.findings:
            key = new.status, new.cause.path, _names(new.message)
            if key in saved:
                code, configs = result.code_of(new), tuple(saved[key])
                yield SavedFinding(new.status, "", code, new.subject, new.cause.path, configs)

    checks = tuple(SavedCheck(result.id, tuple(converted(result))) for result in audit.results)
    return replace(baseline, checks=checks)


def _names(message: str) -> frozenset[str]:
    return frozenset(_NAME_OR_NUMBER.findall(without_lines(message)))


def only_new(verdict: Verdict, baseline: Baseline) -> Verdict:
    """A known cause is new again for a config that it has spread to."""
    known: dict[Key, set[str]] = {}
    for check in baseline.checks:
        for old in check.findings:
            cause = Cause(old.code.rpartition("/")[2], old.subject, old.path or "")
            for key in _keys(check.id, old.status, cause):
                known.setdefault(key, set()).update(old.configs)
    results = [_new_in(result, known) for result in verdict.results]
    notices = tuple(notice for notice in verdict.notices if notice not in baseline.notices)
    return with_results(replace(verdict, notices=notices), results, "Nothing new.")


def with_results(verdict: Verdict, results: Sequence[Result], passed: str) -> Verdict:
    """For results that have lost findings: no check waits for a cause that is gone."""
    left = {finding.cause for result in results for finding in result.findings}
    return replace(verdict, results=tuple(_deferring_to(each, left, passed) for each in results))


def _keys(check: str, status: Status, cause: Cause) -> list[Key]:
    """One for each thing that the subject names, so that removing one makes no other new."""
    return [(check, status, cause._replace(subject=one)) for one in cause.subject.split("\n")]


def _deferring_to(result: Result, causes: set[Cause], passed: str) -> Result:
    deferred = tuple(each for each in result.deferred if each.cause in causes)
    if deferred == result.deferred:
        return result
    return concluded(replace(result, deferred=deferred), result.findings, passed)


def _new_in(result: Result, known: Known) -> Result:
    new: list[Finding] = []
    for finding in result.findings:
        keys = _keys(result.id, finding.status, finding.cause)
        if not finding.status.is_problem or any(key not in known for key in keys):
            new.append(finding)
            continue
        configs = set.intersection(*(known[key] for key in keys))
        if points := tuple(point for point in finding.points if point.config not in configs):
            new.append(replace(finding, points=points))
    if not (dropped := len(result.findings) - len(new)):
        return replace(result, findings=tuple(new))
    problems = [finding for finding in new if finding.status is not Status.PASS]
    return concluded(result, problems, f"Nothing new; {counted(dropped, 'finding')} known.")
