"""What the text and the Markdown reports say alike."""

from collections.abc import Iterable, Iterator

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.launch.describe import points_text
from reviewbot.text import counted, listed, shortened


def touched(points: tuple[Point, ...]) -> str:
    """`3 points of `a` (tp8 c1,2,4)`, with less detail the more configs there are."""
    configs = sorted({point.config for point in points})
    names = listed((f"`{name}`" for name in configs), most=5)
    detail = f" ({shortened(points_text(points), 200)})" if len(configs) == 1 else ""
    return f"{counted(len(points), 'point')} of {names}{detail}"


def first_tellers(results: Iterable[Result]) -> dict[Finding, Result]:
    """The check that first reports each finding. One broken file stops many of them alike."""
    tellers: dict[Finding, Result] = {}
    for result in results:
        for finding in result.findings:
            tellers.setdefault(finding, result)
    return tellers


def closing_lines(verdict: Verdict) -> Iterator[str]:
    if verdict.is_preview:
        skipped = [result.id for result in verdict.results if result.status is Status.SKIPPED]
        yield f"This is a preview: it could not run {listed(skipped, most=20)}."
    if off := verdict.turned_off:
        yield f"The policy turns off {listed(off, most=len(off))}."
    if verdict.not_covered:
        yield f"No check covers: {verdict.not_covered}."
