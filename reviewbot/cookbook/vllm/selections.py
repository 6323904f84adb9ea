"""Every selection that the command builder offers for a checkpoint."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from reviewbot.cookbook.model import CommandWords, Wanted, same_checkpoint
from reviewbot.cookbook.vllm import builder
from reviewbot.cookbook.vllm.builder import Gpu, Selection
from reviewbot.cookbook.vllm.schema import allows, arguments, block, names, number, variables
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
    return [
        variant
        for variant in block(recipe, "variants") or ["default"]
        if same_checkpoint(builder.checkpoint(recipe, variant)[0], checkpoint)
    ]


def runs_on(recipe: YamlMap, variant: str, gpu: Gpu) -> bool:
    own = block(recipe, "variants", variant)
    usual = _BLACKWELL_ONLY if own.get("precision") in ("nvfp4", "fp4") else {}
    needs = block(own, "precision_hardware") or usual
    declared = block(recipe, "meta", "hardware").get(gpu.id)
    return (
        bool(gpu.profile)
        and declared != "unsupported"
        and bool(declared or not gpu.profile.get("restricted"))
        and allows(own, "supported_hardware", gpu.id)
        and needs.get("brand", gpu.brand) == gpu.brand
        and needs.get("generation", gpu.generations[0]) in gpu.generations
    )


def layouts(recipe: YamlMap, site: Site, variant: str, gpu: Gpu) -> Iterator[Selection]:
    """Each way to spread the model over GPUs, with no feature on."""
    for name, definition in site.strategies.items():
        gate = gpu.most_specific(block(recipe, "strategy_hardware", name))
        if gate == "unsupported" or not (gate or name in names(recipe, "compatible_strategies")):
            continue
        plain = Selection(variant, gpu, name, definition)
        kind = definition.get("deploy_type", "single_node")
        if kind == "pd_cluster":
            for role, pool, nodes in product(_POOL_ROLES, _pools(recipe), NODE_COUNTS):
                yield replace(plain, role=role, pool=pool, nodes=nodes)
        elif kind == "multi_node":
            yield from (replace(plain, nodes=nodes) for nodes in NODE_COUNTS[1:])
        elif gpu.per_node >= _fewest_gpus(recipe, name, gpu):
            yield plain


def with_options(
    recipe: YamlMap, site: Site, layout: Selection, wanted: Wanted
) -> Iterator[tuple[Selection, str]]:
    """`layout` with each combination of the options that matter, and how to select it."""
    features: list[list[tuple[str, str | None] | None]] = []
    for name in block(recipe, "features"):
        modes = builder.allowed_modes(block(recipe, "features", name), layout.variant, layout.gpu)
        choices: list[tuple[str, str | None]] = [(name, m) for m in modes] or [(name, None)]
        words = [builder.feature_arguments(recipe, layout, *choice) for choice in choices]
        if any(wanted.matters([word for word, _ in args]) for args in words):
            features.append([None, *choices])
    shards = block(recipe, "model").get("supports_dcp") is True
    dcp = [False, True] if shards and wanted.matters([builder.DCP, "8"]) else [False]
    offloads: dict[str, CommandWords | None] = {"": None}
    for name, offload in _offloads(recipe, site, layout).items():
        if wanted.matters([word for word, _ in offload.args]):
            offloads[name] = offload
    for store, sharded, picks in product(offloads, dcp, product(*features)):
        chosen = tuple(filter(None, picks))
        labels = [
            f"variant {layout.variant}",
            layout.strategy,
            f"{layout.role} {layout.pool}" if layout.role != "agg" else "",
            f"{layout.nodes} nodes" if layout.nodes > 1 else "",
            *(":".join(map(str, filter(None, pick))) for pick in chosen),
            "dcp_8" if sharded else "",
            store,
        ]
        selection = replace(layout, features=chosen, dcp=sharded, offload=offloads[store])
        yield selection, ", ".join(filter(None, labels))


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
            found[name] = CommandWords(arguments(option, "args"), variables(option, "env"))
    for name, store in site.stores.items():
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
