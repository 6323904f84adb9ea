"""Whether an agentic row publishes the host cache that its servers keep."""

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
from reviewbot.patterns import fits

from .host_memory import memory_findings
from .settings import Agreements, HostCache

_LISTS = ("*connectors",)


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
    found = [use for server in servers for cache in caches for use in _uses(cache, server)]
    uses = [use for use in found if not use.switch or use.switch.known]
    names = {name for cache in caches for name in cache.switches if "*" not in name}
    doubts = [unknown_value(use.switch) for use in found if use.switch and not use.switch.known]
    for server in (one for one in servers if one.settings.doubts):
        doubts += (
            d for name in sorted({*names, "kv-transfer-config"}) for d in server.doubts_about(name)
        )
    if point.fields.get("kv-offloading", "none") == "none":
        yield from map(_unpublished, uses) if uses else doubts
        return
    for server in servers:
        own = [use.cache for use in uses if use.server is server]
        yield from memory_findings(facts, resolution, server, own)
    backend = str((point.fields.get("kv-offload-backend") or {}).get("name", ""))
    is_known = any(fits(backend, cache.labels) for cache in caches)
    # `coverage` holds a backend that the policy does not know.
    if not (servers and is_known) or any(fits(backend, use.cache.labels) for use in uses):
        return
    if doubts:
        yield from doubts
    elif uses:
        message = f"The row publishes offload to `{backend}`, but it comes from {uses[0]}."
        fix = f"Set `kv-offload-backend` to `{uses[0].cache.labels[0]}`, or launch `{backend}`."
        yield hold("other-offload", backend, message, fix, point.where)
    else:
        message = f"The row publishes offload to `{backend}`, but no server is seen to turn it on."
        fix = (
            "Turn it on, publish `kv-offloading: none`, or have its switch listed in the policy's "
            "`consistency.host-caches`."
        )
        yield hold("absent-offload", backend, message, fix, point.where)


def _unpublished(use: CacheUse) -> Finding:
    message = f"The row publishes `kv-offloading: none`, but {use} offloads to host memory."
    fix = f"Publish `dram` with the backend `{use.cache.labels[0]}`, or switch the cache off."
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
    inner = []
    for setting in (lists := server.settings.matching(_LISTS)):
        for index, item in enumerate(items_of(setting.value)):
            for key, value in json_pairs(item) or ():
                spelling = f"{setting.spelling}.{index}.{key}"
                inner.append(
                    Setting(f"{setting.name}.{index}.{key}", value, spelling, value, setting.where)
                )
                lists += inner[-1:] if fits(key, _LISTS) else []
    return replace(server, settings=server.settings.overlaid(inner)) if inner else server
