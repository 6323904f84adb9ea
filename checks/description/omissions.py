"""Where a changelog entry is silent on a change of precision, or tells of one that was undone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from reviewbot.benchmarks.point import Point
from reviewbot.facts.core import Facts
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Resolution
from reviewbot.launch.speculation import speculation_of
from reviewbot.paths import last_part
from reviewbot.policy.section import Section
from reviewbot.unknown import is_known

_FORMAT = re.compile(r"(?:fp|bf|int)\d+")
_SETS = re.compile(
    r"\b(?:Set|Change) (?:(?:prefill|decode) )?`(--[\w-]++)` (?:from `[^`]*+` )?to `(\w[\w.]*+)`"
)
_UNSET = ("", "auto", "none", "null", "false", "0")


class DescriptionRules(Section):
    """What a changelog entry has to tell."""

    KEY = "description"
    # Patterns of the settings that decide a precision.
    precision_settings: tuple[str, ...] = ()


class Change(NamedTuple):
    name: str
    # Empty where it is left to the engine's default.
    before: str
    after: str


def changes_between(facts: Facts, base: Resolution, head: Resolution) -> Iterator[Change]:
    if not (base.launches and head.launches):
        return
    old, new = _told_values(facts, base), _told_values(facts, head)
    # A role that comes or goes is a change of topology, not of precision.
    roles = {"", *({one.role for one in base.launches} & {one.role for one in head.launches})}
    for role, name in dict.fromkeys([*new, *old]):
        before, after = old.get((role, name), ""), new.get((role, name), "")
        if role in roles and before != after and is_known(before + after):
            yield Change(name, before, after)


def outdated_statements(facts: Facts, text: str, points: Iterable[Point]) -> Iterator[str]:
    """Those in the words of `reviewbot changelog` whose setting no point has any more."""
    resolutions = [facts.head.resolve(point) for point in points] if _SETS.search(text) else []
    if not resolutions or any(one.gaps or not one.launches for one in resolutions):
        return
    servers = [server for one in resolutions for server in servers_of(one, facts.policy.flags)]
    for found in _SETS.finditer(text):
        if not any(_may_have(facts, server, found[1], found[2]) for server in servers):
            yield found[0]


def _may_have(facts: Facts, server: Server, flag: str, value: str) -> bool:
    """It has, if giving the flag once more changes nothing."""
    launch, flags = server.launch, facts.policy.flags
    again = settings_of(replace(launch, argv=(*launch.argv, flag, value)), flags)
    given = settings_of(launch, flags)
    return bool(given.doubts) or all(
        name in given and (given[name].value == one.value or not given[name].known)
        for name, one in again.items()
    )


def is_told(change: Change, point: Point, text: str) -> bool:
    """Whether `text` has the setting's name, its new value, or its subject with the old one."""
    said = _plain(text.replace(point.config, ""))
    name, before, after = (_plain(last_part(one)) for one in change)
    subject = set(name.split()) & set(said.split()) - {"sglang", "vllm", "rocm", "config"}
    new, old = (_FORMAT.findall(one) or one.split()[:1] for one in (after, before))
    # The model's own format is in most entries, whatever they are about.
    telling = [one for one in _FORMAT.findall(after) if one not in point.precision.lower()]
    if name in said or (len(after) > 2 and after in said and not _FORMAT.fullmatch(after)):
        return True
    if change.name in ("checkpoint", "draft checkpoint", "speculative method"):
        return bool(re.search(r"checkpoint|weights|draft model|drafter|spec(?:ulat| dec)", said))
    is_about_precision = re.search(r"dtype|precision|quantiz|精度|量化", said)
    has_value = any(one in said for one in (*new, *old))
    return any(one in said for one in telling) or bool(
        subject and (has_value or is_about_precision)
    )


def _told_values(facts: Facts, resolution: Resolution) -> dict[tuple[str, str], str]:
    """By role and name. What belongs to the point as a whole has no role."""
    point, drafts = resolution.point, speculation_of(resolution, facts.policy)
    values = {("", "checkpoint"): point.model, ("", "precision"): point.precision}
    if drafts:
        values["", "speculative method"] = drafts.method
        values["", "draft checkpoint"] = drafts.draft or ""
    patterns = facts.policy.of(DescriptionRules).precision_settings
    for server in servers_of(resolution, facts.policy.flags):
        for setting in server.settings.matching(patterns):
            if setting.kind != "image" and setting.value.lower() not in _UNSET:
                values.setdefault((server.launch.role, setting.name), setting.value)
    return values


def _plain(text: str) -> str:
    """Lower-case words, with one spelling for each number format."""
    text = text.lower().replace("bfloat", "bf").replace("float", "fp")
    return " ".join(re.findall(r"[a-z0-9]+|[^\W\x00-\x7f]+", text))
