"""Curves as an image file. matplotlib is an optional extra, and is imported only here."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

from reviewbot.benchmarks.chart import Chart, Dot
from reviewbot.errors import InputError
from reviewbot.location import Location
from reviewbot.report.axes import (
    NEW,
    PUBLISHED,
    THROUGHPUT,
    axes_of,
    dots_by_kind,
    labels_of,
    latency_text,
    tick_text,
)
from reviewbot.text import listed, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Without a date, so that the same evidence gives the same file.
_METADATA = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
# `$…$` in a title is not a formula.
_STYLE = {"text.parse_math": False, "svg.hashsalt": "reviewbot", "svg.fonttype": "none"}


def require_plotting(path: Path) -> None:
    """Raises `InputError` for whatever would stop `write_plot`, and is known beforehand."""
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"--plot writes only {listed(_METADATA)} files", Location(str(path)))
    if not path.parent.is_dir():
        raise InputError("cannot be written: its folder does not exist", Location(str(path)))
    if find_spec("matplotlib") is None:
        raise InputError(
            "--plot needs matplotlib: run `pip install '.[plot]'` in reviewbot's clone"
        )


def write_plot(charts: Sequence[Chart], path: Path) -> None:
    """One panel for each of the charts, of which there must be at least one."""
    from matplotlib import style
    from matplotlib.figure import Figure

    columns = math.ceil(math.sqrt(len(charts) / 2))
    rows = math.ceil(len(charts) / columns)
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(8 * columns, 5.2 * rows), layout="constrained")
        for number, chart in enumerate(charts, 1):
            _draw(figure.add_subplot(rows, columns, number), chart)
        try:
            figure.savefig(path, dpi=120, metadata=_METADATA[path.suffix.lower()])
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", Location(str(path))) from None


def _draw(panel: "Axes", chart: Chart) -> None:
    x, y = axes_of(chart)
    panel.plot(*_columns(chart.published_frontier), color=PUBLISHED, linestyle="--", linewidth=1)
    panel.plot(*_columns(chart.frontier), color=NEW, linewidth=1.8)
    for number, (kind, dots) in enumerate(dots_by_kind(chart).items()):
        inside, layer = kind.colour if kind.is_filled else "white", 9 - number
        panel.plot(*_columns(dots), "o", c=kind.colour, mfc=inside, label=kind.name, zorder=layer)
    for label, place in labels_of(chart):
        panel.annotate(label, place, xycoords="axes fraction", ha="center", va="center", fontsize=8)
    panel.set_xticks(x.ticks, map(tick_text, x.ticks))
    panel.set_yticks(y.ticks, map(tick_text, y.ticks))
    panel.set(xlim=(0, x.ticks[-1]), ylim=(0, y.ticks[-1]))
    panel.set(xlabel=latency_text(chart), ylabel=THROUGHPUT)
    panel.grid(color="#e6eaef")
    panel.set_axisbelow(True)
    panel.spines[["top", "right"]].set_visible(False)
    panel.legend(
        loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=4, frameon=False, fontsize=8
    )
    # Spelled out, since the font lacks most of Unicode and XML forbids control characters.
    title = shortened(chart.title.encode("unicode_escape").decode(), 60)
    panel.set_title(title, loc="left", fontweight="bold", pad=44)
    caption = fill(chart.caption, 112, max_lines=3)
    panel.text(0, 1.02, caption, transform=panel.transAxes, fontsize=8.5, va="bottom")


def _columns(dots: Sequence[Dot]) -> tuple[list[float], list[float]]:
    return [dot.latency for dot in dots], [dot.throughput for dot in dots]
