"""Whether a server's host caches fit the memory that its row is allowed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

from reviewbot.benchmarks.clusters import node_of
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, graded
from reviewbot.engine.servers import PointServer
from reviewbot.facts.core import Facts
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.schema import items, section, text_of
from reviewbot.launch.recipes.topology import gpus_of
from reviewbot.text import listed

from .agreement import blocks_by_role
from .settings import Agreements, HostCache

GIGABYTE = 10**9

_SIZE = re.compile(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d\d?)?) ?(?:([kmgt])(i?)b?)?", re.I | re.A)
_SEGMENT = re.compile(r"(--global[-_]segment[-_]size)[= ](\S+)")


def memory_findings(
    facts: Facts, resolution: Resolution, server: PointServer, caches: Sequence[HostCache]
) -> Iterator[Finding]:
    """A cache that is sized by a ratio cannot be counted."""
    server = replace(server, settings=server.settings.overlaid(_store_settings(resolution)))
    sizes = dict(filter(None, (_for_each_gpu(cache, server) for cache in caches)))
    if caches:
        sizes |= _standalone_stores(resolution)
    budget, used = _budget(facts, server.point), sum(sizes.values())
    if budget and used > budget:
        slack = facts.policy.of(Agreements).host_memory_slack
        settings = listed(dict.fromkeys(f"`{one}`" for one in sizes))
        message = (
            f"With {settings}, each GPU has {used / GIGABYTE:.1f} GB of "
            f"host cache, but the row allows it {budget / GIGABYTE:.1f} GB."
        )
        fix = "Make the cache smaller"
        fix += (
            ", or raise `dram-utilization`." if "total-cpu-dram-gb" in server.point.fields else "."
        )
        grade = "fail" if used > budget * (1 + slack) else "warn"
        subject = f"{' '.join(one.canonical for one in sizes)} {budget:.0f}"
        yield graded(grade, "host-memory", subject, message, fix, next(iter(sizes)).where)


def _budget(facts: Facts, point: Point) -> float | None:
    """In bytes, for each GPU."""
    if (node := node_of(facts.head.project, point.runner)) is None:
        return None
    gpus, mebibytes = node.get("gpus-per-node"), node.get("available-cpu-dram-mib")
    if not (isinstance(gpus, int) and isinstance(mebibytes, int) and gpus > 0):
        return None
    if (total := point.fields.get("total-cpu-dram-gb")) is None:
        return mebibytes * 2**20 / gpus
    worker = point.fields.get("prefill") or point.fields.get("worker") or point.fields
    # The row's figure is rounded down.
    return float(total + 1) * GIGABYTE / min(gpus_of(worker), gpus)


def _for_each_gpu(cache: HostCache, server: PointServer) -> tuple[Setting, float] | None:
    for name, size in cache.sizes.items():
        for setting in server.named(name):
            if setting.on and (total := _bytes(setting.value, size.unit)):
                return setting, total / (_ranks(server) if size.shared else 1)
    return None


def _bytes(text: str, unit: float = 1) -> float:
    """`unit` is that of a bare number. What is no size is 0."""
    if not (found := _SIZE.fullmatch(text)):
        return 0
    number, prefix, is_binary = found.groups()
    if prefix:
        unit = (1024 if is_binary else 1000) ** ("kmgt".find(prefix.lower()) + 1)
    return float(number) * unit


def _standalone_stores(resolution: Resolution) -> dict[Setting, float]:
    """The least that each GPU of the job has of a store that runs as a service."""
    if (recipe := recipe_of(resolution)) is None:
        return {}
    blocks = blocks_by_role(resolution.point).values()
    gpus = sum(block.get("num-worker", 1) * gpus_of(block) for block in blocks)
    sizes: dict[Setting, float] = {}
    for service, _ in items(recipe.data, "services") if gpus else ():
        words = (text_of(word) for key in ("command", "args") for word, _ in items(service, key))
        for flag, text in _SEGMENT.findall(" ".join(words)):
            setting = Setting(flag, text, flag, text, service.where)
            sizes[setting] = sizes.get(setting, 0) + _bytes(text) / gpus
    return sizes


def _ranks(server: PointServer) -> float:
    names = ("tensor-parallel-size", "pipeline-parallel-size", "prefill-context-parallel-size")
    return prod(max(one.number or 1, 1) for one in server.settings.matching(names))


def _store_settings(resolution: Resolution) -> Iterator[Setting]:
    """srt-slurm hands these to every rank, which then hosts a part of the store."""
    recipe = recipe_of(resolution)
    for service, _ in items(recipe.data, "services") if recipe else ():
        store = section(service, "options", "store_config")
        for key, value in store.items() if store.get("mode", "embedded") == "embedded" else ():
            yield Setting(f"store.{key}", text_of(value), str(key), text_of(value), store.at(key))
