"""The benchmark rows that a sweep uploads, and the curve that each belongs to."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewbot.benchmarks.point import AGENTIC, Point, sku_of
from reviewbot.errors import Unreadable

MAX_ROWS = 20_000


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


@dataclass(frozen=True)
class Measurement:
    curve: Curve
    concurrency: int | None
    # Seconds end to end, and tokens a second for each GPU. None unless finite.
    latency: float | None
    throughput: float | None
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
    sku = sku_of(_word(row.get("hw")))
    return Stack(_word(model), _word(row.get("precision")), sku, _word(row.get("framework")))


def read_measurement(row: Mapping[str, Any]) -> Measurement:
    """Fixed-length rows are flat. Agentic ones are nested, unless the dashboard flattened them."""
    metrics = row.get("request_metrics")
    if row.get("scenario_type") == AGENTIC or metrics is not None:
        lengths = None
        latency = row.get("p90_e2el", nested(metrics, "latency", "e2el", "p90"))
    else:
        lengths = (whole(row.get("isl")), whole(row.get("osl")))
        latency = row.get("median_e2el")
    throughput = row.get("tput_per_gpu", nested(metrics, "throughput", "per_gpu", "total_tput_tps"))
    mark = row.get("isOnNormalizedInteractivityFrontier")
    return Measurement(
        curve=_curve(read_stack(row), lengths, row.get("spec_decoding")),
        concurrency=whole(row.get("conc")),
        latency=finite(latency),
        throughput=finite(throughput),
        duration=finite(nested(metrics, "throughput", "duration_seconds")),
        on_normalized_frontier=mark if isinstance(mark, bool) else None,
    )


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
    word = _word(value)
    return int(word) if word.isdecimal() and len(word) < 19 else None


def _curve(stack: Stack, lengths: tuple[object, object] | None, method: object) -> Curve:
    if lengths is None:
        return Curve(stack, "agentic", "")
    scenario = "/".join("?" if length is None else str(length) for length in lengths)
    return Curve(stack, scenario, _word(method) or "none")


def _word(value: object) -> str:
    """`B200` and `b200`, or `8` and `"8"`, are one word. Anything not plain is empty."""
    return str(value).strip().lower() if isinstance(value, str | int) else ""
