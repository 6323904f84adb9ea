"""The Pareto frontier of a curve, as the dashboard draws it."""

from collections.abc import Sequence

from reviewbot.benchmarks.results import Measurement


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
