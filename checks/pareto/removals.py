"""A point may go only if it was off the published frontier, or the head's curve covers it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.results import Curve, Measurement, Slot, slots_of
from reviewbot.engine.finding import Finding, Status, ask_maintainer, fail
from reviewbot.engine.published import no_published
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.scope import launch_changes
from reviewbot.text import counted, listed

from .curves import by_curve, swept_curves
from .frontier import Corner, corners, throughput_at


@change_fact
def removed_slots(facts: Facts) -> dict[Curve, dict[Slot, Point]]:
    """With the merge base's point. One that another takes the place of is re-tuned, not removed."""
    configs = [change.config for change in launch_changes(facts)]
    before = by_curve(point for config in configs for point in facts.base.points_of(config))
    after = by_curve(point for config in configs for point in facts.head.points_of(config))
    found = {}
    for curve, points in before.items():
        # Retiring whole configs measures nothing, and so leaves the published curve as it is.
        if curve in after or curve in swept_curves(facts):
            then = [(slot, point) for point in points for slot in slots_of(point)]
            now = Counter(slot for point in after.get(curve, ()) for slot in slots_of(point))
            if gone := Counter(slot for slot, _ in then) - now:
                found[curve] = {slot: point for slot, point in then if slot in gone}
    return found


def judge_removals(
    facts: Facts, curve: Curve, published: Sequence[Measurement], swept: Sequence[Measurement]
) -> Iterator[Finding]:
    if not (removed := removed_slots(facts).get(curve)):
        return
    head_points = by_curve(facts.head.points)[curve]
    unswept = {slot for point in head_points for slot in slots_of(point)} - removed.keys()
    unswept -= {row.slot for row in swept}
    head = corners(map(_pair, [*swept, *(row for row in published if row.slot in unswept)]))
    # A point that shares its slot with a removed one is known by its fingerprint.
    stays = {(row.slot, row.fingerprint) for row in swept if row.fingerprint}
    gone = [r for r in published if r.slot in removed and (r.slot, r.fingerprint) not in stays]
    earlier = corners(map(_pair, published))
    lost = [row for row in gone if _pair(row) in earlier and not _covers(head, row)]
    measured = {row.slot for row in gone if corners([_pair(row)])}
    for row in lost:
        config = removed[row.slot].config
        left = [point for point in head_points if point.config == config] or head_points
        yield fail(
            "removed-frontier",
            f"{curve} {row.slot}",
            f"`{row.slot}` of `{config}` is removed, but it is on the published frontier of "
            f"`{curve}`, with {row.throughput:,.0f} tokens/s per GPU at a mean interactivity of "
            f"{row.mean_interactivity:,.1f}, and the head's points do not reach that",
            ask_maintainer("pareto", "Keep the point"),
            left[0].where,
            needs_maintainer=True,
        )
    if unknown := [slot for slot in removed if slot not in measured]:
        why = f"there is no throughput and interactivity for {listed(f'`{s}`' for s in unknown)}"
        yield no_published(facts, "pareto", f"The points removed from `{curve}`", why)
    elif not lost:
        points = counted(len(removed), "removed point")
        yield Finding(Status.PASS, f"The frontier of `{curve}` does not need the {points}")


def _pair(row: Measurement) -> tuple[float | None, float | None]:
    return row.mean_interactivity, row.throughput


def _covers(head: Sequence[Corner], row: Measurement) -> bool:
    return (throughput_at(head, row.mean_interactivity or 0) or 0) >= (row.throughput or 0)
