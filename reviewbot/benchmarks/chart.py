"""A curve as plain data, for a report to draw."""

from dataclasses import dataclass
from typing import NamedTuple


class Dot(NamedTuple):
    # Seconds end to end, and tokens a second for each GPU. Both are positive.
    latency: float
    throughput: float
    concurrency: int | None
    is_new: bool
    # Of the curve that it belongs to: the published one, or the one that the sweep makes.
    on_frontier: bool


@dataclass(frozen=True)
class Chart:
    # It comes from the pull request.
    title: str
    # Which latency is drawn: `median` or `P90`.
    statistic: str
    dots: tuple[Dot, ...]
    # The corners of each frontier, fastest first.
    frontier: tuple[Dot, ...]
    published_frontier: tuple[Dot, ...]
    # Sentences of reviewbot's own.
    caption: str
