"""Findings about what a video point must be, so that its results can be compared."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from reviewbot.benchmarks.clusters import node_of
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.engine.finding import Finding, Status, ask_maintainer, fail, unverified
from reviewbot.engine.rules import broken_rules
from reviewbot.engine.servers import server_findings
from reviewbot.engine.settings import breach_findings
from reviewbot.facts.core import Facts
from reviewbot.launch.flags.effective import servers_of
from reviewbot.launch.flags.limits import breaches
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.model import Resolution
from reviewbot.location import Location

from .settings import Agreements

# Enroot writes a colon where Docker writes `@`.
_DIGEST = re.compile(r"[@:]sha256:[0-9a-f]{64}$")


def video_findings(resolution: Resolution, facts: Facts) -> Iterator[Finding]:
    point, project = resolution.point, facts.head.project
    rules = facts.policy.of(Agreements).video
    if not _DIGEST.search(point.image):
        message = f"The video image `{point.image}` is not pinned by a SHA-256 digest."
        fix = "Append `@sha256:<digest>`."
        yield fail("video-image", point.image, message, fix, point.entry.at("image"))
    if where := _second_node(resolution, project):
        message = "A video deployment must fit on one node."
        yield fail("video-nodes", "", message, "Use no more than one node and its GPUs.", where)
    if point.concurrencies != (rules.concurrency,):
        message = f"A video deployment is measured at concurrency {rules.concurrency} only."
        fix = f"Use `conc-list: [{rules.concurrency}]`."
        yield fail("video-concurrency", "", message, fix, point.where)
    yield from server_findings(facts, partial(broken_rules, rules.required_settings), resolution)
    for server in servers_of(resolution, project.policy.flags):
        for setting in server.settings.matching(rules.gpu_settings):
            yield from _gpu_count(setting, point)
        broken = breaches(server.settings, rules.limits)
        yield from map(
            _held, breach_findings(broken, "limit", "The draft video standard forbids that.")
        )


def _second_node(resolution: Resolution, project: Project) -> Location | None:
    point = resolution.point
    if point.multinode:
        return point.entry.at("multinode")
    node = node_of(project, point.runner)
    gpus, most = point.fields.get("gpus"), node.get("gpus-per-node") if node else None
    if isinstance(gpus, int) and isinstance(most, int) and gpus > most:
        return point.where
    services = (resolution.recipe or {}).get("services")
    for service in services if isinstance(services, list) else ():
        nodes = service.get("nodes") if isinstance(service, dict) else None
        if isinstance(nodes, int) and nodes > 1:
            return Location(resolution.source)
    return point.where if point.fields.get("num-nodes", 1) != 1 else None


def _gpu_count(setting: Setting, point: Point) -> Iterator[Finding]:
    gpus, fix = point.fields.get("gpus"), "Write `{gpus_per_node}`, which is the row's `gpus`."
    if not setting.known:
        message = f"`{setting}` is unknown."
        yield unverified("unknown-value", setting.name, message, fix, setting.where)
    elif setting.number != gpus:
        message = f"`{setting}` is not the row's `gpus`, under which the results are published."
        yield fail("row-mismatch", setting.canonical, message, fix, setting.where)


def _held(finding: Finding) -> Finding:
    """The standard is a draft, so a person decides whether it binds."""
    if finding.status is not Status.WARN:
        return finding
    fix = ask_maintainer("consistency", finding.fix.rstrip("."))
    return replace(finding, fix=fix, needs_maintainer=True, only_if_new=True)
