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

from .settings import Agreements, HostCache

GIGABYTE = 10**9

_SIZE = re.compile(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d\d?)?) ?(?:([kmgt])(i?)b?)?", re.I | re.A)


def memory_findings(
    facts: Facts, resolution: Resolution, server: PointServer, caches: Sequence[HostCache]
) -> Iterator[Finding]:
    """A cache that is sized by a ratio cannot be counted."""
    server = replace(server, settings=server.settings.overlaid(_store_settings(resolution)))
    sizes = dict(filter(None, (_for_each_gpu(cache, server) for cache in caches)))
    budget, used = _budget(facts, server.point), sum(sizes.values())
    if budget and used > budget:
        slack = facts.policy.of(Agreements).host_memory_slack
        message = (
            f"With {listed(f'`{one}`' for one in sizes)}, each GPU has {used / GIGABYTE:.1f} GB of "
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
            if setting.on and (found := _SIZE.fullmatch(setting.value)):
                number, prefix, is_binary = found.groups()
                power = "kmgt".find(prefix.lower()) + 1 if prefix else 0
                unit = (1024 if is_binary else 1000) ** power if prefix else size.unit
                return setting, float(number) * unit / (_ranks(server) if size.shared else 1)
    return None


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
