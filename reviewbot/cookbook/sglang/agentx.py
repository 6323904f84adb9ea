"""The complete deployments of a page's `<AgentX>` section, which are plain JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from reviewbot.cookbook.fences import router_named
from reviewbot.cookbook.hardware import gpus_named
from reviewbot.cookbook.model import CommandWords, DocumentedCommand, Placed, placed
from reviewbot.launch.model import Launch, Role
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy

Json = dict[str, Any]

_ROLES: tuple[Role, ...] = ("agg", "prefill", "decode")
_CACHE_FLAG = re.compile(r"--(enable-hierarchical-cache|hicache-.*|.*external-linker.*)")
# The keys that lead to blocks, and those whose values are read or are known to start no server.
# Outside a block, any other is taken for provenance unless it holds something like a flag.
_IN_BLOCK = {"blocks", "replace", "block", "diff", "patch"}
_BRANCHES = {"cells", "points", "routers", *_IN_BLOCK}
_LEAVES = {
    "args", "env", "envs", "envRef", "kv", "kvMooncake", "files", "install", "setup", "preamble",
    "ref", "from", "drop", "kind", "role", "cmd", "workers", "nodes_per_worker", "count",
    "count_nodes", "ports", "local_ranks", "gpu_pinning",
}  # fmt: skip
_LIKE_A_SETTING = re.compile(r'"(?:--\w|[A-Z][A-Z0-9]*_\w+["=])')
# The site shows SGLang's router with the second where the data has the first.
_SHOWN_POLICY = ("consistent_hashing", "cache_aware")


@dataclass
class Deployments:
    commands: list[DocumentedCommand] = field(default_factory=list)
    # What is not understood, with its GPU if it has one.
    unknown: list[tuple[str, Placed]] = field(default_factory=list)


def read_deployments(text: str, path: str, export: str, policy: CookbookPolicy) -> Deployments:
    found = Deployments()
    start = re.search(rf"^export const {re.escape(export)}\s*=\s*", text, re.MULTILINE)
    try:
        data = json.JSONDecoder().raw_decode(text, start.end() if start else len(text))[0]
        cells = [dict(cell) for cell in data["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return Deployments([], [("", (f"{export}, which is not AgentX's JSON", Location(path)))])
    found.unknown += [("", (key, Location(path))) for key in _unknown(data | {"cells": []})]
    for index, cell in enumerate(cells):
        gpu = "".join(gpus_named(str(cell.get("hw")), policy)) or str(cell.get("hw", ""))
        offset = text.find(json.dumps(cell.get("id", ""), ensure_ascii=False))
        where = Location(path, text.count("\n", 0, offset) + 1 if offset >= 0 else 0)
        found.unknown += [(gpu, (key, where)) for key in _unknown(cell)]
        try:
            checkpoint = cell["ckpt"].strip()
            for block, selection in _processes(data, index):
                for launch in _launches(block, where, policy):
                    spread = launch.role != "agg" or block.get("nodes_per_worker", 1) > 1
                    found.commands.append(
                        DocumentedCommand(launch, checkpoint, frozenset([gpu]), selection, spread)
                    )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            found.unknown.append((gpu, (f"cells[{index}] of {export}", where)))
    unique: dict[object, DocumentedCommand] = {}
    for one in found.commands:
        launch = one.launch
        key = (
            one.gpus,
            one.checkpoint,
            one.multinode,
            launch.role,
            launch.argv,
            *launch.env.items(),
        )
        unique.setdefault(key, one)
    return replace(found, commands=list(unique.values()))


def _unknown(node: object, parent: str = "", in_block: bool = False) -> Iterator[str]:
    if isinstance(node, list):
        yield from (key for item in node for key in _unknown(item, "", in_block))
    for key, value in node.items() if isinstance(node, dict) else ():
        if parent in ("routers", "patch"):
            yield from _unknown(value, "", in_block)
        elif key in _BRANCHES:
            yield from _unknown(value, key, key in _IN_BLOCK)
        elif key not in _LEAVES and (in_block or _LIKE_A_SETTING.search(json.dumps(value))):
            yield key


def _processes(data: Json, index: int) -> Iterator[tuple[Json, str]]:
    """Every block under each router, point and cache tier, with the words that select it."""
    cell = data["cells"][index]
    for router in cell["routers"]:
        base = _blocks(data, index, router)
        for point in cell.get("points") or [{}]:
            blocks = _patched(base, (point.get("patch") or {}).get(router))
            measured = point.get("kv", "none")
            concurrency = "/".join(map(str, point.get("concs", [])))
            for tier in dict.fromkeys([measured, *cell.get("kv", {}).get("available", [])]):
                selection = (
                    f"AgentX {cell.get('label', index)}, c{concurrency}, {router}, kv {tier}"
                )
                for block in (_with_env(data, one) for one in blocks):
                    yield (
                        block if tier == measured else _in_tier(data, cell, block, tier),
                        selection,
                    )


def _blocks(data: Json, index: int, router: str) -> list[Json]:
    count = len(data["cells"][index]["routers"][router]["blocks"])
    return [_block(data, index, router, position) for position in range(count)]


def _block(data: Json, index: int, router: str, position: int) -> Json:
    cell = data["cells"][index]
    entry = cell["routers"][router]["blocks"][position]
    copied: Json = {}
    if "ref" in entry:
        copied = _block(data, *entry["ref"])
    elif "from" in entry:
        copied = _block(data, index, cell["submitted"], entry["from"])
    kept = {key: value for key, value in copied.items() if key not in entry.get("drop", [])}
    own = {key: value for key, value in entry.items() if key not in ("ref", "from", "drop", "diff")}
    return _with_env(data, _with_diff(kept | own, entry.get("diff")))


def _with_env(data: Json, block: Json) -> Json:
    if "envRef" not in block:
        return block
    return {k: v for k, v in block.items() if k != "envRef"} | {
        "env": data["envs"][block["envRef"]]
    }


def _with_diff(block: Json, diff: Json | None) -> Json:
    if not diff or "block" in diff:
        return diff["block"] if diff else block
    args = {flag: values for flag, *values in block.get("args", [])} | diff.get("args", {})
    env = block.get("env", {}) | diff.get("env", {})
    return block | {
        "args": [[flag, *values] for flag, values in args.items() if values is not None],
        "env": {name: value for name, value in env.items() if value is not None},
    }


def _patched(base: list[Json], patch: list[Json | None] | Json | None) -> list[Json]:
    if isinstance(patch, dict):
        return list(patch["replace"])
    diffs = dict(enumerate(patch or []))
    return [_with_diff(block, diffs.get(position)) for position, block in enumerate(base)]


def _in_tier(data: Json, cell: Json, block: Json, tier: str) -> Json:
    """A worker as the site derives it for a cache tier that was not measured."""
    if block["kind"] != "worker":
        return block
    own = data.get("kvMooncake") if tier == "mooncake" else cell["kv"].get(tier)
    added = (own if block.get("role") != "decode" else None) or {}
    args = [arg for arg in block["args"] if not _CACHE_FLAG.fullmatch(arg[0])]
    env = added.get("env", {}) | block.get("env", {})
    return block | {"args": args + added.get("args", []), "env": env}


def _launches(block: Json, where: Location, policy: CookbookPolicy) -> Iterator[Launch]:
    env = {name: (str(value), where) for name, value in block.get("env", {}).items()}
    words = [word for arg in block.get("args", []) for word in arg]
    if block["kind"] == "worker":
        role = _ROLES[_ROLES.index(block.get("role", "agg"))]
        yield CommandWords(placed(words, where), env).served_by("sglang", where, role)
    elif router := router_named(block["kind"], policy):
        shown = [_SHOWN_POLICY[1] if word == _SHOWN_POLICY[0] else word for word in words]
        for args in (words, shown):
            yield CommandWords(placed([router, *args], where), env).launch(router, "agg", where)
    elif "--model-path" in words:
        raise ValueError("a server of an unknown kind")
