"""The verdict in a terminal: what went well in brief, then what needs work, then the outcome."""

from collections import Counter
from collections.abc import Iterator, Sequence

from click import style

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.escape import printable
from reviewbot.report.terminal import page, table, wrapped
from reviewbot.report.wording import closing_lines, first_tellers, touched
from reviewbot.text import shortened

_LOOKS = {
    Status.FAIL: ("FAIL", "red", "failed"),
    Status.UNVERIFIED: ("UNVERIFIED", "magenta", "unverified"),
    Status.WARN: ("WARN", "yellow", "warned"),
    Status.PASS: ("PASS", "green", "passed"),
    Status.SKIPPED: ("SKIP", "bright_black", "skipped"),
    Status.NA: ("N/A", "bright_black", "not applicable"),
}
_HEADLINES = {Status.FAIL: "REJECTED", Status.WARN: "WARN", Status.PASS: "PASS"}


def verdict_text(verdict: Verdict) -> str:
    return page([*_results(verdict.results), *_ending(verdict)])


def results_text(results: Sequence[Result]) -> str:
    return page(_results(results))


def _results(results: Sequence[Result]) -> Iterator[str]:
    quiet = [result for result in results if not result.status.is_problem]
    width = max((len(result.id) for result in quiet), default=0)
    for result in quiet:
        yield from _brief(result, width)
    # The worst comes last, where the eye is when the output stops.
    loud = [result for result in results if result not in quiet]
    loud.sort(key=lambda result: -result.status.rank)
    tellers = first_tellers(loud)
    for result in loud:
        advisory = " (advisory)" if result.advisory else ""
        title = printable(f"{result.number} {result.id}: {result.title}{advisory}")
        yield from ("", f"{_label(result.status)} {style(title, bold=True)}")
        if not result.codes:
            yield from wrapped(result.summary, "  ")
        for finding in result.findings:
            if (teller := tellers[finding]) is result:
                yield from _finding(finding, result)
            else:
                yield from wrapped(
                    f"As under {teller.id}: {shortened(finding.message, 60)}", "  - "
                )


def _ending(verdict: Verdict) -> Iterator[str]:
    for notice in verdict.notices:
        yield from ("", *wrapped(notice, "Note: "))
    yield from ("", _outcome(verdict))
    if verdict.needs_maintainer:
        yield "The gate waits until a maintainer accepts what is marked for one."
    for line in closing_lines(verdict):
        yield from (style(part, dim=True) for part in wrapped(line))


def _brief(result: Result, width: int) -> Iterator[str]:
    word, colour, _ = _LOOKS[result.status]
    start = f"{word:4} {result.number:2} {result.id:{width}}  "
    first, *rest = wrapped(result.summary, start) or [start]
    yield from (style(word, fg=colour) + first[len(word) :], *rest)
    for note in result.findings:
        if note.status is Status.SKIPPED:
            yield from wrapped(f"Note: {note.message}", " " * len(start))


def _finding(finding: Finding, result: Result) -> Iterator[str]:
    word = "Note" if finding.status is Status.SKIPPED else _LOOKS[finding.status][0].capitalize()
    kind = "" if finding.status is result.status else f"{word}: "
    yield from wrapped(kind + finding.message, "  - ")
    yield from table(finding.table, "      ")
    details = [
        ("at", str(finding.where or "")),
        ("for", touched(finding.points).replace("`", "") if finding.points else ""),
        *(("see", f"{link.url} ({link.text})") for link in finding.links),
        ("fix", finding.fix),
        ("gate", "waits for a maintainer" if finding.needs_maintainer else ""),
    ]
    for name, text in details:
        yield from wrapped(text, f"    {name + ':':5} ")


def _label(status: Status) -> str:
    word, colour, _ = _LOOKS[status]
    return style(word, fg=colour, bold=True)


def _outcome(verdict: Verdict) -> str:
    counts = Counter(result.status for result in verdict.results)
    tally = ", ".join(f"{counts[each]} {_LOOKS[each][2]}" for each in Status if counts[each])
    headline = style(_HEADLINES[verdict.status], fg=_LOOKS[verdict.status][1], bold=True)
    commit, _, dirty = verdict.head.partition("-")
    return f"{headline} at {commit[:9]}{' with uncommitted changes' if dirty else ''}: {tally}."
