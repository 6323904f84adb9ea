"""The verdict as a comment, in the format that upstream's readers and scripts know."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.escape import code, link, markdown, without_commands
from reviewbot.launch.describe import difference_text, points_text, runs_text
from reviewbot.launch.diff import ConfigChange
from reviewbot.location import Location
from reviewbot.report.wording import closing_lines, first_tellers, touched
from reviewbot.text import counted, shortened

# GitHub takes 65,536 characters. The rest is left for what the gate adds.
MAX_COMMENT = 60_000

_HEADERS = {
    Status.FAIL: "## ❌❌❌ **REJECTED** ❌❌❌",
    Status.WARN: "## ⚠️ **Verdict: WARN** ⚠️",
    Status.PASS: "## ✅✅✅ **Verdict: PASS** ✅✅✅",
}
_ROWS = {
    Status.FAIL: ("❌", "FAIL"),
    Status.WARN: ("⚠️", "WARN"),
    Status.PASS: ("✅", "PASS"),
    Status.NA: ("➖", "N/A"),
    Status.SKIPPED: ("⏭️", "SKIPPED"),
}


@dataclass(frozen=True)
class _Detail:
    """How much to say: findings for each check, lines of changes, characters for each text."""

    findings: int
    changes: int
    characters: int


_DETAILS = (_Detail(50, 300, 4000), _Detail(10, 40, 1500), _Detail(3, 0, 600), _Detail(0, 0, 250))


def marker(key: str) -> str:
    return f"<!-- codeowner-signoff-verify signoff={key} -->"


def fits_a_comment(text: str) -> bool:
    """Counted in UTF-16 units, in which an emoji may be two."""
    return len(text.encode("utf-16-le")) // 2 <= MAX_COMMENT


def verdict_comment(verdict: Verdict, key: str | None = None, blob_url: str | None = None) -> str:
    """`key` names the sign-off. `blob_url`, with a path added, is a file at the head."""
    for detail in _DETAILS:
        body = "\n\n".join(filter(None, _blocks(verdict, detail, blob_url)))
        comment = without_commands(f"{marker(key)}\n{body}\n" if key else f"{body}\n")
        if fits_a_comment(comment):
            break
    return comment


def _blocks(verdict: Verdict, detail: _Detail, blob_url: str | None) -> Iterator[str]:
    yield _HEADERS[verdict.status]
    for notice in verdict.notices[:10]:
        yield f"> {markdown(shortened(notice, detail.characters))}"
    if verdict.status is Status.FAIL and verdict.signer:
        yield f"{_mention(verdict.signer)}: this sign-off cannot be accepted as things stand."
    loud = [result for result in verdict.results if result.status.is_problem]
    loud.sort(key=lambda result: not result.blocks)
    tellers = first_tellers(loud)
    for result in loud:
        yield _row(result, detail)
        if detail.findings and any(tellers[finding] is result for finding in result.findings):
            yield "\n".join(_findings(result, detail, blob_url)).strip("\n")
    if quiet := [result for result in verdict.results if result not in loud]:
        yield from _folded("Passed and not applicable checks", [_row(r, detail) for r in quiet])
    if verdict.changes and detail.changes:
        lines = changes_list(verdict.changes, blob_url, detail.changes)
        yield from _folded("What this pull request changes", [lines])
    if detail is not _DETAILS[0]:
        yield "Details were cut to fit this comment. `reviewbot verify` prints them all."
    yield f"Assessed commit: {code(verdict.head)}."
    yield from map(markdown, closing_lines(verdict))


def _mention(login: str) -> str:
    return f"@{login}" if login.replace("-", "").replace("_", "").isalnum() else code(login)


def _folded(summary: str, blocks: list[str]) -> list[str]:
    return [f"<details>\n<summary>{summary}</summary>", *blocks, "</details>"]


def _row(result: Result, detail: _Detail) -> str:
    status, reason = result.status, markdown(shortened(result.summary, detail.characters))
    if status is Status.UNVERIFIED:
        status = Status.FAIL if result.blocks else Status.WARN
        reason = f"Could not verify. {reason}"
    emoji, word = _ROWS[status]
    return f"{emoji} Check {result.number} ({markdown(result.id)}): {word} — {reason}"


def _findings(result: Result, detail: _Detail, blob_url: str | None) -> Iterator[str]:
    first, *others = result.findings
    # The row has already quoted a finding that stands alone.
    if not others and first.message == result.summary:
        yield from _particulars(first, detail, blob_url)
        return
    for finding in result.findings[: detail.findings]:
        kind = "" if finding.status is result.status else f"*{finding.status.capitalize()}:* "
        yield f"- {kind}{markdown(shortened(finding.message, detail.characters))}"
        yield from (f"  {line}".rstrip() for line in _particulars(finding, detail, blob_url))
    if len(result.findings) > detail.findings:
        yield f"- And {counted(len(result.findings) - detail.findings, 'more finding')}."


def _particulars(finding: Finding, detail: _Detail, blob_url: str | None) -> Iterator[str]:
    if finding.table:
        header, *rows = finding.table[: detail.findings * 2 + 1]
        cells = [[markdown(shortened(c, 300), in_table=True) for c in r] for r in (header, *rows)]
        cells.insert(1, ["---"] * len(header))
        yield from ("", *(f"| {' | '.join(row)} |" for row in cells), "")
    if finding.where:
        yield f"- At {_place(finding.where, blob_url)}"
    if finding.points:
        yield f"- For {markdown(shortened(touched(finding.points), detail.characters))}"
    if finding.links:
        yield "- See " + ", ".join(link(markdown(one.text), one.url) for one in finding.links[:8])
    if finding.fix:
        yield f"- **Fix:** {markdown(shortened(finding.fix, detail.characters))}"
    if finding.needs_maintainer:
        yield "- **The gate waits for a maintainer to accept this.**"


def _place(where: Location, blob_url: str | None) -> str:
    label = code(shortened(str(where), 300))
    if not blob_url:
        return label
    path = quote(where.path, errors="replace")
    return link(label, f"{blob_url.rstrip('/')}/{path}" + (f"#L{where.line}" if where.line else ""))


def changes_list(
    changes: tuple[ConfigChange, ...], blob_url: str | None = None, most: int | None = None
) -> str:
    """Launch changes as a nested list of at most `most` lines."""
    lines = [line for change in changes for line in _change(change, blob_url)]
    if most is not None and len(lines) > most:
        rest = counted(len(lines) - most, "more line")
        lines[most:] = [f"- And {rest}: see `reviewbot explain --base … --head …`."]
    return "\n".join(lines)


def _change(change: ConfigChange, blob_url: str | None) -> Iterator[str]:
    yield f"- {code(change.config)}"
    for verb, runs in (("Adds", change.added), ("Removes", change.removed)):
        if runs:
            yield f"  - {verb} {markdown(shortened(runs_text(runs), 600))}"
    everywhere = {point for point, _ in change.kept}
    for each in change.changed:
        text = markdown(difference_text(each.difference))
        if set(each.points) != everywhere:
            text += f", for {markdown(shortened(points_text(each.points), 200))}"
        where = each.difference.where
        yield f"  - {text}" + (f" ({_place(where, blob_url)})" if where else "")
