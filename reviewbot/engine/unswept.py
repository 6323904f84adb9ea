"""Findings about changes that no new changelog entry names, which two checks meet."""

from collections.abc import Iterator, Sequence

from reviewbot.benchmarks.jobs import VIDEO, is_video
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, graded, warn
from reviewbot.facts.changelog import unnamed_losses, unnamed_points
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import new_entries
from reviewbot.location import Location
from reviewbot.text import listed

_OWNER = "consistency"
_IF_IT_MATTERS = "Name them in a changelog entry if their results could change."


def unswept_changes(facts: Facts) -> Iterator[Finding]:
    """No worse than a warning while the check that owns the rule is not in force."""
    grades, owner = facts.policy.consistency.changelog.unnamed, facts.policy.checks.get(_OWNER)
    in_force = owner and owner.enabled and not (owner.starts and facts.as_of < owner.starts)
    wording = {
        "submitted": (grades.submitted, "change", "Name them in a new changelog entry."),
        "reached": (grades.reached, "change through a shared file", _IF_IT_MATTERS),
        "uncertain": (grades.uncertain, "may change", _IF_IT_MATTERS),
    }
    for change, unnamed in unnamed_points(facts).items():
        points = [point for point in unnamed if not (in_force and _has_other_fault(facts, point))]
        if not points:
            continue
        grade, verb, fix = wording[change]
        if left_out := _left_out_scenarios(facts, points):
            fix += f" The new entry's `scenario-type` leaves out {left_out}."
        yield graded(
            Status(grade) if in_force else Status.WARN,
            "unswept",
            change,
            f"The launches of {_configs(points)} {verb}, "
            "but no new changelog entry has them swept.",
            fix,
            points[0].where,
            tuple(points),
            owner=_OWNER if in_force else "",
        )


def untold_losses(facts: Facts) -> Iterator[Finding]:
    grades = facts.policy.consistency.changelog.unnamed
    retire = "Name it in an entry marked `retired: true`, or under `retired-keys`."
    name = "Name the config in a new changelog entry, whose `scenario-type` must not leave it out."
    wording = {
        "config": (grades.removed, "", retire),
        "scenario": (grades.removed, "a scenario of ", name),
        "points": (grades.trimmed, "points of ", "Name the config, to publish the shorter curve."),
    }
    for loss, points in unnamed_losses(facts).items():
        grade, part, fix = wording[loss]
        message = f"No new changelog entry tells of the removal of {part}{_configs(points)}."
        where = facts.head.masters.places.get(points[0].config, Location(points[0].where.path))
        yield graded(grade, "untold-removal", loss, message, fix, where, tuple(points))


def unasked_video(facts: Facts) -> Iterator[Finding]:
    """An entry that does not state the video scenario may start no job for it."""
    unswept = {point for points in unnamed_points(facts).values() for point in points}
    video = [point for point in facts.head.points if is_video(point) and point not in unswept]
    for entry in new_entries(facts):
        # Beside other scenarios, a wildcard that happens to fit a video config is not meant for it.
        named = (point for point in video if entry.names(point.config))
        points = [point for point in named if not entry.scenarios or point.config in entry.patterns]
        if points and VIDEO not in entry.scenarios:
            message = f"The changelog entry for {_configs(points)} does not ask for video jobs."
            fix = f"Add `scenario-type: [{VIDEO}]`."
            yield warn("video-not-asked", "", message, fix, entry.where, tuple(points))


def _has_other_fault(facts: Facts, point: Point) -> bool:
    """A point that is wrongly retired, or cannot launch, is reported as that alone."""
    is_retired = any(entry.retires(point.config) for entry in new_entries(facts))
    resolution = facts.head.resolve(point)
    return is_retired or (not resolution.launches and any(gap.broken for gap in resolution.gaps))


def _left_out_scenarios(facts: Facts, points: Sequence[Point]) -> str:
    entries = new_entries(facts)
    named = (point for point in points if any(entry.names(point.config) for entry in entries))
    return listed(dict.fromkeys(f"`{point.scenario}`" for point in named))


def _configs(points: Sequence[Point]) -> str:
    return listed(dict.fromkeys(f"`{point.config}`" for point in points), most=4)
