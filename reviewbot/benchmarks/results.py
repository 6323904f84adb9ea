"""The benchmark rows that a sweep uploads, and which point each one measured."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewbot.benchmarks.point import AGENTIC, Point, sku_of
from reviewbot.errors import Unreadable

MAX_ROWS = 20_000

# A point's field by the row's name for it. Decode sizes are left out: a row reports 0 for them
# when there are no decode workers.
_SINGLE_NODE = {"tp": "tp", "pp": "pp", "ep": "ep", "dp_attention": "dp-attn"}
_PREFILL = {f"prefill_{name}": field for name, field in _SINGLE_NODE.items()}
_DEFAULTS = {"pp": 1, "ep": 1, "dp-attn": False}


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
    # The row's plain fields, each spelled in one way.
    traits: Mapping[str, str]
    image: str
    # Seconds end to end, and tokens a second for each GPU. None unless finite.
    latency: float | None
    throughput: float | None
    duration: float | None = None
    # The dashboard's own mark, which ordinary results lack.
    on_normalized_frontier: bool | None = None

    def measures(self, point: Point) -> bool:
        """Whether the row fits the point in all that both say, concurrency aside."""
        return self.curve == curve_of(point) and all(
            self.traits.get(name, value) == value for name, value in _traits(point).items()
        )


def stack_of(point: Point) -> Stack:
    names = (point.model_prefix, point.precision, point.sku, point.framework)
    return Stack(*(name.lower() for name in names))


def curve_of(point: Point) -> Curve:
    fields = point.fields
    lengths = None if point.agentic else (fields["isl"], fields["osl"])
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
        traits={name: word for name, value in row.items() if (word := _word(value))},
        image=image if isinstance(image := row.get("image"), str) else "",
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
    return Curve(stack, "{}/{}".format(*lengths), _word(method) or "none")


def _traits(point: Point) -> dict[str, str]:
    fields = point.fields
    traits = {
        "spec_decoding": fields.get("spec-decoding", "none"),
        "kv_offloading": fields.get("kv-offloading", "none"),
    }
    if not point.multinode:
        traits["is_multinode"] = False
        traits |= _renamed(fields, _SINGLE_NODE)
    else:
        traits["is_multinode"] = True
        if "prefill" in fields:
            traits |= _renamed(fields["prefill"], _PREFILL | {"prefill_num_workers": "num-worker"})
            traits["decode_num_workers"] = nested(fields, "decode", "num-worker")
    return {name: word for name, value in traits.items() if (word := _word(value))}


def _renamed(block: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {name: block.get(field, _DEFAULTS.get(field)) for name, field in names.items()}


def _word(value: object) -> str:
    """`True` and `"true"`, or `8` and `"8"`, are one word. Anything not plain is empty."""
    return str(value).strip().lower() if isinstance(value, str | int) else ""
