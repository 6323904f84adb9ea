"""From a master config entry to its points, as upstream's matrix generator expands it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from reviewbot.benchmarks.clusters import node_of
from reviewbot.benchmarks.master import BrokenConfig
from reviewbot.benchmarks.point import AGENTIC, FIXED_LENGTH, Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.yamlfile import YamlList, YamlMap

MAX_POINTS_PER_CONFIG = 2_000
MAX_CONCURRENCY = 10_000_000

WORKER_BLOCKS = ("prefill", "decode", "worker")

_IDENTITY = ("image", "model", "model-prefix", "precision", "framework", "runner")
_INHERITED = ("router", "kv-p2p-transfer")
_RANGE = ("conc-list", "conc-start", "conc-end")
_SIZES = {"pp": 1, "dcp-size": 1, "pcp-size": 1}
_COUNTS = ("tp", "ep", *_SIZES, "gpus-per-worker")


def points_of(project: Project, key: str, entry: YamlMap) -> tuple[Point, ...]:
    """Raises `BrokenFile` for an entry that upstream could not expand either."""
    points: list[Point] = []
    jobs = 0
    try:
        identity = {name: _text(entry, name) for name in _IDENTITY}
        engine = project.policy.layout.engines.get(identity["framework"], identity["framework"])
        for scenario, block, row in _rows(entry):
            for fields in _jobs(project, identity, entry, scenario, block, row):
                points.append(Point(key, scenario, fields, entry, row, engine))
                jobs += len(points[-1].concurrencies)
                if jobs > MAX_POINTS_PER_CONFIG:
                    limit = f"it is past the limit of {MAX_POINTS_PER_CONFIG:,} points per config"
                    raise BrokenFile(limit, row.where)
    except BrokenFile as error:
        raise BrokenConfig(key, error.reason, error.where) from None
    return tuple(points)


def _rows(entry: YamlMap) -> Iterator[tuple[str, YamlMap, YamlMap]]:
    if "scenarios" not in entry and "seq-len-configs" in entry:
        # Before there were scenarios, everything was fixed length.
        blocks = [(FIXED_LENGTH, block) for block in _mappings(entry, "seq-len-configs")]
    elif isinstance(scenarios := entry.get("scenarios"), YamlMap):
        blocks = [
            (str(name), block)
            for name in scenarios
            if scenarios[name] is not None
            for block in _mappings(scenarios, name)
        ]
    else:
        raise BrokenFile("`scenarios` must be a mapping", entry.at("scenarios"))
    for scenario, block in blocks:
        for name in WORKER_BLOCKS:
            if name in block:
                raise BrokenFile(f"`{name}` belongs in a row of `search-space`", block.at(name))
        for row in _mappings(block, "search-space"):
            yield scenario, block, row


def _jobs(
    project: Project,
    identity: Mapping[str, str],
    entry: YamlMap,
    scenario: str,
    block: YamlMap,
    row: YamlMap,
) -> Iterator[dict[str, Any]]:
    multinode = bool(entry.get("multinode"))
    fields: dict[str, Any] = {
        **{name: entry[name] for name in _INHERITED if entry.get(name) is not None},
        # Fields that upstream adds later are carried along, so that changing one is a change.
        **{k: v for k, v in block.items() if k not in ("search-space", "dram-utilization")},
        **{k: v for k, v in row.items() if k not in _RANGE and v is not None},
        **identity,
        **_topology(row, multinode, scenario),
        "spec-decoding": _text(row, "spec-decoding", "none"),
    }
    if multinode or scenario != AGENTIC:
        fields["disagg"] = bool(entry.get("disagg"))
    if not isinstance(fields.get("kv-offload-backend", {}), dict):
        fields["kv-offload-backend"] = {"name": fields["kv-offload-backend"]}
    if scenario == FIXED_LENGTH:
        fields |= _fixed_length(project, block, identity["model-prefix"])
    elif scenario == AGENTIC:
        fields |= _agentic(project, block, row, fields)
    concurrencies = _concurrencies(row)
    if multinode and scenario != AGENTIC:
        yield fields | {"conc": concurrencies}
        return
    for conc in concurrencies:
        job = fields | {"conc": [conc] if multinode else conc}
        if scenario == AGENTIC:
            job["exp-name"] = _agentic_name(fields, conc)
        yield job


def _topology(row: YamlMap, multinode: bool, scenario: str) -> dict[str, Any]:
    blocks = [name for name in WORKER_BLOCKS if row.get(name) is not None]
    if multinode and not blocks and scenario in (AGENTIC, FIXED_LENGTH):
        raise BrokenFile("a multi-node row needs `prefill` and `decode`, or `worker`", row.where)
    if blocks:
        return {name: _worker(row, name) for name in blocks}
    if "tp" not in row and scenario not in (AGENTIC, FIXED_LENGTH):
        return {}
    return {**_SIZES, "ep": 1, **_counts(row), "dp-attn": bool(row.get("dp-attn"))}


def _worker(row: YamlMap, name: str) -> dict[str, Any]:
    block = row[name]
    if not isinstance(block, YamlMap):
        raise BrokenFile(f"`{name}` must be a mapping", row.at(name))
    settings = block.get("additional-settings") or []
    if not isinstance(settings, list) or not all(isinstance(item, str) for item in settings):
        reason = "`additional-settings` must be a list of `NAME=value` strings"
        raise BrokenFile(reason, block.at("additional-settings"))
    if "num-worker" in block:
        _integer(block, "num-worker", least=0)
    return {**_SIZES, **block, **_counts(block)}


def _counts(block: YamlMap) -> dict[str, int]:
    stated = (name for name in _COUNTS if name == "tp" or block.get(name) is not None)
    return {name: _integer(block, name, least=0) for name in stated}


def _concurrencies(row: YamlMap) -> list[int]:
    if row.get("conc-list") is not None:
        values = row["conc-list"]
        if not (isinstance(values, list) and values and all(map(_is_concurrency, values))):
            reason = (
                f"`conc-list` must list whole numbers from 1 to the limit of {MAX_CONCURRENCY:,}"
            )
            raise BrokenFile(reason, row.at("conc-list"))
        return list(values)
    conc, end = _integer(row, "conc-start"), _integer(row, "conc-end")
    if end > MAX_CONCURRENCY:
        raise BrokenFile(f"`conc-end` is past the limit of {MAX_CONCURRENCY:,}", row.at("conc-end"))
    if conc > end:
        raise BrokenFile("`conc-start` is above `conc-end`", row.at("conc-start"))
    values = []
    while conc < end:
        values.append(conc)
        conc *= 2
    return [*values, end]


def _is_concurrency(value: object) -> bool:
    return type(value) is int and 1 <= value <= MAX_CONCURRENCY


def _fixed_length(project: Project, block: YamlMap, prefix: str) -> dict[str, Any]:
    isl, osl = _integer(block, "isl"), _integer(block, "osl")
    lengths = f"{isl // 1024}k{osl // 1024}k" if not isl % 1024 + osl % 1024 else f"{isl}_{osl}"
    return {
        "max-model-len": isl + osl + project.policy.layout.context_margin,
        "exp-name": f"{prefix}_{lengths}",
        "run-eval": False,
    }


def _agentic(
    project: Project, block: YamlMap, row: YamlMap, fields: Mapping[str, Any]
) -> dict[str, Any]:
    offloading = _text(row, "kv-offloading", "none")
    added = {
        "kv-offloading": offloading,
        "duration": fields.get("duration", project.policy.layout.agentic_duration),
        "scenario-type": AGENTIC,
    }
    worker = fields.get("prefill") or fields.get("worker") or fields
    if "gpus-per-worker" in worker and "dram-utilization" not in block:
        return added
    if offloading != "dram":
        return added | {"total-cpu-dram-gb": 0}
    gigabytes = _dram_gigabytes(project, block, fields["runner"], worker)
    return added if gigabytes is None else added | {"total-cpu-dram-gb": gigabytes}


def _dram_gigabytes(
    project: Project, block: YamlMap, runner: str, worker: Mapping[str, Any]
) -> int | None:
    """The worker's share of its node's memory; None where the repository does not give it."""
    node = node_of(project, runner)
    share = block.get("dram-utilization")
    if share is None or node is None or "available-cpu-dram-mib" not in node:
        return None
    if type(share) not in (int, float) or not 0 < share <= 1:
        reason = "`dram-utilization` must be a number between 0 and 1"
        raise BrokenFile(reason, block.at("dram-utilization"))
    mebibytes = min(_integer(node, "available-cpu-dram-mib"), project.policy.layout.max_dram_mib)
    node_gpus = _integer(node, "gpus-per-node")
    gpus = min(worker.get("tp", 1) * worker.get("pp", 1) * worker.get("pcp-size", 1), node_gpus)
    return int(mebibytes * 2**20 * Fraction(str(share)) * gpus / node_gpus / 10**9)


def _agentic_name(fields: Mapping[str, Any], conc: int) -> str:
    offloading = fields["kv-offloading"]
    backend = fields.get("kv-offload-backend", {}).get("name")
    offload = "kvnone" if offloading == "none" else f"kv{offloading}-{backend}"
    workers = [_worker_tag(name[0], fields[name]) for name in WORKER_BLOCKS if name in fields]
    if workers:
        parts = [*workers, f"conc{conc}", *([] if offloading == "none" else [offload])]
    else:
        spec = fields["spec-decoding"]
        parts = [f"tp{fields['tp']}", f"conc{conc}", offload]
        parts += [] if spec == "none" else [f"spec-{spec}"]
    return "_".join([fields["model-prefix"], *parts])


def _worker_tag(letter: str, worker: Mapping[str, Any]) -> str:
    experts = f"ep{worker['ep']}" if worker.get("ep", 1) != 1 else ""
    attention = "dpa" if worker.get("dp-attn") else ""
    return f"{letter}{worker.get('num-worker', 1)}x{worker['tp']}{experts}{attention}"


def _text(owner: YamlMap, key: str, default: str | None = None) -> str:
    value = default if owner.get(key) is None else owner[key]
    if not isinstance(value, str):
        raise BrokenFile(
            f"`{key}` {'must be text' if key in owner else 'is missing'}", owner.at(key)
        )
    return value


def _integer(owner: YamlMap, key: str, least: int = 1) -> int:
    value = owner.get(key)
    if type(value) is not int or not least <= value < 2**63:
        fault = f"must be a whole number of at least {least}" if key in owner else "is missing"
        raise BrokenFile(f"`{key}` {fault}", owner.at(key))
    return value


def _mappings(owner: YamlMap, key: Any) -> list[YamlMap]:
    items = owner.get(key)
    if not isinstance(items, YamlList) or not all(isinstance(item, YamlMap) for item in items):
        raise BrokenFile(f"`{key}` must be a list of mappings", owner.at(key))
    return items
