"""The text of the gate's comments."""

from collections.abc import Iterator

from reviewbot.engine.verdict import Verdict
from reviewbot.escape import code, markdown, without_commands
from reviewbot.evidence.github.port import Pull
from reviewbot.gate.carry import ChangesSinceSignoff
from reviewbot.gate.ruling import UNSIGNED, Ruling
from reviewbot.gate.signoffs import Standing
from reviewbot.report.markdown import changes_list, fits_a_comment, marker, verdict_comment
from reviewbot.text import counted, shortened

MAX_REMARKS = 5
MAX_LISTED_FILES = 40
# Each is tried in turn, until the comment fits.
_LAUNCH_LINES = (200, 40, 5, 0)


def comments_of(ruling: Ruling, pull: Pull) -> dict[str, str]:
    """The comments that the pull request should have, by key."""
    remarks = [markdown(shortened(remark, 300)) for remark in ruling.remarks[:MAX_REMARKS]]
    comments = {
        each.signoff.key: _awaiting(each, pull)
        for each in ruling.standings
        if each.state in ("stale", "void")
    }
    reasons = {each.signoff.key: each.reason for each in ruling.standings}
    for key, verdict in ruling.verdicts.items():
        notes = [markdown(reasons.get(key, "")), _maintainer_advice(verdict), *remarks]
        comments[key] = _joined(verdict_comment(verdict, key, pull.blob_url).rstrip("\n"), *notes)
    if ruling.obstacle:
        comments[UNSIGNED] = _joined(
            f"{marker(UNSIGNED)}\n## ❌ **Not verified**",
            f"No check could run: {markdown(shortened(ruling.obstacle, 2000))}",
            "A maintainer can open the gate with `/reviewbot accept all <reason>`.",
            f"Assessed commit: {code(pull.head)}.",
            *remarks,
        )
    return comments


def retired(key: str, ruling: Ruling) -> str:
    """What replaces an earlier comment that `comments_of` no longer holds."""
    reasons = {each.signoff.key: each.reason for each in ruling.standings}
    reason = reasons.get(key) or "This verdict no longer applies: the commit status says why."
    return _joined(f"{marker(key)}\n## ➖ **Withdrawn**", markdown(reason))


def _awaiting(standing: Standing, pull: Pull) -> str:
    opening = marker(standing.signoff.key)
    if standing.state == "void":
        return _joined(f"{opening}\n## ➖ **Void**", markdown(standing.reason))
    opening += "\n## ⏳ **Awaiting confirmation**"
    signer, command = code(standing.signoff.author), code(f"/reviewbot confirm {pull.head}")
    advice = f"If it holds for the head as well, {signer} renews it by commenting {command}."
    for most in _LAUNCH_LINES:
        changes = _what_changed(standing.drift, pull.blob_url, most)
        comment = _joined(opening, markdown(standing.reason), *changes, advice)
        if fits_a_comment(comment):
            break
    return comment


def _what_changed(drift: ChangesSinceSignoff, blob_url: str, launch_lines: int) -> Iterator[str]:
    yield from (markdown(shortened(remark, 1000)) for remark in drift.remarks)
    if drift.launches:
        yield "Launches that changed:"
        yield changes_list(drift.launches, blob_url, launch_lines)
    if drift.files:
        lines = [f"- {code(shortened(path, 120))}" for path in drift.files[:MAX_LISTED_FILES]]
        if rest := drift.files[MAX_LISTED_FILES:]:
            lines.append(f"- And {counted(len(rest), 'more file')}.")
        yield "Files that changed, other than by a clean merge:"
        yield "\n".join(lines)


def _maintainer_advice(verdict: Verdict) -> str:
    awaited = [result.id for result in verdict.results if result.needs_maintainer]
    commands = " and ".join(code(f"/reviewbot accept {name} <reason>") for name in awaited)
    return f"The gate waits for a maintainer to comment {commands}." if awaited else ""


def _joined(*blocks: str) -> str:
    return without_commands("\n\n".join(filter(None, blocks)))
