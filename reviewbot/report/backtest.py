"""The outcome of a backtest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from click import style

from reviewbot.escape import printable
from reviewbot.maintenance.backtest import Judged, Outcome, Replayed
from reviewbot.report.json import SCHEMA, Json, dumped, result_data
from reviewbot.report.terminal import page, wrapped
from reviewbot.text import counted, shortened

_WORDS = {
    Outcome.EXTERNAL: "unverified only for another repository",
    Outcome.NOT_JUDGED: "not judged",
}
_QUIET = (Outcome.PASSED, Outcome.WARNED)


def backtest_text(replays: Sequence[Replayed]) -> str:
    """Those that would not have merged; with a second policy, those whose verdict it changes."""
    candidates = [each.candidate for each in replays if each.candidate]
    lines: list[str] = []
    for each in replays:
        if each.changes if candidates else each.actual.outcome not in _QUIET:
            lines += [*_pull_request(each), ""]
    total = counted(len(replays), "pull request")
    lines += wrapped(f"{total}: {_tally(each.actual for each in replays)}.")
    if candidates:
        changed = counted(sum(each.changes for each in replays), "verdict")
        lines += wrapped(f"The second policy changes {changed}: {_tally(candidates)}.")
    return page(lines)


def _pull_request(replayed: Replayed) -> Iterator[str]:
    merge, actual, shown = replayed.merge, replayed.actual, replayed.candidate or replayed.actual
    outcome = f"{actual.outcome} → {shown.outcome}" if replayed.candidate else str(actual.outcome)
    heading = style(f"#{merge.number} {outcome}", bold=True)
    yield f"{heading}  {merge.when:%Y-%m-%d} {printable(shortened(merge.title, 60))}"
    yield from wrapped(shown.error, "  ")
    # Where the second policy is the milder, what it no longer says is the news.
    for result in shown.results or actual.results:
        if result.blocks or shown.outcome in _QUIET:
            yield from wrapped(f"{result.id}: {result.summary}", "  - ")


def _tally(judgements: Iterable[Judged]) -> str:
    counts = Counter(each.outcome for each in judgements)
    parts = (f"{counts[each]} {_WORDS.get(each, each)}" for each in Outcome if counts[each])
    return ", ".join(parts) or "nothing to judge"


def backtest_json(replays: Sequence[Replayed]) -> str:
    counts = Counter(each.actual.outcome for each in replays)
    listing = [
        {
            "number": each.merge.number,
            "commit": each.merge.commit,
            "merged": each.merge.when.isoformat(),
            "title": each.merge.title,
            **_judged(each.actual),
            "candidate": each.candidate and _judged(each.candidate),
        }
        for each in replays
    ]
    tally = {outcome: counts[outcome] for outcome in Outcome}
    changed = [each.merge.number for each in replays if each.changes]
    return dumped({"schema": SCHEMA, "counts": tally, "changed": changed, "pull_requests": listing})


def _judged(judged: Judged) -> Json:
    checks = list(map(result_data, judged.results))
    return {"outcome": judged.outcome, "checks": checks, "error": judged.error or None}
