"""Findings about a server's settings, worded alike in every check."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from reviewbot.engine.finding import Finding, Status
from reviewbot.launch.flags.limits import Breach
from reviewbot.launch.flags.model import Doubt, Setting
from reviewbot.location import Location
from reviewbot.policy.flags import Limit

_WRITE_OUT = "Write it out, so that it can be read without running anything."


def hold(message: str, fix: str, where: Location) -> Finding:
    """A warning that waits for a maintainer, unless the config already had it."""
    return Finding(Status.WARN, message, fix, where, needs_maintainer=True, only_if_new=True)


def limit_finding(limit: Limit, message: str, fix: str, where: Location) -> Finding:
    if limit.severity == "hold":
        return hold(message, fix, where)
    return Finding(Status(limit.severity), message, fix, where)


def breach_findings(breaches: Iterable[Breach], rule: str) -> Iterator[Finding]:
    """A finding for each broken limit, ending in the sentence `rule`."""
    for setting, limit in breaches:
        if limit.severity == "pass":
            continue
        if setting.known:
            message = f"{_subject(setting)} {limit.effect}. {rule}"
            yield limit_finding(limit, message, _fix(setting, limit), setting.where)
        else:
            message = f"`{setting.spelling}` has an unknown value, perhaps one that {limit.effect}."
            found = limit_finding(limit, message, _WRITE_OUT, setting.where)
            yield replace(found, status=Status.UNVERIFIED) if limit.severity == "fail" else found


def doubt_findings(doubts: Iterable[Doubt]) -> Iterator[Finding]:
    for doubt in doubts:
        message = f"The server's command is not fully known: {doubt.reason}."
        yield Finding(Status.UNVERIFIED, message, _WRITE_OUT, doubt.where)


def _subject(setting: Setting) -> str:
    if setting.kind == "image":
        return f"The image's default `{setting}`, which the launch does not undo,"
    return f"`{setting}`"


def _fix(setting: Setting, limit: Limit) -> str:
    if limit.fix:
        return limit.fix
    plain = [value for value in limit.allowed if not set(value) & set("*?")]
    return f"Remove `{setting.spelling}`" + (f", or use `{plain[0]}`." if plain else ".")
