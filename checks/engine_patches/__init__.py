"""Rule 10: the image runs as shipped, unless a waiver covers the patch."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.engine.finding import Actor, Finding, Status, ask_maintainer, graded, warn
from reviewbot.engine.launches import judge_launches
from reviewbot.escape import code, link
from reviewbot.facts.core import Facts
from reviewbot.facts.harness import harness_changes
from reviewbot.facts.scope import affected
from reviewbot.facts.stack.model import Alteration, Impact
from reviewbot.location import Location
from reviewbot.paths import last_part
from reviewbot.signoff.passages import MAX_QUOTED_CHARACTERS
from reviewbot.signoff.waiver import LINK, Waiver
from reviewbot.text import listed, shortened

from .patchers import (
    Patcher,
    is_linked,
    is_misnamed,
    needed_waivers,
    patchers,
    unneeded_waivers,
    waiver_path,
)

TITLE = "Engine patches"
NOT_APPLICABLE = "No launch changes."
PASSED = "Every image runs as shipped."
CODES = {
    "edits-source": "A file of the engine or its libraries is changed.",
    "replaces-package": "One of their packages is installed, built or removed.",
    "shadows-stack": "A mount, path or option puts other code in their place.",
    "unread-code": "Code that cannot be read may patch the engine.",
    "changes-what-runs": "An engine's release is installed, or the harness edited at launch.",
    "adds-to-image": "Something allowed is added to the image.",
    "waived": "A waiver covers the patch.",
    "faulty-waiver": "The waiver does not count.",
    "unneeded-waiver": "No point needs the waiver.",
    "harness-change": "The pull request changes the harness.",
}

_MOST_NAMED = 4
_MOST_ROWS = 40
_ACCEPT = ask_maintainer("engine-patches")
_GRADES = {
    Impact.PATCH: (Status.FAIL, "patches the serving stack", "Remove this change"),
    Impact.UNREADABLE: (
        Status.UNVERIFIED,
        "may patch the serving stack in a way that cannot be read",
        "Keep that code in the repository with its paths written out",
    ),
    Impact.HELD: (
        Status.WARN,
        "changes what runs, which needs a maintainer",
        "Leave the image and the harness as they are",
    ),
    Impact.NOTABLE: (Status.WARN, "adds to the image", "Prefer an image that ships with it"),
}
_LESSER_CODES = {
    Impact.UNREADABLE: "unread-code",
    Impact.HELD: "changes-what-runs",
    Impact.NOTABLE: "adds-to-image",
}


def applies(facts: Facts) -> bool:
    return bool(affected(facts) or harness_changes(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    for patcher in patchers(facts):
        yield from _judged(patcher, facts)
    yield from judge_launches(facts, lambda _: (), needs={"effects"})
    for path in harness_changes(facts):
        message = f"`{path}` is part of the harness, and what its change does cannot be read."
        yield warn("harness-change", "", message, _ACCEPT, Location(path), needs_maintainer=True)
    for path in unneeded_waivers(facts) if facts.audit else ():
        message = f"No point needs `{path}` any more."
        yield warn("unneeded-waiver", "", message, "Delete it.", Location(path))


def details(facts: Facts) -> Iterator[str]:
    blob_url = facts.github.pull.blob_url if facts.github else ""
    for path in needed_waivers(facts):
        yield f"Waiver: {link(code(path), f'{blob_url}/{path}')}"


def _judged(patcher: Patcher, facts: Facts) -> Iterator[Finding]:
    status, verdict, fix = _GRADES[patcher.impact]
    found, waiver = patcher.actions, patcher.waiver
    code, message, is_held = _code(patcher), _message(patcher.path, found, verdict), False
    flaw = waiver and _flaw(waiver, facts)
    if patcher.inherited or patcher.impact is Impact.NOTABLE:
        pass
    elif patcher.impact is Impact.HELD and (waiver is None or flaw):
        is_held = not facts.audit
        fix = ask_maintainer("engine-patches", fix) if is_held else fix
    elif waiver is None:
        message += " No waiver names this file."
        number = f" --pr {facts.number}" if facts.number else ""
        fix += f", or start `{waiver_path(facts)}` with `reviewbot waiver{number}`."
    elif flaw:
        code, message, fix = "faulty-waiver", f"{message} `{waiver.path}` {flaw[0]}.", flaw[1]
    else:
        code, message = "waived", f"{message} `{waiver.path}` waives this.{_doubt(waiver)}"
        status, is_held, fix = Status.WARN, not facts.audit, "" if facts.audit else _ACCEPT
    edits = "\n".join(sorted({one.edit for one in patcher.alterations}))
    table = _by_line(found) if len(found) > _MOST_NAMED else ()
    finding = graded(status, code, edits, message, fix, found[0].where, patcher.points, table=table)
    if waiver and code == "faulty-waiver" and not (waiver.missing or is_misnamed(waiver, facts)):
        finding = replace(finding, actor=Actor.SIGNER)
    yield replace(finding, needs_maintainer=is_held, inherited=patcher.inherited)
    if waiver and code == "waived" and not facts.signoff and not facts.audit:
        yield Finding(Status.SKIPPED, f"The sign-off will have to link `{waiver.path}`.")
    if waiver and code == "waived" and not last_part(waiver.path)[0].isdigit():
        yield Finding(Status.SKIPPED, f"Rename `{waiver.path}` once the pull request has a number.")


def _doubt(waiver: Waiver) -> str:
    if not waiver.untold:
        return ""
    words = shortened(waiver.spare, MAX_QUOTED_CHARACTERS)
    return f" Whether it gives {listed(waiver.untold)} cannot be told. It says “{words}”."


def _code(patcher: Patcher) -> str:
    if patcher.impact is not Impact.PATCH:
        return _LESSER_CODES[patcher.impact]
    kinds = {one.effect.kind if one.effect else "mount" for one in patcher.alterations}
    if kinds <= {"install", "uninstall", "build"}:
        return "replaces-package"
    return "shadows-stack" if kinds <= {"mount", "inject"} else "edits-source"


def _message(path: str, found: tuple[Alteration, ...], verdict: str) -> str:
    callers = [place for place in found[0].via if place.path != path]
    called = f", reached from `{last_part(callers[-1].path)}`," if callers else ""
    actions = listed((one.action for one in found), _MOST_NAMED)
    return f"`{last_part(path)}`{called} {verdict}: it {actions}."


def _by_line(found: tuple[Alteration, ...]) -> tuple[tuple[str, ...], ...]:
    """A line in a loop or a function makes many changes, of which the first stands for the rest."""
    lines: dict[int, list[str]] = {}
    for each in sorted(found, key=lambda each: each.where):
        lines.setdefault(each.where.line, []).append(each.action)
    rows = [(str(line), listed(actions, most=2)) for line, actions in lines.items()]
    return (("Line", "Change"), *rows[:_MOST_ROWS])


def _flaw(waiver: Waiver, facts: Facts) -> tuple[str, str] | None:
    """Every reason why the waiver does not count, and the remedies."""
    flaws, path = {}, waiver.path
    if is_misnamed(waiver, facts):
        path = waiver_path(facts)
        flaws["is not named after this pull request"] = f"Rename it to `{path}`."
    if waiver.missing:
        fix = "Write a sentence for each under its heading, as `reviewbot waiver --print` has them."
        if LINK in waiver.missing:
            fix += " The link is an address, or `owner/repository#123`."
        flaws[f"lacks {listed(waiver.missing)}"] = fix
    if facts.signoff and not is_linked(replace(waiver, path=path), facts):
        flaws["is not linked in the sign-off"] = f"Link `{path}` in the details."
    return (", and ".join(flaws), " ".join(flaws.values())) if flaws else None
