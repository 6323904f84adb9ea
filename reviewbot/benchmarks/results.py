"""The benchmark rows that a sweep uploads, and the curve that each belongs to."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import AGENTIC, Point, sku_of
from reviewbot.errors import Unreadable

MAX_ROWS = 20_000

_ROLES = ("prefill", "decode")


class Stack(NamedTuple):
    """A model as one engine serves it on one kind of GPU."""

    model: str
    precision: str
    sku: str
    framework: str

    def __str__(self) -> str:
        return " ".join(self)


class Curve(NamedTuple):
    """One line of the dashboard. Config key, image, topology and offload never split it."""

    stack: Stack
    scenario: str
    # Empty on an agentic curve, which mixes methods.
    speculation: str

    def __str__(self) -> str:
        method = "" if self.speculation == "none" else self.speculation
        return f"{self.stack} {self.scenario} {method}".rstrip()

    @property
    def statistic(self) -> str:
        """The one by which the dashboard draws its times."""
        return "P90" if self.scenario == "agentic" else "median"


class Workers(NamedTuple):
    number: int
    tp: int
    ep: int
    dp_attention: bool

    def __str__(self) -> str:
        words = [f"tp{self.tp}", *[f"ep{self.ep}"] * (self.ep > 1), *["dpa"] * self.dp_attention]
        return f"{self.number}×" * (self.number > 1) + "/".join(words)


class Slot(NamedTuple):
    """A point's place on its curve, as far as results tell it. Several points may share one."""

    # One entry for an aggregated server; otherwise prefill, then decode.
    workers: tuple[Workers, ...]
    offloads: bool
    concurrency: int | None

    def __str__(self) -> str:
        shape = "+".join(map(str, self.workers)) + " offload" * self.offloads
        return f"{shape} c{self.concurrency or '?'}".strip()


@dataclass(frozen=True)
class Measurement:
    """Times are medians, or P90 on an agentic curve. A metric is None unless it is finite."""

    curve: Curve
    slot: Slot
    image: str
    # With the concurrency, it tells one recipe's result from another's. Empty on old rows.
    fingerprint: str
    # Tokens a second for each GPU.
    throughput: float | None
    # Seconds: end to end, and to the first token.
    latency: float | None
    ttft: float | None
    # Tokens a second for each user: between tokens, as a mean, and over the whole request.
    interactivity: float | None
    mean_interactivity: float | None
    normalized_interactivity: float | None
    # Seconds for which an agentic replay ran.
    duration: float | None = None
    # The dashboard's own mark, which ordinary results lack.
    on_normalized_frontier: bool | None = None


def stack_of(point: Point) -> Stack:
    names = (point.model_prefix, point.precision, point.sku, point.framework)
    return Stack(*(name.lower() for name in names))


def curve_of(point: Point) -> Curve:
    fields = point.fields
    lengths = None if point.agentic else (whole(fields.get("isl")), whole(fields.get("osl")))
    return _curve(stack_of(point), lengths, fields.get("spec-decoding"))


def slots_of(point: Point) -> list[Slot]:
    fields = point.fields
    blocks = [fields[name] for name in WORKER_BLOCKS if fields.get(name)] or [fields]
    workers = (_workers(*map(each.get, ("num-worker", "tp", "ep", "dp-attn"))) for each in blocks)
    shape = _running(workers, fields.get("disagg"))
    offloads = fields.get("kv-offloading", "none") != "none"
    return [Slot(shape, offloads, conc) for conc in point.concurrencies]


def rows_in(files: Mapping[str, Any], artifact: str) -> Iterator[Mapping[str, Any]]:
    """The rows of an artifact whose files each hold one row or a list of them."""
    for name, content in sorted(files.items()):
        rows = content if isinstance(content, list) else [content]
        if len(rows) > MAX_ROWS:
            raise Unreadable(f"the artifact `{artifact}` is past the limit of {MAX_ROWS:,} rows")
        if not all(isinstance(row, Mapping) for row in rows):
            raise Unreadable(f"`{name}` in the artifact `{artifact}` does not hold result rows")
        yield from rows


def read_stack(row: Mapping[str, Any]) -> Stack:
    model = row.get("infmax_model_prefix") or row.get("model_prefix")
    sku = sku_of(word(row.get("hw")))
    return Stack(word(model), word(row.get("precision")), sku, word(row.get("framework")))


