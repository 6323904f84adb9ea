"""A launch beside the closest command of its cookbook, for a terminal."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from click import style

from reviewbot.cookbook import wording
from reviewbot.cookbook.closest import Comparison
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.profile import ROLE
from reviewbot.escape import printable
from reviewbot.launch.flags.effective import Server
from reviewbot.launch.flags.settings import settings_of
from reviewbot.report.terminal import page, table, wrapped
from reviewbot.text import listed

# A launch, what was found for it, and the labels of the points that run it.
Compared = tuple[Server, Match, Sequence[str]]

_HEADER = ("", "Setting", "This config", "Cookbook", "Note")
_GRADES = {"fail": "fails", "warn": "differs", "pass": ""}


def comparisons_text(compared: Iterable[Compared]) -> str:
    return page(line for each in compared for line in (*_lines(*each), ""))


def _lines(server: Server, match: Match, labels: Sequence[str]) -> Iterator[str]:
    subject = wording.subject_of(match).replace("`", "")
    yield style(printable(f"{subject}: {listed(labels)}"), bold=True)
    if not match.page:
        yield f"  No {wording.title_of(match)} documents this model."
        return
    if match.unknown:
        yield from wrapped(f"Not understood: {listed(name for name, _ in match.unknown)}", "  ")
    if not (comparison := match.comparison):
        yield printable(f"  {match.page.url} has no command for it.")
        return
    launch = comparison.command.launch
    yield printable(f"  {wording.permalink(comparison.page, launch.where)}")
    yield from wrapped(comparison.command.selection, "  Closest: ")
    yield ""
    yield from table([_HEADER, *_rows(server, match, comparison)], "  ")
    words = [f"{name}={shlex.quote(value)}" for name, value in launch.env.items()]
    for index, word in enumerate(map(shlex.quote, launch.argv)):
        if index and not word.startswith("--"):
            words[-1] += f" {word}"
        else:
            words.append(f"  {word}" if index else word)
    yield ""
    yield from (printable(f"  {word} \\") for word in words[:-1])
    yield printable(f"  {words[-1]}")


def _rows(server: Server, match: Match, comparison: Comparison) -> list[tuple[str, ...]]:
    """What fails, then what differs, then the flags that agree or are free."""
    subject = match.arm.subject
    theirs = settings_of(comparison.command.launch, subject.policy.flags)
    rows = {
        one.name: (_GRADES[one.severity], *wording.row(one))
        for one in sorted(comparison.differences, key=lambda one: one.severity != "fail")
    }
    for name in sorted({*server.settings, *theirs} - {*rows, ROLE}):
        own, other = server.settings.get(name), theirs.get(name)
        if subject.class_of(name) or any(one and one.kind == "flag" for one in (own, other)):
            rows[name] = ("", name, wording.cell(own), wording.cell(other), "")
    for name, setting in theirs.items():
        if name in rows and not subject.can_run(setting):
            shown = (*rows[name][:3], wording.cell(setting))
            rows[name] = (*shown, f"the cookbook's value does not run on {subject.gpu.upper()}")
    return list(rows.values())
