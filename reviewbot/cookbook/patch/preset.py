"""Presets for a vLLM recipe, with the variant and the strategy that they need."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import ceil, prod
from typing import Any

from reviewbot.cookbook.patch.commands import Deployment, Flag, Process, fences
from reviewbot.cookbook.patch.yaml_edit import with_value
from reviewbot.cookbook.vllm import builder, selections
from reviewbot.cookbook.vllm.builder import Gpu, Selection
from reviewbot.cookbook.vllm.page import RecipePage
from reviewbot.cookbook.vllm.presets import dashed
from reviewbot.cookbook.vllm.schema import block
from reviewbot.errors import InputError
from reviewbot.yamlfile import YamlMap, parse_yaml

Data = dict[str, Any]
Edit = tuple[tuple[str, ...], object]

_SIZES = (builder.TP, builder.DP, builder.PP)


def with_presets(
    text: str, page: RecipePage, config: str, deployments: Sequence[Deployment]
) -> str:
    """One preset for each strategy, with a point for each deployment."""
    subject = deployments[0].subject
    gpu = page.gpu(subject.gpu)
    if not gpu.profile:
        raise InputError(
            f"the recipes' `taxonomy.yaml` has no profile for `{gpu.id}`; it needs one first"
        )
    variant, edits = _variant(page.recipe, subject.checkpoint, gpu)
    for path, value in edits:
        text = with_value(text, path, value)
    groups: dict[str, list[Deployment]] = {}
    for one in deployments:
        groups.setdefault(
            "" if selections.is_omni(page.recipe) else _strategy(one, gpu), []
        ).append(one)
    for strategy, group in groups.items():
        recipe = parse_yaml(text, page.path).data
        if strategy and not selections.offers(recipe, strategy, gpu):
            text = with_value(text, ("strategy_hardware", strategy, gpu.id), "supported")
        plain = Selection(variant, gpu, strategy, page.site.strategies.get(strategy, block({})))
        name = _unused(f"{gpu.id}_{strategy or 'omni'}", block(recipe, "presets"))
        text = with_value(text, ("presets", name), _preset(recipe, plain, config, group))
    return text


def _variant(recipe: YamlMap, checkpoint: str, gpu: Gpu) -> tuple[str, list[Edit]]:
    """One that serves the checkpoint on the GPU, with the edits that it takes to have it."""
    serving = selections.variants_serving(recipe, checkpoint)
    if usable := [name for name in serving if selections.runs_on(recipe, name, gpu)]:
        return usable[0], []
    like = block(recipe, "variants", next(iter(serving), "default"))
    stated = re.findall(r"(?:mx|nv)?fp\d+|bf16|int\d", checkpoint.lower())
    precision = next(iter(stated), like.get("precision", "bf16"))
    variant: Data = {
        "model_id": checkpoint,
        "precision": precision,
        "vram_minimum_gb": like.get("vram_minimum_gb", 0),
        "supported_hardware": [gpu.id],
    } | ({"precision_hardware": {}} if precision in ("nvfp4", "fp4") else {})
    name = _unused(f"{precision}_{gpu.id}", block(recipe, "variants"))
    edits: list[Edit] = [(("variants", name), variant)]
    if block(recipe, "meta", "hardware").get(gpu.id) not in ("verified", "supported"):
        edits.append((("meta", "hardware", gpu.id), "verified"))
    return name, edits


def _unused(name: str, taken: Data) -> str:
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(one for one in names if one not in taken)


def _servers(deployment: Deployment) -> list[Process]:
    return [process for process in deployment.processes if not process.arm.subject.router]


def _shape(server: Process, gpu: Gpu) -> tuple[str, int]:
    """How it is sharded, and over how many nodes."""
    given = server.arm.profile.given
    sizes = {flag: (one.number or 1) if (one := given.get(flag[2:])) else 1 for flag in _SIZES}
    has_experts = builder.EP[2:] in server.arm.profile.chosen
    pool = "dep" if sizes[builder.DP] > 1 else "tep" if has_experts else "tp"
    return pool, ceil(prod(sizes.values()) / gpu.per_node) if server.arm.multinode else 1


def _strategy(deployment: Deployment, gpu: Gpu) -> str:
    server = _servers(deployment)[0]
    pool, nodes = _shape(server, gpu)
    if server.arm.role != "agg":
        return "pd_cluster"
    return f"multi_node_{pool}" if nodes > 1 else f"single_node_{pool}"


def _preset(recipe: YamlMap, plain: Selection, config: str, group: Sequence[Deployment]) -> Data:
    servers = [server for one in group for server in _servers(one)]
    flags = [flag for flag in servers[0].flags if all(flag in one.flags for one in servers)]
    env = [pair for pair in servers[0].env if all(pair in one.env for one in servers)]
    points: Data = {}
    for one in group:
        point: Data = {"label": ", ".join(map(str, one.concurrencies))}
        for server in _servers(one):
            pool, nodes = _shape(server, plain.gpu)
            choice = replace(plain, role=server.arm.role, pool=pool, nodes=nodes)
            own = _delta(
                [f for f in server.flags if f not in flags], [p for p in server.env if p not in env]
            )
            own |= _present(remove_args=list(_leftovers(recipe, choice, server)))
            if choice.role != "agg":
                point.setdefault("roles", {})[choice.role] = {
                    "parallelism": pool,
                    "nodes": nodes,
                } | own
            else:
                point |= ({"select": {"nodes": nodes}} if nodes > 1 else {}) | own
        points[_unused(f"c{one.concurrencies[0]}", points)] = point
    routers = (process for one in group for process in one.processes if process.arm.subject.router)
    # A feature would override the preset's own arguments.
    features = dict.fromkeys(block(recipe, "features"), False)
    return _present(
        label=config,
        hardware=plain.gpu.id,
        strategy=plain.strategy,
        variants=[plain.variant],
        select=_present(features=features, kv_offload="off" if plain.strategy else ""),
        **_delta(flags, env),
        points=points,
        runbook=fences(routers).lstrip(),
    )


def _leftovers(recipe: YamlMap, choice: Selection, server: Process) -> Iterator[str]:
    """The flags of the baseline command that are compared, and that the launch does not have."""
    subject, own = server.arm.subject, {dashed(flag[0]) for flag in server.flags}
    baseline = builder.build(recipe, choice if choice.strategy else replace(choice, task=block({})))
    documented = subject.documented(baseline.launch(subject.engine, "agg", recipe.where))
    flags = (setting.spelling.partition(" ")[0] for setting in documented.given.values())
    yield from dict.fromkeys(f for f in flags if f.startswith("-") and dashed(f) not in own)


def _delta(flags: Sequence[Flag], env: Sequence[tuple[str, str]]) -> Data:
    return _present(args=[word for flag in flags for word in flag], env=dict(env))


def _present(**values: object) -> Data:
    return {key: value for key, value in values.items() if value}