def read_slot(row: Mapping[str, Any]) -> Slot:
    sizes = ("tp", "ep", "dp_attention")
    if word(row.get("is_multinode")) == "true":
        names = ("num_workers", *sizes)
        workers = [_workers(*(row.get(f"{role}_{n}") for n in names)) for role in _ROLES]
    else:
        workers = [_workers(1, *(row.get(name, row.get(f"decode_{name}")) for name in sizes))]
    offloading = word(row.get("kv_offloading") or row.get("offload_mode"))
    shape = _running(workers, row.get("disagg"))
    return Slot(shape, offloading not in ("", "none", "off"), whole(row.get("conc")))


def has_failed(row: Mapping[str, Any]) -> bool:
    """A job that fails uploads a row too, which stays when the job is run again."""
    is_failed = nested(row, "benchmark_outcome", "status") == "failed"
    return is_failed or row.get("num_requests_successful") == 0


def read_measurement(row: Mapping[str, Any]) -> Measurement:
    """Fixed-length rows are flat. Agentic ones are nested, unless the dashboard flattened them."""
    metrics = row.get("request_metrics")
    is_agentic = row.get("scenario_type") == AGENTIC or metrics is not None
    lengths = None if is_agentic else (whole(row.get("isl")), whole(row.get("osl")))
    usual = "p90" if is_agentic else "median"

    def metric(name: str, statistic: str = usual) -> float | None:
        return finite(row.get(f"{statistic}_{name}", nested(metrics, "latency", name, statistic)))

    def interactivity(statistic: str) -> float | None:
        # The dashboard derives an agentic point's from the time between tokens.
        gap = is_agentic and (metric("full_response_itl", statistic) or metric("itl", statistic))
        derived = finite(1 / gap) if gap else metric("intvty", statistic)
        return finite(row.get(f"{statistic}_intvty")) or derived

    throughput = row.get("tput_per_gpu", nested(metrics, "throughput", "per_gpu", "total_tput_tps"))
    mark = row.get("isOnNormalizedInteractivityFrontier")
    return Measurement(
        curve=_curve(read_stack(row), lengths, row.get("spec_decoding")),
        slot=read_slot(row),
        image=image_name(row.get("image")),
        fingerprint=word(row.get("recipe_fingerprint")),
        throughput=finite(throughput),
        latency=metric("e2el"),
        ttft=metric("ttft"),
        interactivity=interactivity(usual),
        mean_interactivity=interactivity("mean"),
        normalized_interactivity=metric("e2e_norm_intvty"),
        duration=finite(nested(metrics, "throughput", "duration_seconds")),
        on_normalized_frontier=mark if isinstance(mark, bool) else None,
    )


def image_name(written: object) -> str:
    """As the dashboard spells it."""
    return word(written).replace("#", "/")


def nested(data: object, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data


def finite(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    try:
        return float(value) if math.isfinite(value) else None
    except OverflowError:
        return None


def whole(value: object) -> int | None:
    """Shell code writes some counts as strings."""
    text = word(value)
    return int(text) if text.isdecimal() and len(text) < 19 else None


def word(value: object) -> str:
    """`B200` and `b200`, or `8` and `"8"`, are one word. Anything not plain is empty."""
    return str(value).strip().lower() if isinstance(value, str | int) else ""


def _workers(number: object, tp: object, ep: object, dp_attention: object) -> Workers:
    count = 1 if number is None else whole(number) or 0
    return Workers(count, whole(tp) or 0, whole(ep) or 1, word(dp_attention) == "true")


def _running(workers: Iterable[Workers], disaggregated: object) -> tuple[Workers, ...]:
    """An aggregated server's second role is written with no workers, or as a copy of its first."""
    running = tuple(each for each in workers if each.number and each.tp)
    return running[:1] if word(disaggregated) == "false" else running


def _curve(stack: Stack, lengths: tuple[object, object] | None, method: object) -> Curve:
    if lengths is None:
        return Curve(stack, "agentic", "")
    scenario = "/".join("?" if length is None else str(length) for length in lengths)
    return Curve(stack, scenario, word(method) or "none")
