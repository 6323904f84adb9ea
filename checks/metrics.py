"""Rule 17: Dynamo TensorRT-LLM servers collect and publish iteration and KV-cache metrics."""

import re
from collections.abc import Iterator
from functools import partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, fail, graded, warn
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.settings import doubt_findings
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.model import Resolution
from reviewbot.location import Location
from reviewbot.policy.section import Section
from reviewbot.yamlfile import YamlMap

TITLE = "Metrics"
NOT_APPLICABLE = "No Dynamo TensorRT-LLM config is affected."
PASSED = "Every server collects and publishes iteration and KV-cache metrics."
CODES = {
    "not-collected": "A collector is off.",
    "not-published": "Publishing is off or absent.",
    "left-to-default": "srt-slurm decides whether metrics are published.",
    "needs-recent-dynamo": "The switch may be too new for the Dynamo build.",
}

_RELEASE = re.compile(r"ai[-_]dynamo(?:\[[\w,]*\])?==(\d{1,4})\.(\d{1,4})")
_FIX = (
    "Under the recipe's `engine`, set `publish_events_and_metrics: true`. "
    "On a recent Dynamo release, `publish_metrics: true` will do."
)


class MetricsPolicy(Section):
    """Which servers must publish iteration and KV-cache metrics, and how they do."""

    KEY = "metrics"
    frameworks: tuple[str, ...]
    # Settings that publish on every Dynamo build, and those that need a recent one.
    publishers: tuple[str, ...]
    recent_publishers: tuple[str, ...]
    recent_since: tuple[int, ...]
    # Settings that must not be switched off.
    collectors: tuple[str, ...]
    # Dotted keys of a recipe that switch publishing on for every role, or off when false.
    recipe_switches: tuple[str, ...]
    recipe_keys: tuple[str, ...]


def applies(facts: Facts) -> bool:
    return any(_is_covered(facts, item.point) for item in affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    return judge_launches(facts, partial(_launch, facts), only=partial(_is_covered, facts))


def _is_covered(facts: Facts, point: Point) -> bool:
    return point.framework in facts.policy.of(MetricsPolicy).frameworks


def _launch(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    policy = facts.policy.of(MetricsPolicy)
    for server in servers_of(resolution, facts.policy.flags):
        yield from doubt_findings(server.settings.doubts_about(*policy.collectors))
        for setting in server.settings.matching(policy.collectors):
            if not setting.on:
                message = f"`{setting.spelling.lstrip('-')}` is off, so no metrics are collected."
                fix = "Set it to true in every role."
                yield fail("not-collected", setting.name, message, fix, setting.where)
        yield from _publishing(server, resolution, policy)


def _publishing(server: Server, resolution: Resolution, policy: MetricsPolicy) -> Iterator[Finding]:
    settings = server.settings
    if any(one.on and one.known for one in settings.matching(policy.publishers)):
        return
    if recent := [one for one in settings.matching(policy.recent_publishers) if one.on]:
        yield from _needs_recent_build(recent[0], resolution, policy)
        return
    off = [one.where for one in settings.matching((*policy.publishers, *policy.recent_publishers))]
    keys = (key.replace("{role}", server.launch.role) for key in policy.recipe_keys)
    off += [where for value, where in map(partial(_lookup, resolution), keys) if value is False]
    if not off and any(_lookup(resolution, key)[0] is True for key in policy.recipe_switches):
        return
    if not off and _is_recent(resolution, policy) and _lookup(resolution, "roles")[0]:
        message = "The recipe leaves publishing metrics to srt-slurm's default, which is not read."
        yield warn("left-to-default", "", message, _FIX, server.launch.where)
    else:
        message = f"Publishing metrics is {'switched off' if off else 'not switched on'}."
        where = off[0] if off else server.launch.where
        yield fail("not-published", "off" if off else "absent", message, _FIX, where)


def _needs_recent_build(
    setting: Setting, resolution: Resolution, policy: MetricsPolicy
) -> Iterator[Finding]:
    is_recent = _is_recent(resolution, policy)
    if is_recent and setting.known:
        return
    since = ".".join(map(str, policy.recent_since))
    installed = (
        "the installed version is not known" if is_recent is None else "an older one is installed"
    )
    message = f"`{setting.spelling}` is only known to work from Dynamo {since}, and {installed}."
    # An old build refuses the flag, so a sweep that ran proves it; it would ignore the variable.
    if setting.kind == "flag" and is_recent is None:
        fix = "Record the version in the sign-off."
        yield warn("needs-recent-dynamo", setting.name, message, fix, setting.where)
    else:
        status = Status.FAIL if is_recent is False else Status.UNVERIFIED
        yield graded(status, "needs-recent-dynamo", setting.name, message, _FIX, setting.where)


def _is_recent(resolution: Resolution, policy: MetricsPolicy) -> bool | None:
    """Judged by the last release installed. An image's tag says nothing about the wheel in it."""
    installs = [e.target for e in resolution.effects if e.kind == "install" and e.place == "server"]
    dynamo = [target for target in installs if re.match(r"ai[-_]dynamo(?![-_])", target)]
    release = _RELEASE.match(dynamo[-1]) if dynamo else None
    return tuple(map(int, release.groups())) >= policy.recent_since if release else None


def _lookup(resolution: Resolution, dotted: str) -> tuple[object, Location]:
    value: object = resolution.recipe
    where = resolution.point.where
    for key in dotted.split("."):
        if not isinstance(value, YamlMap):
            return None, where
        where, value = value.at(key), value.get(key)
    return value, where
