"""What both pictures of a curve have in common: scales, colours, names and labels."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from reviewbot.benchmarks.chart import Chart, Dot

MAX_LABELS = 24

THROUGHPUT = "Throughput (tokens/s per GPU)"

# As shares of the width and the height, from the lower left.
Place = tuple[float, float]


class Kind(NamedTuple):
    name: str
    colour: str
    is_filled: bool


NEW, PUBLISHED = "#0969da", "#8c959f"
# By whether a dot is new, and whether it is on its frontier. Earlier ones are drawn on top.
KINDS = {
    (True, True): Kind("sweep, on the frontier", NEW, True),
    (True, False): Kind("sweep, dominated", "#d1500c", False),
    (False, True): Kind("published frontier", PUBLISHED, True),
    (False, False): Kind("published, dominated", PUBLISHED, False),
}


@dataclass(frozen=True)
class Axis:
    """Linear, from zero to its last tick."""

    ticks: tuple[float, ...]

    def share(self, value: float) -> float:
        return value / self.ticks[-1]


def axes_of(chart: Chart) -> tuple[Axis, Axis]:
    dots = chart.dots
    return _axis(max(dot.latency for dot in dots)), _axis(max(dot.throughput for dot in dots))


def _axis(largest: float) -> Axis:
    """At most six round steps, with some room after the largest value."""
    reach = largest * 1.04
    power = 10.0 ** math.floor(math.log10(reach / 6))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * 6 >= reach)
    return Axis(tuple(step * count for count in range(math.ceil(reach / step) + 1)))


def tick_text(value: float) -> str:
    return f"{value:,.6g}"


def latency_text(chart: Chart) -> str:
    return f"End-to-end latency, {chart.statistic} (s)"


def dots_by_kind(chart: Chart) -> dict[Kind, list[Dot]]:
    """Only the kinds that it has."""
    found = {
        kind: [dot for dot in chart.dots if (dot.is_new, dot.on_frontier) == key]
        for key, kind in KINDS.items()
    }
    return {kind: dots for kind, dots in found.items() if dots}


def place_of(dot: Dot, axes: tuple[Axis, Axis]) -> Place:
    return axes[0].share(dot.latency), axes[1].share(dot.throughput)


def labels_of(chart: Chart) -> list[tuple[str, Place]]:
    """The concurrencies of the sweep's dots, each with its middle, as far as they hide nothing."""
    axes = axes_of(chart)
    taken = [place_of(dot, axes) for dot in chart.dots]
    ranked = sorted(chart.dots, key=lambda dot: (not dot.on_frontier, -dot.throughput))
    labels = []
    for dot in [dot for dot in ranked if dot.is_new and dot.concurrency][:MAX_LABELS]:
        across, up = place_of(dot, axes)
        # Nothing of a curve lies above its frontier.
        spots = [(across - 0.025, up + 0.045), (across + 0.035, up - 0.025)]
        for x, y in spots if dot.on_frontier else spots[1:]:
            if x > 0.01 and all(abs(x - a) > 0.033 or abs(y - b) > 0.04 for a, b in taken):
                labels.append((f"c{dot.concurrency:.7g}", (x, y)))
                taken += [(x - 0.015, y), (x + 0.015, y)]
                break
    return labels
