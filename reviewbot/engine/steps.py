"""What a verdict asks of people: a step for what blocks or is held. The rest are warnings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from reviewbot.engine.finding import Actor, Finding, Origin, ask_maintainer
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.location import Location
from reviewbot.text import listed, sentence

__all__ = ["Actor", "Problem", "Step", "in_order", "problems_of", "steps_of", "warnings_of"]


@dataclass(frozen=True)
class Problem:
    """Findings of one check that read alike, as one with all their points and links."""

    result: Result = field(hash=False, repr=False)
    finding: Finding
    places: tuple[Location, ...]


@dataclass(frozen=True)
class Step:
    """Something that a merge waits for. Texts are plain, with `backticks` around code."""

    cause: str
    actor: Actor
    action: str
    # To be mentioned as those who act.
    logins: tuple[str, ...] = ()
    # Otherwise the pull request only waits.
    rejects: bool = False
    # None for a need that no check has found, such as a sign-off.
    problem: Problem | None = field(default=None, repr=False)


def steps_of(verdict: Verdict) -> tuple[Step, ...]:
    steps = (_step(each, verdict) for each in problems_of(verdict.results) if _needs_step(each))
    return in_order([*steps, *_stranded(verdict)])


def in_order(steps: Iterable[Step]) -> tuple[Step, ...]:
    """What rejects comes first, and within that what the pull request may have brought."""
    return tuple(sorted(steps, key=lambda step: (not step.rejects, _is_old(step.problem))))


def warnings_of(verdict: Verdict) -> tuple[Problem, ...]:
    """What neither blocks nor is held, worst first, and what is new before what is old."""
    found = (each for each in problems_of(verdict.results) if not _needs_step(each))
    return tuple(sorted(found, key=lambda one: (one.finding.status.rank, _is_old(one))))


def problems_of(results: Iterable[Result]) -> Iterator[Problem]:
    for result in results:
        groups: dict[object, list[Finding]] = {}
        for one in result.findings:
            if one.status.is_problem:
                standing = one.status, one.needs_maintainer, one.inherited, one.origin, one.actor
                groups.setdefault((one.message, one.fix, one.table, standing), []).append(one)
        for group in groups.values():
            points = tuple(dict.fromkeys(point for one in group for point in one.points))
            links = tuple(dict.fromkeys(link for one in group for link in one.links))
            places = tuple(dict.fromkeys(one.where for one in group if one.where))
            yield Problem(result, replace(group[0], points=points, links=links), places)


def _is_old(problem: Problem | None) -> bool:
    return problem is not None and problem.finding.origin not in (None, Origin.NEW)


def _needs_step(problem: Problem) -> bool:
    return problem.finding.needs_maintainer or problem.result.is_blocked_by(problem.finding)


def _step(problem: Problem, verdict: Verdict) -> Step:
    result, finding = problem.result, problem.finding
    actor, action = result.actor_of(finding), finding.fix
    if actor is Actor.MAINTAINER and "/reviewbot accept" not in action:
        decide = ask_maintainer(result.id)
        action = f"{sentence(action)} Otherwise a{decide[1:]}" if action else decide
    action = action or ask_maintainer(result.id, "Remove the cause")
    logins = (verdict.signer,) if actor is Actor.SIGNER and verdict.signer else ()
    rejects = result.is_blocked_by(finding) and not verdict.is_outage
    return Step(finding.message, actor, action, logins, rejects, problem)


def _stranded(verdict: Verdict) -> Iterator[Step]:
    """For checks that still block, though the cause that stopped them was accepted elsewhere."""
    blocking = {result.id: result for result in verdict.results if result.blocks}
    names = [
        name
        for name, result in blocking.items()
        if not any(map(result.is_blocked_by, result.findings))
        and not any(each.check in blocking for each in result.deferred)
    ]
    if names:
        checks = listed((f"`{name}`" for name in names), len(names))
        cause = f"{checks} could not judge every point, for a cause among the warnings."
        action = ask_maintainer("all" if names[1:] else names[0], "Remove that cause")
        yield Step(cause, Actor.MAINTAINER, action, rejects=not verdict.is_outage)
