"""The command that recipes.vllm.ai shows for one selection.

The layers and their order are the site's. Options that change no graded setting (the rank of a
node, rendezvous addresses) are left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from reviewbot.cookbook.model import CommandWords, Placed, placed
from reviewbot.cookbook.vllm.presets import NO_PRESET, Preset, edited
from reviewbot.cookbook.vllm.schema import allows, arguments, block, number, variables, words
from reviewbot.launch.flags.checkpoints import is_hub_id
from reviewbot.launch.model import Role
from reviewbot.yamlfile import YamlMap

TP = "--tensor-parallel-size"
DP = "--data-parallel-size"
PP = "--pipeline-parallel-size"
EP = "--enable-expert-parallel"
DCP = "--decode-context-parallel-size"

# What a preset may select in place of the strategy's own.
_CONNECTORS = {"mooncake": "MooncakeConnector", "moriio": "MoRIIOConnector"}


@dataclass(frozen=True)
class Gpu:
    id: str
    profile: YamlMap

    @property
    def brand(self) -> str:
        return str(self.profile.get("brand", ""))

    @property
    def generations(self) -> list[str]:
        value = self.profile.get("generation") or self.profile.get("gpu_generation") or ""
        return [str(item) for item in (value if isinstance(value, list) else [value])]

    @property
    def per_node(self) -> int:
        return number(self.profile.get("gpu_count")) or 1

    @property
    def keys(self) -> tuple[str, ...]:
        """The names that it goes by, the most specific first."""
        arch = f"arch:{self.profile.get('compute_arch')}"
        return self.id, arch, self.generations[0], self.brand.lower(), "default"

    def most_specific(self, choices: object) -> Any:
        if not isinstance(choices, dict):
            return choices
        return next((choices[key] for key in self.keys if choices.get(key) is not None), None)

    def has(self, option: YamlMap) -> bool:
        return bool(self.most_specific(block(option, "hardware")) != "unsupported")

    def generation_block(self, owner: YamlMap) -> YamlMap | None:
        """None when there is no such block: an empty one still displaces others."""
        overrides = block(owner, "hardware_overrides")
        keys = [self.generations[0], *(["nvidia"] if self.brand == "NVIDIA" else [])]
        return next((overrides[k] for k in keys if isinstance(overrides.get(k), YamlMap)), None)

    def own_block(self, owner: YamlMap) -> YamlMap:
        exact, arch = (block(owner, "hardware_overrides", key) for key in self.keys[:2])
        return exact or arch


@dataclass(frozen=True)
class Selection:
    variant: str
    gpu: Gpu
    strategy: str
    # The strategy's own file.
    definition: YamlMap
    # Each feature with its mode; None leaves the choice to the recipe.
    features: tuple[tuple[str, str | None], ...] = ()
    nodes: int = 1
    role: Role = "agg"
    # How a prefill or decode pool is sharded: tp, tep or dep.
    pool: str = "tp"
    # The size of decode context parallelism; 0 leaves it as the recipe has it.
    dcp: int = 0
    offload: CommandWords | None = None
    preset: Preset = NO_PRESET
    # One of an omni recipe's tasks, which stands in for a strategy.
    task: YamlMap | None = None


def checkpoint(recipe: YamlMap, variant: str, task: YamlMap | None = None) -> Placed:
    if task and is_hub_id(str(task.get("model_id"))):
        return task["model_id"], task.at("model_id")
    own, model = block(recipe, "variants", variant), block(recipe, "model")
    owner = own if own.get("model_id") else model
    return str(owner.get("model_id", "unknown")), owner.at("model_id")


def build(recipe: YamlMap, choice: Selection) -> CommandWords:
    model = checkpoint(recipe, choice.variant, choice.task)
    head = [*placed(["vllm", "serve"], model[1]), model]
    args = [word for layer in _argument_layers(recipe, choice) for word in layer]
    if connector := _CONNECTORS.get(str(choice.preset.selected("pd_connector"))):
        args = [(word.replace("NixlConnector", connector), where) for word, where in args]
    toggled = {"--kv-transfer-config", *_feature_flags(recipe)} if choice.preset.layers else set()
    args = edited(_last_of_each_flag(args), choice.preset.for_role(choice.role), toggled)
    return CommandWords(head + args, _environment(recipe, choice))


def tensor_parallel_size(recipe: YamlMap, choice: Selection) -> int:
    size = dict(pairwise(word for word, _ in build(recipe, choice).args)).get(TP, "1")
    return int(size) if size.isdecimal() else 1


def allowed_modes(feature: YamlMap, variant: str, gpu: Gpu) -> list[str]:
    return [
        name
        for name in block(feature, "modes")
        if allows(mode := block(feature, "modes", name), "variants", variant) and gpu.has(mode)
    ]


def feature_words(recipe: YamlMap, choice: Selection, name: str, mode: str | None) -> CommandWords:
    feature, gpu = block(recipe, "features", name), choice.gpu
    if not allows(feature, "strategies", choice.strategy) or not gpu.has(feature):
        return CommandWords()
    if isinstance(feature.get("modes"), dict):
        allowed = allowed_modes(feature, choice.variant, choice.gpu)
        usual = block(recipe, "variants", choice.variant, "default_modes").get(name)
        preferences = (mode, usual, feature.get("default_mode"), *allowed)
        option = block(feature, "modes", next((m for m in preferences if m in allowed), None))
        special = block(choice.gpu.most_specific(block(option, "hardware_overrides")))
    else:
        option, special = feature, gpu.own_block(feature) or block(gpu.generation_block(feature))
    args, env = (option if special.get(key) is None else special for key in ("args", "env"))
    return CommandWords(arguments(args, "args"), variables(env, "env"))


def _feature_flags(recipe: YamlMap) -> Iterator[str]:
    for feature in map(block, block(recipe, "features").values()):
        for option in map(block, (feature, *block(feature, "modes").values())):
            for owner in (option, *block(option, "hardware_overrides").values()):
                yield from (word for word, _ in arguments(block(owner), "args"))


def _options(recipe: YamlMap, choice: Selection) -> Iterator[CommandWords]:
    """What is laid over the recipe's own blocks, but for the offload option."""
    yield from map(words, choice.preset.for_role(choice.role))
    if choice.preset.selected("frontend") == "rust":
        yield CommandWords(env={"VLLM_USE_RUST_FRONTEND": ("1", recipe.at("presets"))})
    if choice.dcp:
        sharding = block(recipe, "decode_context_parallel")
        name = sharding.get("comm_backend") if choice.dcp > 1 else None
        backend = ["--dcp-comm-backend", name] if name else []
        where = sharding.at("sizes") if sharding else block(recipe, "model").at("supports_dcp")
        yield CommandWords(placed([DCP, choice.dcp, *backend], where))
    for feature, mode in choice.features:
        yield feature_words(recipe, choice, feature, mode)


