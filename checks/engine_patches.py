"""Rule 10: the image runs as shipped, unless a waiver covers the patch."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.engine.finding import Finding, Status, ask_maintainer
from reviewbot.engine.launches import judge_launches
from reviewbot.facts.core import Facts
from reviewbot.facts.harness import harness_changes
from reviewbot.facts.patches import (
    Patcher,
    is_linked,
    is_misnamed,
    patchers,
    unneeded_waivers,
    waiver_path,
)
from reviewbot.facts.scope import affected
from reviewbot.launch.patches.model import Alteration, Gravity
from reviewbot.location import Location
from reviewbot.signoff.waiver import Waiver
from reviewbot.text import listed

TITLE = "Engine patches"
NOT_APPLICABLE = "No launch changes."
PASSED = "Every image runs as shipped."

_MOST_NAMED = 4
_MOST_ROWS = 40
_ACCEPT = ask_maintainer("engine-patches")
_GRADES = {
    Gravity.PATCH: (Status.FAIL, "patches the serving stack", "Run the image as shipped"),
    Gravity.UNREADABLE: (
        Status.UNVERIFIED,
        "may patch the serving stack in a way that cannot be read",
        "Keep that code in the repository with its paths written out",
    ),
    Gravity.HELD: (
        Status.WARN,
        "changes what runs, which needs a maintainer",
        "Leave the image and the harness as they are",
    ),
    Gravity.NOTABLE: (Status.WARN, "adds to the image", "Prefer an image that ships with it"),
}


def applies(facts: Facts) -> bool:
    return bool(affected(facts) or harness_changes(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    for patcher in patchers(facts):
        yield from _judged(patcher, facts)
    yield from judge_launches(facts, lambda _: (), needs={"effects"})
    for path in harness_changes(facts):
        message = f"`{path}` is part of the harness, and what its change does cannot be read."
        yield Finding(Status.WARN, message, _ACCEPT, Location(path), needs_maintainer=True)
    for path in unneeded_waivers(facts) if facts.audit else ():
        yield Finding(
            Status.WARN, f"No point needs `{path}` any more.", "Delete it.", Location(path)
        )


def _judged(patcher: Patcher, facts: Facts) -> Iterator[Finding]:
    found, waiver = _described(patcher), patcher.waiver
    if patcher.inherited:
        message = f"Already so before this pull request: {found.message}"
        yield replace(found, status=Status.WARN, message=message)
    elif patcher.gravity is Gravity.NOTABLE:
        yield found
    elif patcher.gravity is Gravity.HELD and (waiver is None or _flaw(waiver, facts)):
        fix = f"{found.fix}." if facts.audit else ask_maintainer("engine-patches", found.fix)
        yield replace(found, fix=fix, needs_maintainer=not facts.audit)
    elif waiver is None:
        fix = f"{found.fix}, or start `{waiver_path(facts)}` with `reviewbot waiver`."
        yield replace(found, message=f"{found.message} No waiver names this file.", fix=fix)
    elif flaw := _flaw(waiver, facts):
        yield replace(found, message=f"{found.message} `{waiver.path}` {flaw[0]}.", fix=flaw[1])
    else:
        message = f"{found.message} `{waiver.path}` waives this."
        fix, is_open = ("", False) if facts.audit else (_ACCEPT, True)
        yield replace(found, status=Status.WARN, message=message, fix=fix, needs_maintainer=is_open)
        if not facts.signoff and not facts.audit:
            yield Finding(Status.SKIPPED, f"The sign-off will have to link `{waiver.path}`.")


def _described(patcher: Patcher) -> Finding:
    status, verdict, fix = _GRADES[patcher.gravity]
    first, *_ = found = patcher.alterations
    name = patcher.path.rpartition("/")[2]
    callers = [place for place in first.via if place.path != patcher.path]
    called = f", reached from `{callers[-1].path.rpartition('/')[2]}`," if callers else ""
    message = f"`{name}`{called} {verdict}: it {listed((f.action for f in found), _MOST_NAMED)}."
    table = _by_line(found) if len(found) > _MOST_NAMED else ()
    return Finding(status, message, fix, first.where, patcher.points, table=table)


def _by_line(found: tuple[Alteration, ...]) -> tuple[tuple[str, ...], ...]:
    """A line in a loop or a function makes many changes, of which the first stands for the rest."""
    lines: dict[int, list[str]] = {}
    for each in sorted(found, key=lambda each: each.where):
        lines.setdefault(each.where.line, []).append(each.action)
    rows = [(str(line), listed(actions, most=2)) for line, actions in lines.items()]
    return (("Line", "Change"), *rows[:_MOST_ROWS])


def _flaw(waiver: Waiver, facts: Facts) -> tuple[str, str] | None:
    """Why the waiver does not count, and the remedy."""
    if is_misnamed(waiver, facts):
        return "is not named after this pull request", f"Rename it to `{waiver_path(facts)}`."
    if waiver.missing:
        return f"lacks {listed(waiver.missing)}", "Finish the waiver."
    if facts.signoff and not is_linked(waiver, facts):
        return "is not linked in the sign-off", f"Link `{waiver.path}` in the details."
    return None
