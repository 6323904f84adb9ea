"""One job of a sweep."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reviewbot.location import Location
from reviewbot.yamlfile import YamlMap

AGENTIC = "agentic-coding"
FIXED_LENGTH = "fixed-seq-len"
VIDEO = "video-generation"
SCENARIOS = (AGENTIC, FIXED_LENGTH, VIDEO)


@dataclass(frozen=True, eq=False)
class Point:
    """A search-space row at one concurrency (a multi-node fixed-length job has several)."""

    config: str
    scenario: str
    # As upstream's generator writes them: `tp`, `conc`, `prefill`, `kv-offloading`, ...
    fields: Mapping[str, Any]
    # The master config's entry and row, as written.
    entry: YamlMap
    row: YamlMap
    engine: str

    @property
    def where(self) -> Location:
        return self.row.where

    @property
    def image(self) -> str:
        return str(self.fields["image"])

    @property
    def model(self) -> str:
        return str(self.fields["model"])

    @property
    def model_prefix(self) -> str:
        return str(self.fields["model-prefix"])

    @property
    def precision(self) -> str:
        return str(self.fields["precision"])

    @property
    def framework(self) -> str:
        return str(self.fields["framework"])

    @property
    def runner(self) -> str:
        return str(self.fields["runner"])

    @cached_property
    def sku(self) -> str:
        return sku_of(self.runner)

    @property
    def multinode(self) -> bool:
        return bool(self.entry.get("multinode"))

    @property
    def agentic(self) -> bool:
        return self.scenario == AGENTIC

    @property
    def concurrencies(self) -> tuple[int, ...]:
        conc = self.fields["conc"]
        return tuple(conc) if isinstance(conc, list) else (conc,)

    @property
    def label(self) -> str:
        """What tells this point from the others of its config, such as `tp8 ep8 c64`."""
        return f"{self.shape} c{','.join(map(str, self.concurrencies))}".strip()

    @property
    def lengths(self) -> tuple[int, int] | None:
        """ISL and OSL, which only the fixed-length scenario is sure to state."""
        isl, osl = self.fields.get("isl"), self.fields.get("osl")
        return (isl, osl) if isinstance(isl, int) and isinstance(osl, int) else None

    @property
    def shape(self) -> str:
        """The label without the concurrency."""
        fields = self.fields
        words = [f"{fields['isl']}/{fields.get('osl', '?')}"] if "isl" in fields else []
        for role, letter in (("prefill", "P"), ("decode", "D"), ("worker", "W")):
            if (block := fields.get(role)) and block.get("num-worker", 1):
                words.append(f"{block.get('num-worker', 1)}{letter}:{'/'.join(_shape(block))}")
        words += _shape(fields)
        if (drafting := fields.get("spec-decoding", "none")) != "none":
            words.append(drafting)
        if fields.get("kv-offloading", "none") != "none":
            words.append((fields.get("kv-offload-backend") or {}).get("name", "offload"))
        return " ".join(map(str, words))


def sku_of(runner: str) -> str:
    """`cluster:mi355x-amds` is `mi355x`."""
    return runner.rpartition(":")[2].partition("-")[0].lower()


def _shape(block: Mapping[str, Any]) -> list[str]:
    words = [f"{key}{block[key]}" for key in ("tp", "gpus") if key in block]
    for key in ("pp", "ep", "dcp-size", "pcp-size"):
        if block.get(key, 1) != 1:
            words.append(f"{key.removesuffix('-size')}{block[key]}")
    return words + (["dpa"] if block.get("dp-attn") else [])
