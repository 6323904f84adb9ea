"""Running the checks, and what is done alike to the findings of all of them."""

import os
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from reviewbot.benchmarks.point import Point
from reviewbot.engine.causes import said_once
from reviewbot.engine.check import Check
from reviewbot.engine.finding import CONSISTENCY, TRY_AGAIN, Finding, Status, ask_maintainer
from reviewbot.engine.registry import load_check, selected_ids
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.errors import BrokenFile, InputError, ServiceError, Skipped, Unreadable
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import launch_changes
from reviewbot.launch.diff import ConfigChange
from reviewbot.launch.unknown import spelled
from reviewbot.location import Location
from reviewbot.policy.model import CheckPolicy
from reviewbot.text import sentence, shortened


def run_checks(facts: Facts, only: Collection[str] | None = None) -> Verdict:
    """Raises `InputError` when a check is unknown or the repository is not understood."""
    checks = {name: load_check(name) for name in selected_ids(facts.policy, only)}
    # Finding no project must stop the run, even if the chosen checks would not have looked.
    _ = facts.target, facts.head
    results = said_once([_result(name, check, facts) for name, check in checks.items()])
    # A run of a few checks that never looked at launches has no need to resolve them.
    has_launches = not facts.audit and (only is None or facts.knows(launch_changes))
    notices, changes = _about_launches(facts) if has_launches else ((), ())
    said = [finding.message for result in results for finding in result.findings]
    notices = tuple(one for one in notices if not any(sentence(one).endswith(m[1:]) for m in said))
    return Verdict(
        base=facts.target_tree.commit,
        head=facts.head_tree.commit,
        results=results,
        notices=notices,
        not_covered=facts.policy.not_covered,
        signer=facts.signoff.signer if facts.signoff else None,
        changes=changes,
    )


def _about_launches(facts: Facts) -> tuple[tuple[str, ...], tuple[ConfigChange, ...]]:
    try:
        return (), launch_changes(facts)
    except InputError:
        raise
    except Exception as error:
        return (f"The changed launches could not be listed: {_failure(error, facts).message}",), ()


def _result(name: str, check: Check, facts: Facts) -> Result:
    settings = facts.policy.checks[name]
    passed = Result(
        name, settings.number, check.TITLE, Status.PASS, check.PASSED, (), settings.advisory
    )
    if settings.starts and facts.as_of < settings.starts:
        return replace(passed, status=Status.NA, summary=f"This rule starts on {settings.starts}.")

    def judge(facts: Facts) -> Iterable[Finding]:
        if not check.applies(facts):
            return [Finding(Status.NA, check.NOT_APPLICABLE)]
        return (_excepted(finding, name, facts) for finding in check.judge(facts))

    result = result_of(passed, judge, facts)
    if not (settings.advisory and result.findings):
        return result
    return concluded(result, (_advised(each, settings) for each in result.findings), check.PASSED)


def result_of(passed: Result, judge: Callable[[Facts], Iterable[Finding]], facts: Facts) -> Result:
    """`passed`, unless `judge` has something to say or cannot finish."""
    found: list[Finding] = []
    try:
        # One by one, so that what was found before a failure is kept.
        for finding in judge(facts):
            found.append(finding)
    except Skipped as skipped:
        if not found:
            return replace(passed, status=Status.SKIPPED, summary=sentence(str(skipped)))
        found.append(Finding(Status.SKIPPED, str(skipped)))
    except InputError:
        raise
    except Exception as error:
        found.append(_failure(error, facts))
    if found and all(finding.status is Status.NA for finding in found):
        return replace(passed, status=Status.NA, summary=found[0].message)
    return concluded(passed, _merged(found), passed.summary)


def _failure(error: Exception, facts: Facts) -> Finding:
    if isinstance(error, BrokenFile) and error.where and error.where.path in facts.changed:
        return Finding(Status.FAIL, error.reason, "Mend the file.", error.where, owner=CONSISTENCY)
    if isinstance(error, ServiceError):
        fix = TRY_AGAIN
        return Finding(Status.UNVERIFIED, error.reason, fix, error.where, outage=True)
    if isinstance(error, Unreadable):
        return Finding(Status.UNVERIFIED, error.reason, where=error.where)
    if os.environ.get("REVIEWBOT_DEBUG"):
        raise error
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__}: {shortened(str(error))}"
    return Finding(
        Status.UNVERIFIED,
        f"The check crashed in {Path(frame.filename).name}:{frame.lineno} with `{cause}`.",
        "This is a bug in reviewbot. Report it; `REVIEWBOT_DEBUG=1` shows the traceback.",
    )


def _excepted(finding: Finding, name: str, facts: Facts) -> Finding:
    if not (finding.exceptable and finding.status is Status.FAIL and facts.signoff):
        return finding
    from reviewbot.facts.signoff import signoff

    reason = signoff(facts).exception(name)
    if not reason:
        return finding
    return replace(
        finding,
        status=Status.WARN,
        message=f"{sentence(finding.message)} The sign-off claims an exception: "
        f"“{shortened(reason, 400)}”",
        fix=ask_maintainer(name),
        needs_maintainer=True,
    )


def _merged(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One finding for each cause, with all of its points."""
    causes: dict[Finding, dict[Point, None]] = {}
    firsts: dict[object, Location | None] = {}
    for finding in findings:
        if finding.owner:
            # Several rows may name one missing file, and the first stands for the rest.
            finding = replace(finding, where=firsts.setdefault(finding.subject, finding.where))
        causes.setdefault(replace(finding, points=()), {}).update(dict.fromkeys(finding.points))
    for cause, points in causes.items():
        message, fix = sentence(spelled(cause.message)), sentence(spelled(cause.fix))
        table = tuple(tuple(map(spelled, row)) for row in cause.table)
        yield replace(cause, message=message, fix=fix, table=table, points=tuple(points))


def _advised(finding: Finding, settings: CheckPolicy) -> Finding:
    return replace(
        finding,
        status=Status.WARN if finding.status is Status.FAIL else finding.status,
        needs_maintainer=finding.needs_maintainer and settings.awaits_maintainer,
    )
