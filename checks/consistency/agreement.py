"""Whether a recipe runs on the GPUs that its row publishes.

A multi-node variant is merely named, so nothing stops its row from claiming fewer GPUs than it
takes. A single-node one is chosen by fitting its row, but by its `args` alone.
"""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point
from reviewbot.evidence.registry import parse_image
from reviewbot.launch.flags.model import Settings
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Resolution, Role
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.schema import Recipe, Worker, text_of
from reviewbot.launch.recipes.servers import is_image
from reviewbot.launch.recipes.topology import (
    Mismatch,
    count_mismatch,
    gpus_of,
    parallelism_mismatches,
)
from reviewbot.policy.model import Policy
from reviewbot.yamlfile import YamlMap

from .settings import Agreements

Block = Mapping[str, Any]


def disagreements(resolution: Resolution, policy: Policy) -> Iterator[Mismatch]:
    recipe, point = recipe_of(resolution), resolution.point
    if recipe is None:
        return
    yield from _workload(recipe, point)
    yield from _stated_gpus(point)
    if point.multinode:
        yield from _concurrencies(recipe, point)
        yield from _image(recipe, point)
        yield from _stack(recipe, point)
    elif "tp" not in point.fields:
        return
    blocks = blocks_by_role(point)
    wanted, found = sorted(blocks), sorted(worker.role for worker in recipe.workers)
    if wanted != found:
        yield Mismatch("roles", ", ".join(wanted), ", ".join(found), resolution.launches[0].where)
        return
    # On a label with several clusters, the launches repeat.
    for worker, launch in zip(recipe.workers, resolution.launches, strict=False):
        block, settings = blocks[worker.role], settings_of(launch, policy.flags)
        # A row with an `srt-recipe` must at least give the `tp` that one replica has.
        is_loose = "srt-recipe" not in point.fields or (
            settings.value("tensor-parallel-size", "1") == str(block["tp"])
        )
        # The row may be read in several ways; the one that fits best counts.
        readings = _readings(block) if is_loose and point.multinode else [block]
        for mismatch in min((_against(one, worker, settings, policy) for one in readings), key=len):
            yield mismatch._replace(role=worker.role)


def _stated_gpus(point: Point) -> Iterator[Mismatch]:
    """The recipe leaves its GPU count to `gpus-per-worker`, and results are divided by that."""
    for block in (point.row, *map(point.row.get, WORKER_BLOCKS)):
        if isinstance(block, YamlMap) and "gpus-per-worker" in block and "tp" in block:
            stated, used = block["gpus-per-worker"], block["tp"] * block.get("pp", 1)
            if stated not in (used, used * block.get("pcp-size", 1)):
                yield Mismatch("gpus-per-worker", stated, used, block.at("gpus-per-worker"))


def blocks_by_role(point: Point) -> dict[Role, Block]:
    """Before rows had `worker`, an aggregated job was a prefill block with no decode workers."""
    if not point.multinode:
        return {"agg": point.fields}
    worker, prefill, decode = map(point.fields.get, ("worker", "prefill", "decode"))
    if prefill and decode and prefill.get("num-worker", 1) and decode.get("num-worker", 1):
        return {"prefill": prefill, "decode": decode}
    blocks = [block for block in (worker, prefill, decode) if block and block.get("num-worker", 1)]
    return {"agg": blocks[0]} if blocks else {}


def _readings(block: Block) -> Iterator[Block]:
    yield block
    # With DP attention, many rows give `tp` for one replica and the worker's GPUs as `ep`.
    ranks, tp = block.get("ep", 1), block["tp"]
    if block.get("dp-attn") and ranks > tp:
        yield {**block, "tp": ranks}
        # Some count each replica as a worker.
        workers, left_over = divmod(block.get("num-worker", 1) * tp, ranks)
        if not left_over:
            yield {**block, "tp": ranks, "num-worker": workers}


def _against(block: Block, worker: Worker, settings: Settings, policy: Policy) -> list[Mismatch]:
    sizes = list(parallelism_mismatches(block, worker, settings))
    stated = next(count_mismatch("GPU count", gpus_of(block), worker.gpus), None)
    gpus = stated or _taken_gpus(block, worker, settings, policy)
    is_explained = any(mismatch.field in ("tp", "pp") for mismatch in sizes)
    workers = count_mismatch("num-worker", block.get("num-worker", 1), worker.workers)
    return [*workers, *sizes, *([gpus] if gpus and not is_explained else [])]


def _taken_gpus(
    block: Block, worker: Worker, settings: Settings, policy: Policy
) -> Mismatch | None:
    """Replicas inside one server take GPUs that no field of the row counts."""
    factors = policy.of(Agreements).gpu_factors.get(worker.engine, {})
    given = [one for one in settings.matching(factors) if not settings.is_on(factors[one.name])]
    taken = prod(int(one.number or 1) for one in given)
    # srt-slurm gives ATOM all of a worker's GPUs as its `-tp`, unless they are split another way.
    splits = ("tensor-parallel-size", "pipeline-parallel-size", "enable-dp-attention")
    if worker.engine == "atom" and not settings.matching(splits):
        taken *= block["tp"]
    if taken <= gpus_of(block):
        return None
    where = max((one.where for one in given if (one.number or 1) > 1), default=worker.where)
    return Mismatch("GPU count", gpus_of(block), taken, where)


def _workload(recipe: Recipe, point: Point) -> Iterator[Mismatch]:
    benchmark = recipe.section("benchmark")
    for key in ("isl", "osl"):
        if (
            key in benchmark
            and key in point.fields
            and text_of(benchmark[key]) != str(point.fields[key])
        ):
            yield Mismatch(key, point.fields[key], benchmark[key], benchmark.at(key))


def _concurrencies(recipe: Recipe, point: Point) -> Iterator[Mismatch]:
    """A recipe may leave them out. An agentic one may list those of all its points."""
    wanted = list(map(str, point.concurrencies))
    benchmark = recipe.section("benchmark")
    for block, key in ((benchmark, "concurrencies"), (recipe.section("benchmark", "env"), "CONC")):
        if (written := block.get(key)) is None:
            continue
        values = written if isinstance(written, list) else str(written).split("x")
        found = [text_of(value).strip() for value in values]
        if not (set(wanted) <= set(found) if point.agentic else set(wanted) == set(found)):
            yield Mismatch("conc", ", ".join(wanted), ", ".join(found), block.at(key))


def _stack(recipe: Recipe, point: Point) -> Iterator[Mismatch]:
    """One role may run another engine, as TileRT's prefill does."""
    engines = [worker.engine for worker in recipe.workers]
    if engines and point.engine not in engines:
        yield Mismatch("framework", point.framework, engines[-1], recipe.workers[-1].where)
    if len(blocks_by_role(point)) > 1 and point.entry.get("disagg") is False:
        yield Mismatch("disagg", False, True, point.entry.at("disagg"))


def _image(recipe: Recipe, point: Point) -> Iterator[Mismatch]:
    model = recipe.section("model")
    image = model.get("container")
    if is_image(image) and parse_image(str(image)) != parse_image(point.image):
        yield Mismatch("image", point.image, image, model.at("container"))
