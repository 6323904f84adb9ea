"""The text that `reviewbot waiver` starts for a change."""

from reviewbot.escape import printable
from reviewbot.facts.core import Facts
from reviewbot.facts.stack.model import Impact
from reviewbot.signoff.waiver import started_waiver
from reviewbot.unknown import spelled

from .patchers import Patcher, is_misnamed, patchers, waiver_path


def new_waiver(facts: Facts) -> str | None:
    """None if no patch needs one."""
    found = _uncovered(facts)
    configs = sorted({f"`{point.config}`" for patcher in found for point in patcher.points})
    patches = [
        printable(spelled(f"`{patcher.path}` {each.action} (line {each.where.line})."))
        for patcher in found
        for each in patcher.actions
    ]
    return started_waiver(facts.number, configs, patches) if found else None


def _uncovered(facts: Facts) -> list[Patcher]:
    """The patches that no other pull request's waiver is for."""
    return [
        patcher
        for patcher in patchers(facts)
        if patcher.impact > Impact.NOTABLE
        and not patcher.inherited
        and (
            patcher.waiver is None
            or patcher.waiver.path == waiver_path(facts)
            or patcher.waiver.missing
            or is_misnamed(patcher.waiver, facts)
        )
    ]
