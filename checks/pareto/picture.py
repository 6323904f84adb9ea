"""A curve's results, old and new, as data to draw."""

from collections.abc import Sequence

from reviewbot.benchmarks.chart import Chart, Dot
from reviewbot.benchmarks.results import Measurement
from reviewbot.errors import Skipped, Unreadable
from reviewbot.facts.core import Facts
from reviewbot.facts.published import published_curve
from reviewbot.text import counted

from .changes import frontier_shift
from .curves import Coverage, kept_rows
from .frontier import frontier

# No real result comes near these, and no axis could be drawn far beyond them.
LEAST, MOST = 1e-6, 1e12


def chart_of(facts: Facts, curve: Coverage) -> Chart:
    try:
        published, kept = published_curve(facts, curve.points[0]), kept_rows(facts, curve)
        shift = frontier_shift(published, [*curve.rows, *kept])
        remark = shift.text if shift else "" if published else "Nothing is published for it."
    except (Skipped, Unreadable):
        published, kept, remark = (), [], "The published results were not read."
    before, after = frontier(published), frontier([*curve.rows, *kept])
    # By identity, since a duplicate is on the frontier only once.
    leading, new = {*map(id, before), *map(id, after)}, set(map(id, curve.rows))

    def dots(rows: Sequence[Measurement]) -> tuple[Dot, ...]:
        return tuple(
            Dot(x, y, row.slot.concurrency, id(row) in new, id(row) in leading)
            for row in rows
            if LEAST < (x := row.latency or 0) < MOST and LEAST < (y := row.throughput or 0) < MOST
        )

    count = f"On the frontier: {len(after)} of {counted(len(curve.rows) + len(kept), 'point')}."
    return Chart(
        title=str(curve.curve),
        statistic=curve.curve.statistic,
        dots=dots([*published, *curve.rows]),
        frontier=dots(after),
        published_frontier=dots(before),
        caption=f"{count} {remark}".strip(),
    )
