"""The verdict in a terminal: the outcome, what blocks, the warnings, and the rest in brief."""

from collections.abc import Iterable, Iterator, Sequence

from click import style

from reviewbot.engine.finding import Status
from reviewbot.engine.steps import Problem, Step, problems_of, warnings_of
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.escape import printable
from reviewbot.report import wording
from reviewbot.report.terminal import page, table, wrapped
from reviewbot.report.wording import Outcome

_COLOURS = {Outcome.REJECTED: "red", Outcome.WAITING: "magenta", Outcome.PASSED: "green"}
_LABELS = {
    Status.FAIL: ("FAIL", "red"),
    Status.UNVERIFIED: ("FAIL", "red"),
    Status.WARN: ("WARN", "yellow"),
    Status.PASS: ("PASS", "green"),
    Status.SKIPPED: ("SKIP", "bright_black"),
    Status.NA: ("N/A", "bright_black"),
}
_WAIT = "WAIT", "magenta"
_INDENT = " " * 5


def verdict_text(verdict: Verdict, *, steps: Sequence[Step] = ()) -> str:
    """`steps` are what the gate needs beside the verdict's own."""
    outcome, words = wording.headline(verdict, steps)
    rows, warnings = wording.by_action(wording.all_steps(verdict, steps)), warnings_of(verdict)
    blocking = (step.problem for row in rows for step in row if step.problem)
    points = _points_of([*blocking, *warnings])
    lines = [style(words, fg=_COLOURS[outcome], bold=True)]
    for row in rows:
        lines += ["", *_row(row, points)]
    for notice in verdict.notices:
        lines += ["", *wrapped(notice, "Note: ")]
    for problem in warnings:
        lines += ["", *_problem(problem, _LABELS[Status.WARN], points)]
    commit, _, dirty = verdict.head.partition("-")
    assessed = f"Assessed {commit[:9]}{' with uncommitted changes' if dirty else ''}."
    lines += ["", *wrapped(wording.passed_line(verdict))]
    for small_print in (
        wording.skipped_line(verdict, steps),
        f"{assessed} {wording.limits_line(verdict)}",
    ):
        lines += (style(line, dim=True) for line in wrapped(small_print))
    return page(lines)


def results_text(results: Sequence[Result]) -> str:
    """For results that make no verdict, where what passed is worth reading too."""
    quiet = [result for result in results if not result.status.is_problem]
    width = max((len(result.id) for result in quiet), default=0)
    lines = [line for result in quiet for line in _brief(result, width)]
    points = _points_of(problems_of(results))
    for problem in points:
        lines += ["", *_problem(problem, _LABELS[problem.finding.status], points)]
    return page(lines)


def _points_of(problems: Iterable[Problem]) -> dict[Problem, str]:
    """What to say of each one's points, when they are printed in this order."""
    said, last = {}, ""
    for problem in problems:
        text = (
            wording.touched(problem.finding.points).replace("`", "")
            if problem.finding.points
            else ""
        )
        said[problem], last = "the same points" if text and text == last else text, text
    return said


def _brief(result: Result, width: int) -> Iterator[str]:
    notes = (one.message for one in result.findings if one.status is Status.SKIPPED)
    said = " ".join([result.summary, *notes])
    return _labelled(_LABELS[result.status], said, f"{result.id:{width}}  ")


def _row(row: Sequence[Step], points: dict[Problem, str]) -> Iterator[str]:
    """Causes that one action settles, and then that action."""
    first = row[0]
    for step in row:
        yield from _labelled(_LABELS[Status.FAIL] if step.rejects else _WAIT, step.cause)
        if step.problem:
            yield from _particulars(step.problem, points[step.problem])
    who = " ".join([first.actor, *(f"@{login.removeprefix('@')}" for login in first.logins)])
    yield from (
        style(line, bold=True)
        for line in wrapped(first.action, f"{_INDENT}{printable(who)}: ", _INDENT)
    )


def _problem(problem: Problem, label: tuple[str, str], points: dict[Problem, str]) -> Iterator[str]:
    yield from _labelled(label, problem.finding.message)
    yield from _particulars(problem, points[problem])
    yield from _field("fix", problem.finding.fix)


def _labelled(label: tuple[str, str], text: str, column: str = "") -> Iterator[str]:
    word, colour = label
    start = f"{word:{len(_INDENT)}}{column}"
    first, *rest = wrapped(text, start) or [start]
    yield from (style(word, fg=colour, bold=True) + first[len(word) :], *rest)


def _particulars(problem: Problem, points: str) -> Iterator[str]:
    finding = problem.finding
    remarks = ", ".join(wording.remarks_on(problem)).replace("`", "")
    yield from (style(line, dim=True) for line in wrapped(f"[{remarks}]", _INDENT))
    yield from table(finding.table, _INDENT + "  ")
    for where in problem.places:
        yield f"{_INDENT}at:  {printable(str(where))}"
    yield from _field("for", points)
    for link in finding.links:
        yield from _field("see", f"{link.url} ({link.text})")


def _field(name: str, text: str) -> list[str]:
    return wrapped(text, f"{_INDENT}{name + ':':5}")
