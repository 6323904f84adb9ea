"""The verdict as a comment: the outcome, a table of what blocks, and the rest folded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from reviewbot.engine.steps import Problem, Step, warnings_of
from reviewbot.engine.verdict import Verdict
from reviewbot.escape import code, link, markdown, without_commands
from reviewbot.location import Location
from reviewbot.report.changes import changes_list
from reviewbot.report.mermaid import curve_blocks
from reviewbot.report.wording import (
    Outcome,
    all_steps,
    by_action,
    headline,
    limits_line,
    passed_line,
    remarks_on,
    skipped_line,
    touched,
)
from reviewbot.text import abridged, counted, listed, shortened

# GitHub takes 65,536 characters.
MAX_COMMENT = 65_000

_SIGNS = {Outcome.REJECTED: "❌", Outcome.WAITING: "⏳", Outcome.PASSED: "✅"}
_LOGIN = re.compile(r"[\w-]{1,60}(/[\w.-]{1,100})?", re.ASCII)
_MOST_PLACES = 3
_MOST_LINKS = 8
_MOST_LOGINS = 12
_CUT = "Some of this was cut to fit one comment. `reviewbot verify` prints the whole verdict."


@dataclass(frozen=True)
class _Detail:
    """How much to say: rows of a table or list, causes in a row, lines of changes, characters."""

    rows: int
    causes: int
    changes: int
    characters: int


_FULL = _Detail(200, 50, 300, 4000)
_BRIEF = _Detail(25, 3, 0, 600)
_DETAILS = (_FULL, _Detail(50, 10, 40, 1500), _BRIEF, _Detail(25, 1, 0, 150), _Detail(3, 1, 0, 100))


def fits_a_comment(text: str) -> bool:
    """Counted in UTF-16 units, in which an emoji may be two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2 <= MAX_COMMENT


def verdict_comment(
    verdict: Verdict,
    blob_url: str | None = None,
    *,
    steps: Sequence[Step] = (),
    notes: Sequence[str] = (),
    appendix: Sequence[str] = (),
    opening: str = "",
) -> str:
    """`blob_url`, with a path added, is a file at the head.

    `steps` join the verdict's own in the table, and `notes`, in plain text, follow it. `opening`
    and the blocks of `appendix` are Markdown. The last blocks are dropped where they would leave
    too little room for the verdict.
    """

    def written(detail: _Detail, kept: int) -> str:
        blocks = _Comment(verdict, blob_url, detail).blocks(steps, notes)
        is_cut = detail is not _FULL or kept < len(appendix)
        return _joined(opening, [*blocks, _CUT if is_cut else "", *appendix[:kept]])

    if fits_a_comment(whole := written(_FULL, len(appendix))):
        return whole
    counts = range(len(appendix), 0, -1)
    kept = next((count for count in counts if fits_a_comment(written(_BRIEF, count))), 0)
    bare = _joined(opening[:1000], [_heading(verdict, steps), _CUT])
    return next(filter(fits_a_comment, map(partial(written, kept=kept), _DETAILS)), bare)


def _joined(opening: str, blocks: Iterable[str]) -> str:
    body = "\n\n".join(filter(None, blocks))
    return without_commands(f"{opening}\n{body}\n" if opening else f"{body}\n")


def _heading(verdict: Verdict, steps: Sequence[Step]) -> str:
    outcome, words = headline(verdict, steps)
    return f"### {_SIGNS[outcome]} {words}"