def _argument_layers(recipe: YamlMap, choice: Selection) -> Iterator[list[Placed]]:
    variant = block(recipe, "variants", choice.variant)
    overrides = _for_role(block(recipe, "strategy_overrides", choice.strategy), choice)
    yield arguments(block(recipe, "model"), "base_args")
    yield arguments(variant, "extra_args")
    yield arguments(choice.gpu.own_block(variant), "extra_args")
    yield arguments(_for_role(choice.definition, choice), "vllm_args")
    yield _sizes(recipe, choice)
    yield arguments(overrides, "extra_args")
    yield arguments(overrides, "vllm_args")
    for hardware in _hardware_blocks(recipe, choice):
        yield arguments(hardware, "extra_args")
    if choice.task is not None:
        yield placed(["--omni"], recipe.at("omni"))
        yield arguments(choice.task, "extra_args")
        yield arguments(choice.gpu.own_block(choice.task), "extra_args")
    yield from (option.args for option in _options(recipe, choice))
    if choice.offload:
        yield choice.offload.args


def _environment(recipe: YamlMap, choice: Selection) -> dict[str, Placed]:
    variant = block(recipe, "variants", choice.variant)
    overrides = block(recipe, "strategy_overrides", choice.strategy)
    layers = [
        variables(block(recipe, "model"), "base_env"),
        variables(variant, "extra_env"),
        variables(choice.gpu.own_block(variant), "extra_env"),
        variables(_for_role(choice.definition, choice), "env"),
        choice.offload.env if choice.offload else {},
        variables(overrides, "env"),
        variables(_for_role(overrides, choice), "extra_env" if choice.role == "agg" else "env"),
        *(variables(hardware, "extra_env") for hardware in _hardware_blocks(recipe, choice)),
        *(option.env for option in _options(recipe, choice)),
    ]
    return {name: value for layer in layers for name, value in layer.items()}


