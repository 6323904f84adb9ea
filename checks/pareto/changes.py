"""What a sweep does to a published curve: to each point, and to its frontier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from reviewbot.benchmarks.results import Measurement, slots_of
from reviewbot.engine.finding import Finding, Status, warn
from reviewbot.engine.published import no_published
from reviewbot.facts.core import Facts
from reviewbot.policy.published import PublishedPolicy
from reviewbot.text import counted, listed

from .curves import Coverage, by_curve
from .frontier import corners, throughput_at
from .removals import removed_slots

# Each field's name in a message, and whether more is better.
_METRICS = {
    "throughput": ("throughput", True),
    "interactivity": ("interactivity", True),
    "normalized_interactivity": ("normalized interactivity", True),
    "latency": ("end-to-end latency", False),
    "ttft": ("time to first token", False),
}
_EXPLAIN = "If this is not intended, find the cause before the results are published."


class _Change(NamedTuple):
    metric: str
    before: float
    after: float

    @property
    def share(self) -> float:
        # Rounded, so that exactly a tenth is not over a tenth.
        return round(self.after / self.before - 1, 9)

    @property
    def loss(self) -> float:
        return -self.share if _METRICS[self.metric][1] else self.share


@dataclass(frozen=True)
class Shift:
    """The new frontier's throughput against the published one's, at equal interactivity."""

    text: str
    # The lowest gain in throughput, or in the highest interactivity, as a share.
    worst: float


def frontier_shift(published: Sequence[Measurement], new: Sequence[Measurement]) -> Shift | None:
    """None when either side has no interactivity."""
    then, now = (
        corners((row.interactivity, row.throughput) for row in rows) for rows in (published, new)
    )
    if not (then and now):
        return None
    # Both are straight between their corners, so the extremes lie at corners.
    heights = ((x, throughput_at(then, x), throughput_at(now, x)) for x, _ in sorted({*then, *now}))
    gains = [(round(after / before - 1, 9), x) for x, before, after in heights if before and after]
    reach = f"It reaches {now[-1][0]:,.0f} tokens/s per user (published: {then[-1][0]:,.0f})"
    reach += f" and {now[0][1]:,.0f} per GPU (published: {then[0][1]:,.0f})."
    (worst, worst_at), (best, best_at) = min(gains), max(gains)
    span = f"{worst:+.1%}"
    if span != f"{best:+.1%}":
        span += f" (at {worst_at:,.0f} tokens/s per user) to {best:+.1%} (at {best_at:,.0f})"
    text = f"At equal interactivity, the frontier's throughput changes by {span}. {reach}"
    return Shift(text, min(worst, round(now[-1][0] / then[-1][0] - 1, 9)))


def judge_changes(
    facts: Facts, curve: Coverage, published: Sequence[Measurement], kept: Sequence[Measurement]
) -> Iterator[Finding]:
    limit, name = facts.policy.of(PublishedPolicy).regression, f"`{curve.curve}`"
    earlier = [row for row in published if row not in kept]
    compared = [(row, found) for row in curve.rows if (found := _changes(row, earlier))]
    worse = [(row, change) for row, found in compared for change in found if change.loss > limit]
    if worse:
        slots = {row.slot for row, _ in worse}
        points = tuple(point for point in curve.points if slots & {*slots_of(point)})
        count = counted(len(slots), "point")
        message = f"{name} is more than {limit:.0%} worse than published at {count}"
        header = ("Point", f"Metric ({curve.curve.statistic})", "Published", "Swept", "Change")
        table = (header, *(_cells(row, change) for row, change in worse))
        where = (points or curve.points)[0].where
        yield warn("regression", str(curve.curve), message, _EXPLAIN, where, points, table=table)
    shift = frontier_shift(published, [*curve.rows, *kept])
    if not compared and _is_measured_again(facts, curve):
        why = "the dashboard has no result for any of them"
        finding = no_published(facts, "pareto", f"The points of {name}", why, curve.points)
        # Another config's sweep may have replaced them. Then the frontiers can still be compared.
        yield replace(finding, fix="", needs_maintainer=False) if shift else finding
    elif compared:
        seen = {change.metric for _, found in compared for change in found}
        yield _summary(name, len(compared), [m for m in _METRICS if m not in seen], curve)
    if shift:
        message = f"{name}: {shift.text}"
        # Points that are worse or removed already tell of the loss.
        if shift.worst < -limit and not worse and curve.curve not in removed_slots(facts):
            where = curve.points[0].where
            yield warn("frontier-loss", str(curve.curve), message, _EXPLAIN, where, curve.points)
        else:
            yield Finding(Status.PASS, message)


def _summary(name: str, count: int, lacking: Sequence[str], curve: Coverage) -> Finding:
    message = f"{counted(count, 'point')} of {name} compared with the published results"
    is_agentic = curve.points[0].agentic
    names = [_METRICS[m][0] for m in lacking if is_agentic or m != "normalized_interactivity"]
    return Finding(Status.PASS, f"{message}, but not in {listed(names)}" if names else message)


def _is_measured_again(facts: Facts, curve: Coverage) -> bool:
    """Whether it has results in the place of some point of the merge base."""
    points = by_curve(facts.base.points).get(curve.curve, ())
    slots = {slot for point in points for slot in slots_of(point)}
    return any(row.slot in slots for row in curve.rows)


def _changes(row: Measurement, published: Sequence[Measurement]) -> list[_Change]:
    """Against its own published result. Of several that could be that, the one it trails least."""
    alike = [other for other in published if other.slot == row.slot]
    same = [other for other in alike if row.fingerprint and other.fingerprint == row.fingerprint]
    options = filter(None, (list(_between(other, row)) for other in same or alike))
    return min(options, key=lambda found: (max(each.loss for each in found), found), default=[])


def _between(then: Measurement, now: Measurement) -> Iterator[_Change]:
    for metric in _METRICS:
        before, after = getattr(then, metric), getattr(now, metric)
        if (before or 0) > 0 and after is not None:
            yield _Change(metric, before, after)


def _cells(row: Measurement, change: _Change) -> tuple[str, ...]:
    values = (f"{n:,.0f}" if n >= 1000 else f"{n:.4g}" for n in (change.before, change.after))
    return f"`{row.slot}`", _METRICS[change.metric][0], *values, f"{change.share:+.1%}"
