"""Whether a role's parallelism is what a row of the master config says."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from reviewbot.launch.flags.model import Settings
from reviewbot.launch.recipes.schema import Count, Worker
from reviewbot.location import Location


class Mismatch(NamedTuple):
    """A field of the row, with the row's value and the one that the recipe comes to."""

    field: str
    wanted: object
    found: object
    where: Location
    role: str = ""

    def __str__(self) -> str:
        wanted, found = (_spelled(value) for value in (self.wanted, self.found))
        subject = f"the {self.role} role's " if self.role else ""
        return f"{subject}`{self.field}` is {found} in the recipe but {wanted} in the master config"


def gpus_of(row: Mapping[str, Any]) -> int:
    """The GPUs of one worker. Expert and decode-context parallelism add none."""
    return int(row.get("gpus-per-worker") or row["tp"] * row.get("pp", 1) * row.get("pcp-size", 1))


def count_mismatch(field: str, wanted: object, count: Count | None) -> Iterator[Mismatch]:
    """A count that the recipe leaves out is taken from the row, and so agrees."""
    if count and count.value != wanted:
        yield Mismatch(field, wanted, count.value, count.where)


def parallelism_mismatches(
    row: Mapping[str, Any], worker: Worker, settings: Settings
) -> Iterator[Mismatch]:
    for field, (found, *names) in _as_row(row, worker.engine, settings).items():
        wanted = row.get(field, False if field == "dp-attn" else 1)
        if found != wanted:
            where = next((settings[name].where for name in names if name in settings), worker.where)
            yield Mismatch(field, wanted, found, where)
    if worker.engine == "tokenspeed" and (shards := settings.get("moe-tp-size")):
        # The row has no such field: the GPUs that expert parallelism leaves shard each expert.
        wanted = row["tp"] // (row.get("ep") or 1)
        if shards.number != wanted:
            yield Mismatch("moe-tp-size", wanted, shards.value, shards.where)


def _as_row(row: Mapping[str, Any], engine: str, settings: Settings) -> dict[str, tuple[Any, ...]]:
    """The row fields that an engine's settings come to, each followed by the names behind it."""

    def size(name: str) -> tuple[int, str]:
        return int(settings[name].number or 1) if name in settings else 1, name

    def switch(name: str) -> tuple[bool, str]:
        return settings.is_on(name), name

    tp, dp = size("tensor-parallel-size"), size("data-parallel-size")
    common = {"pp": size("pipeline-parallel-size")}
    common["dcp-size"] = size("decode-context-parallel-size")
    # In vLLM and ATOM a switch spreads the experts over all of a worker's GPUs.
    spread = switch("enable-expert-parallel")
    match engine:
        case "sglang":
            # SGLang's tensor parallel size includes the ranks of prefill context parallelism.
            shards = row.get("pcp-size") or 1
            tp = (tp[0] // shards if tp[0] % shards == 0 else tp[0], tp[1])
            attention = switch("enable-dp-attention")
            return {"tp": tp, "ep": size("expert-parallel-size"), "dp-attn": attention, **common}
        case "vllm":
            gpus = tp[0] * dp[0]
            ep = (row.get("ep", 1) if row.get("ep", 1) > 1 else gpus) if spread[0] else 1
            own = {"tp": (gpus, tp[1], dp[1]), "ep": (ep, spread[1]), "dp-attn": (dp[0] > 1, dp[1])}
            return own | common
        case "trtllm":
            experts, attention = size("moe-expert-parallel-size"), switch("enable-attention-dp")
            return {"tp": tp, "ep": experts, "dp-attn": attention, **common}
        case "atom":
            ep = row["tp"] if spread[0] else 1
            return {"ep": (ep, spread[1]), "dp-attn": switch("enable-dp-attention"), **common}
        case "tokenspeed":
            # With DP attention, a row's `tp` may count the GPUs of all replicas.
            gpus = tp[0] if tp[0] == row["tp"] else tp[0] * dp[0]
            ranks = size("expert-parallel-size")
            ranks = (gpus, spread[1]) if spread[0] and ranks[0] == 1 else ranks
            return {"tp": (gpus, tp[1]), "ep": ranks, "dp-attn": (dp[0] > 1, dp[1]), **common}
    return {"tp": tp} if tp[1] in settings else {}


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else f"`{value}`"
