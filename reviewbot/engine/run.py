"""Running the checks, and what is done alike to the findings of all of them."""

import os
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from reviewbot.benchmarks.chart import Chart
from reviewbot.engine.causes import said_once
from reviewbot.engine.check import Check
from reviewbot.engine.finding import (
    CONSISTENCY,
    TRY_AGAIN,
    Actor,
    Finding,
    Status,
    fail,
    unverified,
)
from reviewbot.engine.merging import conflict_results, with_pushed_lines
from reviewbot.engine.origins import with_origins
from reviewbot.engine.registry import load_checks, selected_ids, turned_off
from reviewbot.engine.softening import softened
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.errors import BrokenFile, InputError, ServiceError, Skipped, Unreadable
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import launch_changes
from reviewbot.facts.uncovered import not_covered
from reviewbot.launch.diff import ConfigChange
from reviewbot.policy.model import CheckPolicy
from reviewbot.text import sentence, shortened
from reviewbot.unknown import spelled


def run_checks(facts: Facts, only: Collection[str] | None = None) -> Verdict:
    """Raises `InputError` when a check is unknown or the repository is not understood."""
    checks = load_checks(facts.policy, only)
    # Finding no project must stop the run, even if the chosen checks would not have looked.
    _ = facts.changed, facts.target, facts.head
    results = said_once([_result(name, check, facts) for name, check in checks.items()])
    results = tuple(
        with_origins(each, facts, partial(_result, each.id, checks[each.id])) for each in results
    )
    # A run of a few checks that never looked at launches has no need to resolve them.
    has_launches = not facts.audit and (only is None or facts.knows(launch_changes))
    notices, changes = _about_launches(facts, results) if has_launches else ((), ())
    verdict = Verdict(
        base=facts.target_tree.commit,
        head=facts.head_tree.commit,
        results=(*results, *conflict_results(facts)),
        notices=notices,
        not_covered=not_covered(facts),
        turned_off=turned_off(facts.policy),
        signer=facts.signoff.signer if facts.signoff else None,
        changes=changes,
        is_narrowed=len(checks) < len(selected_ids(facts.policy)),
        charts=tuple(chart for one in results for chart in _charts(checks[one.id], one, facts)),
    )
    return with_pushed_lines(verdict, facts)


def _charts(check: Check, result: Result, facts: Facts) -> list[Chart]:
    try:
        return [] if result.status is Status.NA else list(check.charts(facts))
    except Exception:
        # A picture decides nothing, and the result already says what could not be read.
        return []


def _about_launches(
    facts: Facts, results: Iterable[Result]
) -> tuple[tuple[str, ...], tuple[ConfigChange, ...]]:
    try:
        return (), launch_changes(facts)
    except Skipped:
        return (), ()
    except InputError:
        raise
    except Exception as error:
        failure = _failure(error, facts)
    if any(one.cause == failure.cause for result in results for one in result.findings):
        return (), ()
    return (f"The changed launches could not be listed: {failure.message}",), ()


def _result(name: str, check: Check, facts: Facts) -> Result:
    settings = facts.policy.checks[name]
    passed = Result(name, settings.number, check.TITLE, Status.PASS, check.PASSED)
    passed = replace(passed, advisory=settings.advisory, actor=check.ACTOR, meanings=check.CODES)
    if settings.starts and facts.as_of < settings.starts:
        return replace(passed, status=Status.NA, summary=f"This rule starts on {settings.starts}.")

    def judge(facts: Facts) -> Iterable[Finding]:
        applies = check.applies(facts)
        return check.judge(facts) if applies else [Finding(Status.NA, check.NOT_APPLICABLE)]

    return result_of(passed, judge, facts, settings)


def result_of(
    passed: Result, judge: Callable[[Facts], Iterable[Finding]], facts: Facts, settings: CheckPolicy
) -> Result:
    """`passed`, unless `judge` has something to say or cannot finish."""
    soften = partial(softened, check=passed.id, settings=settings, facts=facts)
    found: list[Finding] = []
    try:
        # One by one, so that what was found before a failure is kept.
        for finding in judge(facts):
            found.append(soften(finding))
    except Skipped as skipped:
        if not found:
            return replace(passed, status=Status.SKIPPED, summary=sentence(str(skipped)))
        found.append(Finding(Status.SKIPPED, str(skipped)))
    except InputError:
        raise
    except Exception as error:
        found.append(soften(_failure(error, facts)))
    if found and all(finding.status is Status.NA for finding in found):
        return replace(passed, status=Status.NA, summary=found[0].message)
    return concluded(passed, _merged(found), passed.summary)


def _failure(error: Exception, facts: Facts) -> Finding:
    if isinstance(error, BrokenFile) and error.where and error.where.path in facts.changed:
        fix = "Fix the file."
        return fail("broken", error.reason, error.reason, fix, error.where, owner=CONSISTENCY)
    if isinstance(error, ServiceError):
        fix = TRY_AGAIN
        return unverified("outage", error.reason, error.reason, fix, error.where, outage=True)
    if isinstance(error, Unreadable):
        return unverified("unreadable", error.reason, error.reason, where=error.where)
    if os.environ.get("REVIEWBOT_DEBUG"):
        raise error
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__}: {shortened(str(error))}"
    message = f"The check crashed in {Path(frame.filename).name}:{frame.lineno} with `{cause}`."
    fix = "This is a bug in reviewbot. Report it; `REVIEWBOT_DEBUG=1` shows the traceback."
    return unverified("crash", cause, message, fix, actor=Actor.MAINTAINER)


def _merged(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One finding for each cause and line, with all of its points. No remedy is lost to that."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        # Several rows may name one missing file, and the first stands for the rest.
        line = None if finding.owner else finding.where
        standing = finding.status, finding.needs_maintainer, finding.inherited
        particulars = finding.fix, finding.table, finding.links
        groups.setdefault((finding.cause, line, standing, particulars), []).append(finding)
    for first, *others in groups.values():
        points = dict.fromkeys(point for one in (first, *others) for point in one.points)
        yield replace(
            first,
            message=sentence(spelled(first.message)),
            fix=sentence(spelled(first.fix)),
            subject=spelled(first.subject),
            table=tuple(tuple(map(spelled, row)) for row in first.table),
            points=tuple(points),
        )
