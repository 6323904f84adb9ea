"""Findings about a server's settings, worded alike in every check."""

from collections.abc import Iterable, Iterator

from reviewbot.engine.finding import Finding, graded, unverified
from reviewbot.launch.flags.limits import Breach
from reviewbot.launch.flags.model import Doubt, Setting
from reviewbot.policy.limits import Limit

_WRITE_OUT = "Write it out, so that it can be read without running anything."


def breach_findings(breaches: Iterable[Breach], code: str, rule: str) -> Iterator[Finding]:
    """A finding for each broken limit, ending in the sentence `rule`."""
    return (breach_finding(*each, code, rule) for each in breaches if each[1].severity != "pass")


def breach_finding(setting: Setting, limit: Limit, code: str, rule: str = "") -> Finding:
    if not setting.known:
        severity = "unverified" if limit.severity == "fail" else limit.severity
        return unknown_value(setting, f", perhaps one that {limit.effect}", severity)
    message, fix = f"{described(setting)} {limit.effect}. {rule}".strip(), _fix(setting, limit)
    return graded(limit.severity, code, setting.canonical, message, fix, setting.where)


def unknown_value(setting: Setting, risk: str = "", severity: str = "unverified") -> Finding:
    message = f"`{setting.spelling}` has an unknown value{risk}."
    return graded(severity, "unknown-value", setting.name, message, _WRITE_OUT, setting.where)


def doubt_findings(doubts: Iterable[Doubt]) -> Iterator[Finding]:
    for doubt in doubts:
        message = f"The server's command is not fully known: {doubt.reason}."
        yield unverified("unknown-words", doubt.reason, message, _WRITE_OUT, doubt.where)


def described(setting: Setting) -> str:
    """As the subject of a sentence."""
    if setting.kind == "image":
        return f"The image's default `{setting}`, which the launch does not undo,"
    return f"`{setting}`"


def _fix(setting: Setting, limit: Limit) -> str:
    if limit.fix:
        return limit.fix
    plain = [value for value in limit.allowed if not set(value) & set("*?")]
    return f"Remove `{setting.spelling}`" + (f", or use `{plain[0]}`." if plain else ".")