@dataclass(frozen=True)
class _Comment:
    verdict: Verdict
    blob_url: str | None
    detail: _Detail

    def blocks(self, further: Sequence[Step], notes: Sequence[str]) -> Iterator[str]:
        verdict, most = self.verdict, self.detail.rows
        rows = by_action(all_steps(verdict, further))
        shown = [step for row in rows[:most] for step in row[: self.detail.causes]]
        numbers = {step: number for number, step in enumerate(shown, 1) if shown[1:]}
        yield _heading(verdict, further)
        if rows:
            cells = [self._row(row, numbers) for row in rows[:most]]
            yield _table([("What blocks", "Who acts", "Next step"), *cells])
            yield _more(len(rows) - most, "step")
        yield from (f"> {self._text(note)}" for note in (*notes, *verdict.notices)[:most])
        yield folded("Points and evidence", self._evidence(shown, numbers))
        warnings = warnings_of(verdict)
        said = [*map(self._warning, warnings[:most]), _more(len(warnings) - most, "warning")]
        yield folded(f"⚠️ {counted(len(warnings), 'warning')}", said)
        if self.detail.changes:
            yield from curve_blocks(verdict.charts)
        if verdict.changes and self.detail.changes:
            changes = changes_list(verdict.changes, self.blob_url, self.detail.changes)
            yield folded("What this pull request changes", [changes])
        yield markdown(passed_line(verdict))
        skipped = markdown(abridged(skipped_line(verdict, further), _FULL.characters))
        assessed = f"Assessed commit: {code(verdict.head)}. {markdown(limits_line(verdict))}"
        yield from (f"<sub>{line.strip()}</sub>" for line in (skipped, assessed) if line)

    def _text(self, text: str, in_table: bool = False) -> str:
        return markdown(abridged(text, self.detail.characters), in_table)

    def _row(self, row: Sequence[Step], numbers: dict[Step, int]) -> tuple[str, str, str]:
        first, most = row[0], self.detail.causes
        causes = [
            _numbered([step], numbers)
            + self._text(step.cause, in_table=True)
            + (self._byline(step.problem, in_table=True) if step.problem else "")
            for step in row[:most]
        ]
        who = [first.actor, *map(_mention, first.logins[:_MOST_LOGINS])]
        return (
            "<br>".join(filter(None, [*causes, _more(len(row) - most, "cause")])),
            " ".join(who),
            self._text(first.action, in_table=True),
        )

    def _byline(self, problem: Problem, in_table: bool = False) -> str:
        """Small print under a message: its check, where it comes from, and its first places."""
        places = [_place(where, self.blob_url, in_table) for where in problem.places]
        remarks = (markdown(remark, in_table) for remark in remarks_on(problem))
        return (
            f"<br><sub>{' · '.join(filter(None, [*remarks, listed(places, _MOST_PLACES)]))}</sub>"
        )

    def _warning(self, problem: Problem) -> str:
        fix = f"<br>**Fix:** {self._text(problem.finding.fix)}" if problem.finding.fix else ""
        said = self._text(problem.finding.message) + fix + self._byline(problem)
        about = " ".join(filter(None, [self._points(problem), self._sources(problem)]))
        return _item(filter(None, [said, about, self._comparison(problem)]))

    def _evidence(self, steps: Sequence[Step], numbers: dict[Step, int]) -> Iterator[str]:
        problems = {step: step.problem for step in steps if step.problem}
        by_points: dict[str, list[Step]] = {}
        for step, problem in problems.items():
            by_points.setdefault(self._points(problem), []).append(step)
        yield from (_numbered(same, numbers) + said for said, same in by_points.items() if said)
        for step, problem in problems.items():
            sources, comparison = self._sources(problem), self._comparison(problem)
            if sources or comparison:
                yield from ((_numbered([step], numbers) + sources).strip(), comparison)

    def _points(self, problem: Problem) -> str:
        points = problem.finding.points
        return f"For {self._text(touched(points))}." if points else ""

    def _sources(self, problem: Problem) -> str:
        """The places that its byline has no room for, and its links."""
        others = problem.places[_MOST_PLACES - 1 :] if problem.places[_MOST_PLACES:] else ()
        places = listed((_place(where, self.blob_url) for where in others), self.detail.causes + 1)
        links = problem.finding.links[:_MOST_LINKS]
        pages = ", ".join(link(self._text(one.text), one.url) for one in links)
        return " ".join(filter(None, [places and f"Also at {places}.", pages and f"See {pages}."]))

    def _comparison(self, problem: Problem) -> str:
        rows = problem.finding.table[: self.detail.rows + 1]
        cells = [[self._text(cell, in_table=True) for cell in row] for row in rows]
        return _table(cells) if cells else ""


def _numbered(steps: Sequence[Step], numbers: dict[Step, int]) -> str:
    """Nothing where the table has a single cause."""
    return f"**{', '.join(str(numbers[step]) for step in steps)}.** " if numbers else ""


def _mention(login: str) -> str:
    name = login.removeprefix("@")
    return f"@{name}" if _LOGIN.fullmatch(name) else code(shortened(login), in_table=True)


def _more(number: int, noun: str) -> str:
    return f"And {counted(number, f'more {noun}')}." if number > 0 else ""


def _table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _item(blocks: Iterable[str]) -> str:
    return "- " + re.sub(r"\n(?=.)", "\n  ", "\n\n".join(blocks))


def folded(summary: str, blocks: Iterable[str]) -> str:
    body = "\n\n".join(filter(None, blocks))
    return body and f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _place(where: Location, blob_url: str | None, in_table: bool = False) -> str:
    label = code(shortened(str(where), 1000), in_table)
    if not blob_url:
        return label
    path = quote(where.path, errors="replace")
    return link(label, f"{blob_url.rstrip('/')}/{path}" + (f"#L{where.line}" if where.line else ""))
