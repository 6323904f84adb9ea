"""Every selection that the command builder offers for a checkpoint."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from reviewbot.cookbook.model import CommandWords, Wanted, placed, same_checkpoint
from reviewbot.cookbook.vllm import builder
from reviewbot.cookbook.vllm.builder import Gpu, Selection
from reviewbot.cookbook.vllm.presets import presets_of
from reviewbot.cookbook.vllm.schema import (
    allows,
    arguments,
    block,
    blocks,
    names,
    number,
    variables,
    words,
)
from reviewbot.errors import Unreadable
from reviewbot.evidence.tree import Tree
from reviewbot.launch.model import Role
from reviewbot.yamlfile import YamlMap

NODE_COUNTS = (1, 2, 4)
_POOL_ROLES: tuple[Role, ...] = ("prefill", "decode")
_BLACKWELL_ONLY = {"brand": "NVIDIA", "generation": "blackwell"}


@dataclass(frozen=True)
class Site:
    """The files that all recipes share."""

    taxonomy: YamlMap
    strategies: dict[str, YamlMap]
    stores: dict[str, YamlMap]

    def gpu(self, name: str) -> Gpu:
        return Gpu(name, block(self.taxonomy, "hardware_profiles", name))


def read_site(tree: Tree) -> Site:
    shared = {
        folder: [path for path in tree.under(folder) if path.endswith(".yaml")]
        for folder in ("strategies", "kv_store")
    }
    tree.prefetch(["taxonomy.yaml", *shared["strategies"], *shared["kv_store"]])
    strategies, stores = (
        {path.rpartition("/")[2].removesuffix(".yaml"): read_mapping(tree, path) for path in paths}
        for paths in shared.values()
    )
    return Site(read_mapping(tree, "taxonomy.yaml"), strategies, stores)


def read_mapping(tree: Tree, path: str) -> YamlMap:
    document = tree.yaml(path)
    if not document or not isinstance(document.data, YamlMap):
        raise Unreadable(f"`{path}` of the vLLM recipes is missing or is not a mapping")
    return document.data


def variants_serving(recipe: YamlMap, checkpoint: str) -> list[str]:
    tasks = [None, *blocks(block(recipe, "omni"), "tasks")]
    return [
        variant
        for variant in block(recipe, "variants") or ["default"]
        if any(
            same_checkpoint(builder.checkpoint(recipe, variant, t)[0], checkpoint) for t in tasks
        )
    ]


def runs_on(recipe: YamlMap, variant: str, gpu: Gpu) -> bool:
    own = block(recipe, "variants", variant)
    usual = _BLACKWELL_ONLY if own.get("precision") in ("nvfp4", "fp4") else {}
    needs = block(own, "precision_hardware") if own.get("precision_hardware") is not None else usual
    declared = block(recipe, "meta", "hardware").get(gpu.id)
    return (
        bool(gpu.profile)
        and declared != "unsupported"
        and bool(declared or not gpu.profile.get("restricted"))
        and any(allows(own, "supported_hardware", key) for key in gpu.keys[:2])
        and needs.get("brand", gpu.brand) == gpu.brand
        and needs.get("generation", gpu.generations[0]) in gpu.generations
    )


def offers(recipe: YamlMap, strategy: str, gpu: Gpu) -> bool:
    gate = gpu.most_specific(block(recipe, "strategy_hardware", strategy))
    return gate != "unsupported" if gate else strategy in names(recipe, "compatible_strategies")


def is_omni(recipe: YamlMap) -> bool:
    return "omni" in names(block(recipe, "meta"), "tasks")


def layouts(recipe: YamlMap, site: Site, variant: str, gpu: Gpu) -> Iterator[Selection]:
    """Each way to spread the model over GPUs with no feature on, without and with each preset."""
    for plain in _strategies(recipe, site, variant, gpu):
        for preset in (plain.preset, *presets_of(recipe, gpu.id, plain.strategy, variant)):
            yield from _spread(recipe, replace(plain, preset=preset))


def with_options(
    recipe: YamlMap, site: Site, layout: Selection, wanted: Wanted
) -> Iterator[tuple[Selection, str]]:
    """`layout` with each combination of the options that matter, and how to select it."""
    features = [
        _feature_choices(recipe, layout, name, wanted) for name in block(recipe, "features")
    ]
    offloads = _offloads(recipe, site, layout)
    if (selected := layout.preset.selected("kv_offload")) is None:
        stores = ["", *(name for name, offload in offloads.items() if wanted.matters(offload))]
    else:
        stores = [selected if isinstance(selected, str) and selected in offloads else ""]
    sizes = _context_sizes(recipe, layout, wanted)
    for store, dcp, picks in product(stores, sizes, product(*features)):
        chosen = tuple(filter(None, picks))
        labels = [
            f"variant {layout.variant}",
            layout.strategy,
            layout.preset.name,
            f"{layout.role} {layout.pool}" if layout.role != "agg" else "",
            f"{layout.nodes} nodes" if layout.nodes > 1 else "",
            *(":".join(map(str, filter(None, pick))) for pick in chosen),
            f"dcp {dcp}" if dcp else "",
            store,
        ]
        selection = replace(layout, features=chosen, dcp=dcp, offload=offloads.get(store))
        yield selection, ", ".join(filter(None, labels))


def _strategies(recipe: YamlMap, site: Site, variant: str, gpu: Gpu) -> Iterator[Selection]:
    if is_omni(recipe):
        for index, task in enumerate(blocks(block(recipe, "omni"), "tasks") or [block({})], 1):
            yield Selection(variant, gpu, f"task {index}", block({}), task=task)
    for name, definition in site.strategies.items():
        if offers(recipe, name, gpu):
            yield Selection(variant, gpu, name, definition)


def _spread(recipe: YamlMap, plain: Selection) -> Iterator[Selection]:
    kind, gpu, preset = plain.definition.get("deploy_type", "single_node"), plain.gpu, plain.preset
    if kind == "pd_cluster":
        for role in _POOL_ROLES:
            pool, count = (
                gpu.most_specific(preset.of_pool(role, k)) for k in ("parallelism", "nodes")
            )
            pools = [str(pool)] if pool else _pools(recipe)
            for name, nodes in product(pools, [number(count)] if number(count) else NODE_COUNTS):
                yield replace(plain, role=role, pool=name, nodes=nodes)
    elif kind == "multi_node":
        count = number(preset.selected("nodes"))
        yield from (replace(plain, nodes=n) for n in ([count] if count else NODE_COUNTS[1:]))
    elif preset.layers or gpu.per_node >= _fewest_gpus(recipe, plain.strategy, gpu):
        yield plain


def _feature_choices(
    recipe: YamlMap, layout: Selection, name: str, wanted: Wanted
) -> list[tuple[str, str | None] | None]:
    """None is the feature switched off."""
    selected: Any = layout.preset.selected("features", name)
    if selected is not None:
        return [(name, selected if isinstance(selected, str) else None) if selected else None]
    modes = builder.allowed_modes(block(recipe, "features", name), layout.variant, layout.gpu)
    choices: list[tuple[str, str | None]] = [(name, mode) for mode in modes] or [(name, None)]
    matters = any(wanted.matters(builder.feature_words(recipe, layout, *one)) for one in choices)
    return [None, *choices] if matters else [None]


def _context_sizes(recipe: YamlMap, layout: Selection, wanted: Wanted) -> list[int]:
    if (selected := layout.preset.selected("dcp")) is not None:
        return [number(selected)]
    if not wanted.matters(CommandWords(placed([builder.DCP, 8], recipe.where))):
        return [0]
    if not (sharding := block(recipe, "decode_context_parallel")):
        return [0, 8] if block(recipe, "model").get("supports_dcp") is True else [0]
    tp, sizes = (
        builder.tensor_parallel_size(recipe, layout),
        layout.gpu.most_specific(sharding.get("sizes")),
    )
    offered = filter(None, map(number, sizes if isinstance(sizes, list) else []))
    return [0, *(n for n in offered if (n == tp if sharding.get("match_tp") else tp % n == 0))]


def _offloads(recipe: YamlMap, site: Site, layout: Selection) -> dict[str, CommandWords]:
    support, found = block(recipe, "kv_offload_support"), {}
    for name in block(site.taxonomy, "kv_offload") if layout.role == "agg" else ():
        option = block(site.taxonomy, "kv_offload", name)
        if (
            support.get(name) != "unsupported"
            and (support.get(name) == "verified" or not option.get("requires_opt_in"))
            and allows(option, "strategies", layout.strategy)
            and allows(option, "brands", layout.gpu.brand)
        ):
            found[name] = words(option)
    for name, store in site.stores.items():
        if block(recipe, "kv_cache_strategy_hardware", name).get(layout.gpu.id) == "unsupported":
            continue
        server, pool = block(store, "vllm"), block(store, "pd", layout.role)
        args = arguments(server, "vllm_args") if layout.role == "agg" else arguments(pool, "args")
        found[name] = CommandWords(args, variables(server, "env"))
    return found


def _pools(recipe: YamlMap) -> list[str]:
    strategies = [*names(recipe, "compatible_strategies"), *block(recipe, "strategy_hardware")]
    parts = {part for name in strategies for part in str(name).split("_")}
    offered: list[str] = [pool for pool in ("tp", "tep", "dep") if pool in parts] or ["tp"]
    overrides = block(recipe, "strategy_overrides", "pd_cluster")
    return [pool for pool in offered if allows(overrides, "pool_modes", pool)] or offered


def _fewest_gpus(recipe: YamlMap, strategy: str, gpu: Gpu) -> int:
    floors = recipe.get("strategy_min_gpus")
    return max(
        number(floor.get(strategy) if isinstance(floor, dict) else floor)
        for floor in (floors, block(floors).get(gpu.id))
    )
