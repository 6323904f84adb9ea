"""Curves as Mermaid diagrams, which GitHub draws in a comment or a job's summary.

`xychart` spaces its values evenly and has no single points. `quadrantChart` puts each point exactly
where it is told, but has nothing else. So ticks and the legend are labelled points here, and a line
is a row of small ones. No text of the pull request enters a diagram: the title stands above it.
"""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from reviewbot.benchmarks.chart import Chart, Dot
from reviewbot.escape import code, markdown
from reviewbot.report.axes import (
    NEW,
    PUBLISHED,
    THROUGHPUT,
    Place,
    axes_of,
    dots_by_kind,
    labels_of,
    latency_text,
    place_of,
    tick_text,
)
from reviewbot.text import counted, shortened

# Mermaid refuses a diagram of more than 50,000 characters, and a comment has other things to say.
MAX_CHARACTERS = 24_000

_WIDTH, _HEIGHT = 720, 440
# The edges of the plot, as shares of the diagram. The margins hold the ticks and the legend.
_LEFT, _RIGHT, _BOTTOM, _TOP = 0.09, 0.95, 0.09, 0.86
# Pixels between the points of a line.
_SPACING = 9
_PAPER, _INK = "#ffffff", "#1f2328"

# The colours are fixed, so that the picture reads on a dark page too.
_CONFIG = {
    "quadrantChart": {"chartWidth": _WIDTH, "chartHeight": _HEIGHT, "pointTextPadding": 7},
    "themeVariables": {
        **{f"quadrant{number}Fill": _PAPER for number in (1, 2, 3, 4)},
        "quadrantInternalBorderStrokeFill": _PAPER,
        "quadrantPointTextFill": _INK,
    },
}


def curve_blocks(charts: Sequence[Chart], room: int = MAX_CHARACTERS) -> list[str]:
    """Blocks of Markdown. Charts that would take them past `room` characters are only counted."""
    blocks = []
    for chart in charts:
        title, caption = code(shortened(chart.title, 200)), markdown(shortened(chart.caption, 600))
        block = f"Curve {title}. {caption}\n\n```mermaid\n{diagram(chart)}\n```"
        if len(block) <= room:
            blocks.append(block)
            room -= len(block)
    if left_out := len(charts) - len(blocks):
        curves = counted(left_out, "curve")
        blocks.append(f"No room to draw {curves}. `reviewbot verify --plot FILE` draws them all.")
    return blocks


def diagram(chart: Chart) -> str:
    x, y = axes = axes_of(chart)

    def place(dot: Dot) -> Place:
        return _inside(*place_of(dot, axes))

    lines = [
        f"%%{{init: {json.dumps(_CONFIG)}}}%%",
        "quadrantChart",
        f'x-axis "{latency_text(chart)}"',
        f'y-axis "{THROUGHPUT}"',
        "classDef t radius: 0",
        "classDef g radius: 1, color: #d0d7de",
        f"classDef n radius: 2, color: {NEW}",
        f"classDef p radius: 1, color: {PUBLISHED}",
    ]
    # Mermaid draws the first point last, and so on top.
    for number, (kind, dots) in enumerate(dots_by_kind(chart).items()):
        fill = kind.colour if kind.is_filled else _PAPER
        ring = f"stroke-color: {kind.colour}, stroke-width: 2px"
        lines.append(f"classDef k{number} radius: 4, color: {fill}, {ring}")
        lines.append(_point(f"k{number}", (0.2 + 0.22 * number, 0.97), kind.name))
        lines += (_point(f"k{number}", place(dot)) for dot in dots)
    for style, corners in (("n", chart.frontier), ("p", chart.published_frontier)):
        lines += (_point(style, each) for each in _line(list(map(place, corners))))
    lines += (_point("g", _inside(x.share(a), y.share(b))) for a in x.ticks for b in y.ticks)
    lines += (_text(tick_text(tick), (x.share(tick), -0.06)) for tick in x.ticks)
    lines += (_text(tick_text(tick), (-0.05, y.share(tick))) for tick in y.ticks)
    lines += (_text(*label) for label in labels_of(chart))
    return "\n".join(lines)


def _inside(across: float, up: float) -> Place:
    return _LEFT + across * (_RIGHT - _LEFT), _BOTTOM + up * (_TOP - _BOTTOM)


def _point(style: str, place: Place, label: str = " ") -> str:
    return f'"{label}":::{style}: [{place[0]:.3f}, {place[1]:.3f}]'


def _text(text: str, middle: Place) -> str:
    across, up = _inside(*middle)
    # A label hangs below its point.
    return _point("t", (across, up + 0.03), text)


def _line(corners: Sequence[Place]) -> Iterator[Place]:
    for (left, low), (right, high) in pairwise(corners):
        steps = round(math.hypot((right - left) * _WIDTH, (high - low) * _HEIGHT) / _SPACING)
        for step in range(1, steps):
            yield left + (right - left) * step / steps, low + (high - low) * step / steps
