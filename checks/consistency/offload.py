"""Whether a row publishes the host cache that its servers keep."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from reviewbot.engine.finding import Finding, fail, hold, warn
from reviewbot.engine.servers import PointServer, point_servers
from reviewbot.engine.settings import unknown_value
from reviewbot.facts.core import Facts
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.flags.values import items_of, json_pairs
from reviewbot.launch.model import Resolution
from reviewbot.location import Location
from reviewbot.patterns import fits

from .host_memory import memory_findings
from .settings import Agreements, HostCache

_CONNECTOR = "*.kv_connector"
_LISTS = ("*.connectors", "extra-kv-connectors", "kv-transfer-config")


class CacheUse(NamedTuple):
    cache: HostCache
    server: PointServer
    # None where the engine has it on by default.
    switch: Setting | None

    def __str__(self) -> str:
        return f"`{self.switch}`" if self.switch else f"`{self.server.launch.engine}` by default"


def offload_findings(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    caches, point = facts.policy.of(Agreements).host_caches.values(), resolution.point
    servers = [_unfolded(one) for one in point_servers(resolution, facts.policy.flags)]
    yield from _unknown_connectors(facts.policy.of(Agreements), servers)
    # Other rows have no such label.
    if not point.agentic:
        return
    found = [use for server in servers for cache in caches for use in _uses(cache, server)]
    uses = [use for use in found if not use.switch or use.switch.known]
    unknown = [unknown_value(use.switch) for use in found if use.switch and not use.switch.known]
    doubts = [doubt for server in servers for doubt in server.doubts_about("*kv-*")] or unknown
    if point.fields.get("kv-offloading", "none") == "none":
        yield from (_unpublished(use, resolution) for use in uses) if uses else doubts
        return
    for server in servers:
        own = [use.cache for use in uses if use.server is server]
        yield from memory_findings(facts, resolution, server, own)
    backend = str((point.fields.get("kv-offload-backend") or {}).get("name", ""))
    # `coverage` holds a backend that the policy does not know.
    is_known = any(fits(backend, cache.labels) for cache in caches)
    if servers and is_known and not any(fits(backend, use.cache.labels) for use in uses):
        yield from doubts or [_unseen(backend, uses, point.where)]


def _unknown_connectors(policy: Agreements, servers: list[PointServer]) -> Iterator[Finding]:
    caches = (cache.switches.get(_CONNECTOR, ()) for cache in policy.host_caches.values())
    known = [name.lower() for names in (policy.transfer_connectors, *caches) for name in names]
    for one in (one for server in servers for one in server.settings.matching([_CONNECTOR])):
        if one.known and one.on and not fits(one.value.lower(), known):
            message = f"The connector `{one.value}` is not known: it may offload, or fake a cache."
            fix = (
                "Have it listed in the policy's `consistency.transfer-connectors` or `host-caches`."
            )
            yield hold("other-offload", one.value, message, fix, one.where)


def _unseen(backend: str, uses: list[CacheUse], where: Location) -> Finding:
    """Only held, since an engine may have gained a switch that the policy lacks."""
    if uses:
        message = f"The row publishes offload to `{backend}`, but it comes from {uses[0]}."
        fix = f"Set `kv-offload-backend` to `{uses[0].cache.labels[0]}`, or launch `{backend}`."
        return hold("other-offload", backend, message, fix, where)
    message = f"The row publishes offload to `{backend}`, but no server is seen to turn it on."
    fix = (
        "Turn it on, publish `kv-offloading: none`, or have its switch listed in the policy's "
        "`consistency.host-caches`."
    )
    return hold("absent-offload", backend, message, fix, where)


def _unpublished(use: CacheUse, resolution: Resolution) -> Finding:
    message = f"The row publishes `kv-offloading: none`, but {use} offloads to host memory."
    fix = f"Publish `dram` with the backend `{use.cache.labels[0]}`, or switch the cache off."
    if "KV_OFFLOADING" in str((resolution.recipe or {}).get("benchmark")):
        fix += " The recipe's `KV_OFFLOADING` has to say the same as the row."
    if use.switch:
        return fail("unpublished-offload", use.switch.name, message, fix, use.switch.where)
    # A default may differ between versions.
    fix += f" `--{next(iter(use.cache.unless))}` does that." if use.cache.unless else ""
    return warn(
        "unpublished-offload", use.server.launch.engine, message, fix, use.server.launch.where
    )


def _uses(cache: HostCache, server: PointServer) -> Iterator[CacheUse]:
    given = [(one, values) for name, values in cache.switches.items() for one in server.named(name)]
    on = [
        one
        for one, values in given
        if one.on and (not one.known or fits(one.value.lower(), map(str.lower, values)))
    ]
    is_default = not given and server.launch.engine in cache.default_in
    if (on or is_default) and not server.has_any(cache.unless):
        yield CacheUse(cache, server, min(on, key=lambda one: not one.known, default=None))


def _unfolded(server: PointServer) -> PointServer:
    """With the keys of each connector in a list as settings of their own."""
    inner = [key for one in server.settings.matching(_LISTS) for key in _connector_keys(one)]
    return replace(server, settings=server.settings.overlaid(inner)) if inner else server


def _connector_keys(connectors: Setting) -> Iterator[Setting]:
    for index, item in enumerate(items_of(connectors.value)):
        # What is no mapping is a connector's short name, or unknown.
        for key, value in json_pairs(item) or [("kv_connector", item)]:
            name, spelling = (
                f"{one}.{index}.{key}" for one in (connectors.name, connectors.spelling)
            )
            yield (setting := Setting(name, value, spelling, value, connectors.where))
            if fits(name, _LISTS):
                yield from _connector_keys(setting)
