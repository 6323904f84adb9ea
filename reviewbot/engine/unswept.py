"""Findings about changes that no new changelog entry names, which two checks meet."""

from collections.abc import Iterator, Sequence

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, graded
from reviewbot.facts.changelog import unnamed_points
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import new_entries
from reviewbot.text import listed

_OWNER = "consistency"
_NAME_THEM = "Name them in a new changelog entry, which `reviewbot changelog` writes."
_IF_IT_MATTERS = "Name them in a changelog entry if their results could change."


def unswept_changes(facts: Facts) -> Iterator[Finding]:
    """No worse than a warning while the check that owns the rule is not in force."""
    grades, owner = facts.policy.consistency.changelog.unnamed, facts.policy.checks.get(_OWNER)
    in_force = owner and owner.enabled and not (owner.starts and facts.as_of < owner.starts)
    wording = {
        "submitted": (grades.submitted, "change", _NAME_THEM),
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
            f"The launches of {configs_text(points)} {verb}, "
            "but no new changelog entry has them swept.",
            fix,
            points[0].where,
            tuple(points),
            owner=_OWNER if in_force else "",
        )


def _has_other_fault(facts: Facts, point: Point) -> bool:
    """A point that is wrongly retired, or cannot launch, is reported as that alone."""
    is_retired = any(entry.retires(point.config) for entry in new_entries(facts))
    resolution = facts.head.resolve(point)
    return is_retired or (not resolution.launches and any(gap.broken for gap in resolution.gaps))


def _left_out_scenarios(facts: Facts, points: Sequence[Point]) -> str:
    entries = new_entries(facts)
    named = (point for point in points if any(entry.names(point.config) for entry in entries))
    return listed(dict.fromkeys(f"`{point.scenario}`" for point in named))


def configs_text(points: Sequence[Point]) -> str:
    return listed(dict.fromkeys(f"`{point.config}`" for point in points), most=4)