def _for_role(data: YamlMap, choice: Selection) -> YamlMap:
    return data if choice.role == "agg" else block(data, choice.role)


def _hardware_blocks(recipe: YamlMap, choice: Selection) -> list[YamlMap]:
    gpu, overrides = choice.gpu, block(recipe, "strategy_overrides", choice.strategy)
    displaced = gpu.generation_block(overrides) is not None
    owners = [overrides] if displaced else [recipe, block(recipe, "variants", choice.variant)]
    return [
        *(block(gpu.generation_block(owner)) for owner in owners),
        gpu.own_block(recipe),
        gpu.own_block(overrides),
        block(gpu.generation_block(block(overrides, choice.role))),
        gpu.own_block(block(overrides, choice.role)),
    ]


def _sizes(recipe: YamlMap, choice: Selection) -> list[Placed]:
    flag = choice.definition.get("parallel_flag", TP)
    per_node, nodes = choice.gpu.per_node, choice.nodes
    where = recipe.at("compatible_strategies")
    if choice.task is not None:
        return []
    if choice.role != "agg":
        return placed(_pool_sizes(recipe, choice), where)
    if choice.strategy == "single_node_tp":
        return _plain_tp(recipe, choice)
    across = {"tp_pp": PP, "tp_dp": DP}.get(str(choice.definition.get("parallelism")))
    if across and nodes > 1:
        return placed([TP, per_node, across, nodes], where)
    return placed([flag, per_node * nodes], where)


def _pool_sizes(recipe: YamlMap, choice: Selection) -> list[object]:
    own = block(recipe, "strategy_overrides", choice.strategy, choice.role)
    pool = {**choice.definition, **block(choice.definition, choice.role), **own}
    if choice.pool == "dep":
        tp = number(pool.get("tp")) or 1
        return [TP, tp, DP, choice.nodes * max(1, choice.gpu.per_node // tp), EP]
    size = [pool.get("parallel_flag", TP), choice.nodes * choice.gpu.per_node]
    return [*size, EP] if choice.pool == "tep" else size


def _plain_tp(recipe: YamlMap, choice: Selection) -> list[Placed]:
    gpu, variant = choice.gpu, block(recipe, "variants", choice.variant)
    strategy = block(recipe, "strategy_overrides", choice.strategy)
    for owner in (*reversed(choice.preset.layers), variant, strategy):
        if (declared := number(gpu.most_specific(owner.get("tp")))) > 0:
            return placed([TP, min(declared, gpu.per_node)], owner.at("tp"))
    needed = number(variant.get("vram_minimum_gb"))
    fits_one = 0 < needed * gpu.per_node <= number(gpu.profile.get("vram_gb"))
    return placed([TP, 1 if fits_one else gpu.per_node], recipe.at("compatible_strategies"))


def _last_of_each_flag(args: list[Placed]) -> list[Placed]:
    """Of a repeated flag only the last survives, in its own position."""
    units: dict[str | int, list[Placed]] = {}
    open_flag = None
    for index, arg in enumerate(args):
        if arg[0].startswith("-"):
            open_flag = arg[0]
            units.pop(open_flag, None)
            units[open_flag] = [arg]
        else:
            units.setdefault(open_flag or index, []).append(arg)
            open_flag = None
    return [arg for unit in units.values() for arg in unit]
