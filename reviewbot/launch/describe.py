"""Points and differences in words."""

from collections.abc import Iterable

from reviewbot.benchmarks.point import Point
from reviewbot.launch.diff import PointRun
from reviewbot.launch.differences import Difference
from reviewbot.text import shortened
from reviewbot.unknown import spelled

_VALUE_WIDTH = 160


def runs_text(runs: Iterable[PointRun]) -> str:
    """`tp4 c1,2,4; tp8 c4`."""
    shapes: dict[str, dict[int, None]] = {}
    for run in runs:
        shapes.setdefault(run.point.shape, {})[run.conc] = None
    return "; ".join(
        f"{shape} c{','.join(map(str, concs))}".strip() for shape, concs in shapes.items()
    )


def points_text(points: Iterable[Point]) -> str:
    return runs_text(PointRun(point, conc) for point in points for conc in point.concurrencies)


def difference_text(difference: Difference) -> str:
    """`argument --tp: 4 → 8`, with code in backticks."""
    if difference.kind == "unknown":
        return f"cannot be compared: {spelled(difference.name)}"
    kind = "" if difference.kind == "point" else difference.kind
    subject = " ".join(filter(None, [difference.role, kind, _quoted(difference.name)]))
    before, after = difference.before, difference.after
    if before is None:
        return f"{subject} added" + (f": {_quoted(after)}" if after else "")
    if after is None:
        return f"{subject} removed" + (f" (was {_quoted(before)})" if before else "")
    before, after = from_first_difference(spelled(before), spelled(after), _VALUE_WIDTH)
    return f"{subject}: {_quoted(before)} → {_quoted(after)}"


def from_first_difference(before: str, after: str, width: int) -> tuple[str, str]:
    """Long values that start alike would look the same when cut short."""
    if max(len(before), len(after)) <= width:
        return before, after
    pairs = enumerate(zip(before, after, strict=False))
    same = next((index for index, (a, b) in pairs if a != b), min(len(before), len(after)))
    start = max(0, same - width // 4)
    return ("…" + before[start:], "…" + after[start:]) if start else (before, after)


def _quoted(value: str) -> str:
    text = shortened(spelled(value), _VALUE_WIDTH).replace("`", "'")
    return f"`{text}`" if text else "no value"
