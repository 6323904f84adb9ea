"""Our verdict on a sign-off beside the one that upstream's own verifier posted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reviewbot.engine.finding import Status
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.evidence.github.port import Comment, Pull
from reviewbot.evidence.github.visit import Visit
from reviewbot.gate.decide import decide
from reviewbot.gate.facts import policy_of
from reviewbot.gate.run import Gate
from reviewbot.gate.statements import signoffs
from reviewbot.policy.gate import GatePolicy

_HEADER = re.compile(r"(?m)^#+ .*?\b(REJECTED|WARN|PASS)\b")
_ROW = re.compile(r"(?m)^\W*Check (\d{1,3})\b.*?: \**(PASS|FAIL|WARN|N/A)\b")
_KEY = re.compile(r"signoff=([\w-]+) -->")
_COMMIT = re.compile(r"(?:sha=|Assessed commit: `)([0-9a-f]{40})")
_WORDS = {"REJECTED": "fail", "FAIL": "fail", "WARN": "warn", "PASS": "pass", "N/A": "na"}


@dataclass(frozen=True)
class Disagreement:
    number: int
    # Empty for a rule of upstream's that no check has.
    check: str
    ours: str
    theirs: str
    summary: str


@dataclass(frozen=True)
class Comparison:
    pull: Pull
    # `pass`, `warn` or `fail`. Ours can also be `hold`, `error`, or `none` where no check ran.
    ours: str
    theirs: str
    url: str
    # Upstream assessed another commit than the head that we judged.
    is_other_commit: bool
    differences: tuple[Disagreement, ...]


def compared(gate: Gate, pull: Pull) -> Comparison | None:
    """None where upstream's verifier has posted nothing."""
    visit = gate.visit(pull)
    posted = _their_verdict(visit.github.comments(), policy_of(visit, gate.request.policy).gate)
    if posted is None:
        return None
    verdict = _our_verdict(gate, visit, posted)
    header, commit = _HEADER.search(posted.body), _COMMIT.search(posted.body)
    rows = {int(number): _WORDS[word] for number, word in _ROW.findall(posted.body)}
    return Comparison(
        pull,
        _outcome(verdict),
        _WORDS[header[1]] if header else "unreadable",
        posted.url,
        commit is not None and commit[1] != pull.head,
        tuple(_differences(verdict, rows)),
    )


def _their_verdict(comments: Iterable[Comment], policy: GatePolicy) -> Comment | None:
    logins = {login.lower() for login in policy.verifier_logins}
    theirs = (each for each in comments if each.author.lower() in logins)
    return [None, *(each for each in theirs if each.body.startswith(policy.verifier_marker))][-1]


def _our_verdict(gate: Gate, visit: Visit, posted: Comment) -> Verdict:
    """On the same sign-off if it is still there, and under the rules of the same day."""
    named = _KEY.search(posted.body.partition("\n")[0])
    key = next(
        (each.key for each in signoffs(visit.github) if named and each.key == named[1]), None
    )
    asked = {"as_of": posted.created_at.date(), "comment": key}
    return decide(visit, gate.request_for(visit).model_copy(update=asked)).shown


def _outcome(verdict: Verdict) -> str:
    if not verdict.results:
        return "none"
    if verdict.status is Status.FAIL:
        return "error" if verdict.is_outage else "fail"
    return "hold" if verdict.needs_maintainer else verdict.status


def _differences(verdict: Verdict, rows: dict[int, str]) -> Iterable[Disagreement]:
    """The rules under which one of the two stops the merge and the other does not."""
    results = {result.number: result for result in verdict.results}
    for number in sorted({*results, *rows}) if results else ():
        result, theirs = results.get(number), rows.get(number, "none")
        ours = _grade(result) if result else "none"
        if (ours in ("fail", "unverified", "hold")) != (theirs == "fail"):
            name, summary = (result.id, result.summary) if result else ("", "")
            yield Disagreement(number, name, ours, theirs, summary)


def _grade(result: Result) -> str:
    if result.blocks:
        return result.status
    if result.needs_maintainer:
        return "hold"
    return "warn" if result.status.is_problem else result.status
