"""Every way in which a finding counts for less than its check said."""

from dataclasses import replace

from reviewbot.engine.finding import COVERAGE, Finding, Status, ask_maintainer
from reviewbot.facts.core import Facts
from reviewbot.policy.model import CheckPolicy
from reviewbot.text import sentence, shortened


def softened(finding: Finding, check: str, settings: CheckPolicy, facts: Facts) -> Finding:
    """For being inherited, for an exception that the sign-off claims, or as mere advice."""
    if finding.inherited and finding.status.is_problem:
        fix = finding.fix.removeprefix(ask_maintainer(COVERAGE)).strip()
        return _warning(finding, finding.message, fix)
    if reason := _exception(finding, check, facts):
        claim = f"The sign-off says: “{shortened(reason, 400)}”"
        message = f"{sentence(finding.message)} {claim}"
        finding = _warning(finding, message, ask_maintainer(check), is_held=True)
    if not settings.advisory:
        return finding
    is_held = finding.needs_maintainer and settings.awaits_maintainer
    if finding.status is Status.FAIL:
        return _warning(finding, finding.message, finding.fix, is_held)
    return replace(finding, needs_maintainer=is_held)


def accepted(finding: Finding) -> Finding:
    """As a maintainer's acceptance leaves it."""
    return _warning(finding, finding.message, "") if finding.status.is_problem else finding


def deferred(status: Status) -> Status:
    """The status of a check whose finding stands under another one."""
    return Status.UNVERIFIED if status is Status.FAIL else status


def _warning(finding: Finding, message: str, fix: str, is_held: bool = False) -> Finding:
    worded = replace(finding, message=message, fix=fix)
    return replace(worded, status=Status.WARN, needs_maintainer=is_held, outage=False)


def _exception(finding: Finding, check: str, facts: Facts) -> str | None:
    if not (finding.exceptable and finding.status is Status.FAIL and facts.signoff):
        return None
    # The parser is slow to import, and most runs have no sign-off.
    from reviewbot.facts.checklist import exception_claimed

    return exception_claimed(facts, check, finding.message)
