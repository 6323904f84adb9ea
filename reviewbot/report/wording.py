"""What the text and the Markdown reports say alike."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Origin, Status
from reviewbot.engine.steps import Actor, Problem, Step, in_order, steps_of, warnings_of
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.launch.describe import points_text
from reviewbot.text import abridged, counted, listed

_PEOPLE = {Actor.AUTHOR: "the author", Actor.SIGNER: "a signer", Actor.MAINTAINER: "a maintainer"}
_ORIGINS = {
    Origin.NEW: "new in this pull request",
    Origin.TARGET: "already on the target branch",
    Origin.MERGE_BASE: "older than this pull request",
}


class Outcome(Enum):
    REJECTED = auto()
    WAITING = auto()
    PASSED = auto()


def all_steps(verdict: Verdict, further: Sequence[Step]) -> tuple[Step, ...]:
    """The verdict's own and the gate's."""
    return in_order(dict.fromkeys([*steps_of(verdict), *further]))


def by_action(steps: Iterable[Step]) -> list[list[Step]]:
    """Steps that ask the same of the same people, so that it is said once."""
    rows: dict[object, list[Step]] = {}
    for step in steps:
        rows.setdefault((step.actor, step.logins, step.action), []).append(step)
    return list(rows.values())


def headline(verdict: Verdict, further: Sequence[Step]) -> tuple[Outcome, str]:
    steps = all_steps(verdict, further)
    if rejecting := [step for step in steps if step.rejects]:
        return Outcome.REJECTED, f"Rejected: {_people(rejecting)} must act"
    if verdict.is_outage:
        return Outcome.WAITING, "Waiting for a service that failed"
    if steps:
        return Outcome.WAITING, f"Waiting for {_people(steps)}"
    words = "Passed so far" if verdict.is_preview else "Passed"
    warnings = len(warnings_of(verdict)) + len(verdict.notices)
    return Outcome.PASSED, f"{words}, with {counted(warnings, 'warning')}" if warnings else words


def _people(steps: Sequence[Step]) -> str:
    return listed(words for actor, words in _PEOPLE.items() if any(s.actor is actor for s in steps))


def remarks_on(problem: Problem) -> Iterator[str]:
    """Its check, and what its message does not tell."""
    result, finding = problem.result, problem.finding
    yield f"`{result.id}`"
    if finding.status is Status.UNVERIFIED:
        yield "could not be verified"
    if finding.origin:
        is_old_obstacle = finding.origin is not Origin.NEW and result.is_blocked_by(finding)
        why = ", but a submitted config answers for its old lines" if is_old_obstacle else ""
        yield _ORIGINS[finding.origin] + why


def touched(points: tuple[Point, ...]) -> str:
    """`3 points of `a` (tp8 c1,2,4)`, with less detail the more configs there are."""
    configs = sorted({point.config for point in points})
    names = listed((f"`{name}`" for name in configs), most=5)
    detail = f" ({abridged(points_text(points), 200)})" if len(configs) == 1 else ""
    return f"{counted(len(points), 'point')} of {names}{detail}"


def passed_line(verdict: Verdict) -> str:
    """The checks with nothing of their own to report."""
    results = verdict.results
    groups = {
        "Passed": [result for result in results if result.status is Status.PASS],
        "Not applicable": [result for result in results if result.status is Status.NA],
        "Judged only in part, for a cause above": [each for each in results if each.deferred],
    }
    return " ".join(f"{label}: {_names(group)}." for label, group in groups.items() if group)


def skipped_line(verdict: Verdict, further: Sequence[Step]) -> str:
    """Each reason once. With steps of the gate's, the run is no preview: the checks come later."""
    reasons: dict[str, list[str]] = {}
    for result in sorted(verdict.results, key=lambda each: each.status is not Status.SKIPPED):
        is_whole = result.status is Status.SKIPPED
        notes = [one.message for one in result.findings if one.status is Status.SKIPPED]
        for reason in [result.summary] if is_whole else notes:
            name = result.id if is_whole else f"part of {result.id}"
            reasons.setdefault(_clause(reason), []).append(name)
    said = "; ".join(f"{', '.join(names)} ({reason})" for reason, names in reasons.items())
    opening = "This is a preview. Skipped" if verdict.is_preview else "Skipped"
    return said and f"{'Still to run' if further else opening}: {said}."


def _clause(sentence: str) -> str:
    first, space, rest = sentence.removesuffix(".").partition(" ")
    return (first.lower() if first.istitle() else first) + space + rest


def limits_line(verdict: Verdict) -> str:
    """So that a pass never claims more than was verified."""
    off, uncovered = verdict.turned_off, verdict.not_covered
    said = [
        "No other check ran." if verdict.is_narrowed else "",
        off and f"The policy turns off {listed(off, most=len(off))}.",
        uncovered and f"No check covers: {uncovered}.",
    ]
    return " ".join(each for each in said if each)


def _names(results: Iterable[Result]) -> str:
    return ", ".join(dict.fromkeys(result.id for result in results))
