"""The Pareto frontiers of a curve, as the dashboard draws them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from reviewbot.benchmarks.results import Measurement

# Interactivity, then throughput.
Corner = tuple[float, float]


def is_plottable(row: Measurement) -> bool:
    return (row.latency or 0) > 0 and (row.throughput or 0) > 0


def frontier(rows: Sequence[Measurement]) -> list[Measurement]:
    """The rows that no faster row beats in throughput, fastest first.

    A plateau counts at each latency; a duplicate counts once.
    """
    kept: list[Measurement] = []
    for row in sorted(filter(is_plottable, rows), key=lambda row: (_x(row), -_y(row))):
        best = kept[-1] if kept else None
        if best is None or _y(row) > _y(best) or (_y(row) == _y(best) and _x(row) > _x(best)):
            kept.append(row)
    if any(row.on_normalized_frontier is not None for row in rows):
        return [row for row in kept if row.on_normalized_frontier]
    return kept


def _x(row: Measurement) -> float:
    return row.latency or 0.0


def _y(row: Measurement) -> float:
    return row.throughput or 0.0


def corners(pairs: Iterable[tuple[float | None, float | None]]) -> list[Corner]:
    """The pairs of positive numbers that no other matches in both, by rising interactivity."""
    kept: list[Corner] = []
    for x, y in sorted(((x, y) for x, y in pairs if x and y and x > 0 and y > 0), reverse=True):
        if not kept or y > kept[-1][1]:
            kept.append((x, y))
    return kept[::-1]


def throughput_at(line: Sequence[Corner], interactivity: float) -> float | None:
    """On the straight line between two corners, which is not extended.

    The first corner also serves any lower interactivity. Nothing serves one beyond the last.
    """
    if line and interactivity < line[0][0]:
        return line[0][1]
    for (left, high), (right, low) in pairwise(line):
        if left < interactivity < right:
            return high + (low - high) * ((interactivity - left) / (right - left))
    return dict(line).get(interactivity)
