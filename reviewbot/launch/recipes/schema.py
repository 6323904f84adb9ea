"""One view of a recipe, whichever of srt-slurm's two schemas it is written in."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from reviewbot.errors import BrokenFile
from reviewbot.launch.model import Role
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.location import Location
from reviewbot.unknown import unknown
from reviewbot.watched import whole
from reviewbot.yamlfile import YamlList, YamlMap

ROLES: tuple[Role, ...] = ("agg", "prefill", "decode")

_DEFAULT_ENGINE = "sglang"
_DEFAULT_GPUS_PER_NODE = 4


class Count(NamedTuple):
    value: int
    where: Location


@dataclass(frozen=True, eq=False)
class Worker:
    """The workers of one role. A count that the recipe leaves to the row is None."""

    role: Role
    engine: str
    where: Location
    # The role's block, which is empty in schema 1.
    block: YamlMap
    # The settings of its engine, such as `connector`: the role's own, then the recipe's.
    engines: tuple[YamlMap, ...]
    args: YamlMap
    env: YamlMap
    nodes: Count | None
    workers: Count | None
    gpus: Count | None

    def option(self, key: str, default: Any = None) -> tuple[Any, Location]:
        return _option(self.engines, key, default)


@dataclass(frozen=True, eq=False)
class Recipe:
    variant: str | None
    data: YamlMap
    where: Location

    def section(self, *keys: str) -> YamlMap:
        return section(self.data, *keys)

    @property
    def has_roles(self) -> bool:
        """Whether it is written in schema 2."""
        return "roles" in self.data

    @property
    def frontend(self) -> str:
        return str(self.section("frontend").get("type", "dynamo"))

    @cached_property
    def workers(self) -> tuple[Worker, ...]:
        is_first_schema = "backend" in self.data and not self.has_roles
        return tuple(_backend_roles(self.data) if is_first_schema else _roles(self.data))


def section(block: YamlMap, *keys: str) -> YamlMap:
    """The mapping below `keys`; an empty one when it is absent or null."""
    for key in keys:
        inner = block.get(key)
        if inner is not None and not isinstance(inner, YamlMap):
            raise BrokenFile(f"`{key}` must be a mapping", block.at(key))
        block = YamlMap(block.at(key)) if inner is None else inner
    return block


def items(block: YamlMap, key: str) -> list[tuple[Any, Location]]:
    """The items of the list at `key`, each with its place; none when it is absent or null."""
    values = block.get(key)
    if values is not None and not isinstance(values, YamlList):
        raise BrokenFile(f"`{key}` must be a list", block.at(key))
    return list(zip(values, values.places, strict=True)) if values else []


def text_of(value: Any) -> str:
    """A recipe's value as a process receives it."""
    if isinstance(value, str):
        return unknown(value) if value.startswith("@fabric.") else value
    if isinstance(value, dict | list | bool) or value is None:
        return json.dumps(_jsonable(value), separators=(",", ":"), ensure_ascii=False)
    return str(value)


def variables(block: YamlMap) -> dict[str, str]:
    return {str(name): text_of(value) for name, value in whole(block).items() if value is not None}


def assignments(block: YamlMap) -> dict[str, Assignment]:
    return {name: Assignment(value, block.at(name)) for name, value in variables(block).items()}


def code_at(block: YamlMap, key: str) -> Assignment | None:
    """Shell code, which a list gives word by word."""
    if not (code := block.get(key)):
        return None
    text = shlex.join(map(text_of, code)) if isinstance(code, list) else text_of(code)
    return Assignment(text, block.at(key))


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _jsonable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_jsonable(inner) for inner in value]
    return value if value is None or isinstance(value, int | float) else text_of(value)


def _count(block: YamlMap, key: str) -> Count | None:
    value = block.get(key)
    if value is None or value == "colocate":
        return None
    if not (str(value).isdecimal() and len(str(value)) < 10):
        raise BrokenFile(f"`{key}` must be a whole number", block.at(key))
    return Count(int(value), block.at(key))


def _option(engines: tuple[YamlMap, ...], key: str, default: Any) -> tuple[Any, Location]:
    given = [(block[key], block.at(key)) for block in engines if key in block]
    return given[0] if given and given[0][0] is not None else (default, engines[-1].where)


def _engine_options(block: YamlMap) -> YamlMap:
    if not isinstance(name := block.get("engine"), str):
        return section(block, "engine")
    options = YamlMap(block.at("engine"))
    options.put("type", name, options.where)
    return options


def _roles(data: YamlMap) -> Iterator[Worker]:
    roles = section(data, "roles")
    for role in ROLES:
        if roles.get(role) is None:
            continue
        block = section(roles, role)
        engines = (_engine_options(block), _engine_options(data))
        yield Worker(
            role,
            str(_option(engines, "type", _DEFAULT_ENGINE)[0]),
            block.where,
            block,
            engines,
            whole(section(block, "args")),
            section(block, "env"),
            _count(block, "nodes"),
            _count(block, "workers"),
            _count(block, "gpus"),
        )


def _backend_roles(data: YamlMap) -> Iterator[Worker]:
    backend, resources = section(data, "backend"), section(data, "resources")
    engine = str(backend.get("type", _DEFAULT_ENGINE))
    disaggregated = any(_count(resources, f"{role}_nodes") for role in ("prefill", "decode"))
    for role in ROLES:
        workers = _count(resources, f"{role}_workers")
        if disaggregated == (role == "agg") or (workers and not workers.value):
            continue
        mode = "aggregated" if role == "agg" else role
        args = section(backend, f"{engine}_config", mode)
        yield Worker(
            role,
            engine,
            args.where,
            YamlMap(args.where),
            (backend,),
            whole(args),
            section(backend, f"{mode}_environment"),
            _count(resources, f"{role}_nodes"),
            workers,
            _backend_gpus(resources, role),
        )


def _backend_gpus(resources: YamlMap, role: str) -> Count | None:
    """A worker's GPUs: as stated, or else an equal share of the role's nodes."""
    if stated := _count(resources, f"gpus_per_{role}"):
        return stated
    nodes, workers = _count(resources, f"{role}_nodes"), _count(resources, f"{role}_workers")
    if not nodes or not workers or not workers.value:
        return None
    if not nodes.value:
        # Decode workers without nodes of their own run beside the prefill workers, at their size.
        return _backend_gpus(resources, "prefill") if role == "decode" else None
    per_node = _count(resources, "gpus_per_node")
    gpus = nodes.value * (per_node.value if per_node else _DEFAULT_GPUS_PER_NODE)
    return Count(gpus // workers.value, nodes.where)
