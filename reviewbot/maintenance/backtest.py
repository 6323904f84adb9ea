"""Judging a merged pull request as it would have been judged on its day."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from reviewbot.engine.finding import Status
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Result
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.evidence.history import Merge
from reviewbot.facts.core import Facts
from reviewbot.maintenance.known_reads import KnownReads


class Outcome(StrEnum):
    REJECTED = "rejected"
    UNVERIFIED = "unverified"
    # Unverified only because another repository's branch or fork is out of reach.
    EXTERNAL = "external"
    WARNED = "warned"
    PASSED = "passed"
    # The repository's layout was not understood at that commit.
    NOT_JUDGED = "not-judged"


@dataclass(frozen=True)
class Judged:
    outcome: Outcome
    # The checks that warned or worse.
    results: tuple[Result, ...] = ()
    error: str = ""


@dataclass(frozen=True)
class Replayed:
    merge: Merge
    actual: Judged
    # Under the second policy, if one was given.
    candidate: Judged | None = None

    @property
    def changes(self) -> bool:
        return self.candidate is not None and self.candidate.outcome is not self.actual.outcome


def judged(facts: Facts, only: Collection[str] | None) -> Judged:
    try:
        verdict = run_checks(facts, only)
    except InputError as error:
        return Judged(Outcome.NOT_JUDGED, error=str(error))
    blocking = [each for result in verdict.results if result.blocks for each in result.findings]
    unverified = [each for each in blocking if each.status is Status.UNVERIFIED]
    if any(each.status is Status.FAIL for each in blocking):
        outcome = Outcome.REJECTED
    elif unverified:
        is_external = all(each.external for each in unverified)
        outcome = Outcome.EXTERNAL if is_external else Outcome.UNVERIFIED
    else:
        outcome = Outcome.WARNED if verdict.status is Status.WARN else Outcome.PASSED
    loud = (result for result in verdict.results if result.status.is_problem)
    return Judged(outcome, tuple(map(_without_passes, loud)))


def judged_next(
    facts: Facts, only: Collection[str] | None, known: KnownReads | None
) -> tuple[Judged, KnownReads | None]:
    """As `judged`, but sooner for what earlier merges have shown."""
    try:
        known = (known or KnownReads(facts.base)).carried_to(facts.base).carried_to(facts.head)
    except ReviewbotError:
        return judged(facts, only), None
    known.mark_unreached()
    outcome = judged(facts, only)
    known.learn()
    return outcome, known


def _without_passes(result: Result) -> Result:
    findings = (each for each in result.findings if each.status.is_problem)
    return replace(result, findings=tuple(findings))
