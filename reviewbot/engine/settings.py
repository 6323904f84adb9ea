"""Findings about a server's settings, worded alike in every check."""

from collections.abc import Iterable, Iterator, Mapping

from reviewbot.engine.finding import Finding, Status
from reviewbot.launch.flags.limits import breaches
from reviewbot.launch.flags.model import Doubt, Setting, Settings
from reviewbot.policy.flags import Limit

_WRITE_OUT = "Write it out, so that it can be read without running anything."


def judge_limits(
    settings: Settings, limits: Mapping[str, Limit], rule: str = ""
) -> Iterator[Finding]:
    """A finding for each broken limit, ending in the sentence `rule`, and for what may hide one."""
    for setting, limit in breaches(settings, limits):
        yield setting_finding(setting, limit, rule)
    yield from doubt_findings(settings.doubts_about(*limits))


def setting_finding(setting: Setting, limit: Limit, rule: str = "", fix: str = "") -> Finding:
    if not setting.known:
        message = (
            f"The value of `{setting.spelling}` is unknown, and it may be one that {limit.effect}."
        )
        return Finding(Status.UNVERIFIED, message, _WRITE_OUT, setting.where)
    subject = f"`{setting}`"
    if setting.kind == "image":
        subject = f"The image sets {subject} unless the launch overrides it, which"
        fix = f"Set `{setting.name}=NONE` in every role."
    plain = [value for value in limit.allowed if "*" not in value]
    fix = fix or f"Remove `{setting.spelling}`" + (f", or use `{plain[0]}`." if plain else ".")
    message = f"{subject} {limit.effect}. {rule}".rstrip()
    return Finding(Status(limit.severity), message, fix, setting.where)


def doubt_findings(doubts: Iterable[Doubt]) -> Iterator[Finding]:
    for doubt in doubts:
        message = f"The server's command is not fully known: {doubt.reason}."
        yield Finding(Status.UNVERIFIED, message, _WRITE_OUT, doubt.where)
