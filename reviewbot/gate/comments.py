"""The text of the gate's one comment."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.engine.steps import Step, steps_of
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.escape import code, fenced, markdown
from reviewbot.evidence.github.port import Pull
from reviewbot.gate.carry import ChangesSinceSignoff
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.statements import MARKER
from reviewbot.report.changes import changes_list
from reviewbot.report.markdown import folded, verdict_comment
from reviewbot.text import counted, shortened

MAX_LISTED_FILES = 40
MAX_LAUNCH_LINES = 60

_NO_SWEEP = "sweep/none-passed"
# These say the same again.
_ECHOES = ("evals/no-sweep", "pareto/no-results", "reuse-command/missing")
_TRIAL = "reviewbot is on trial here. This is what it would say; its status blocks nothing."


def comment_of(ruling: Ruling, pull: Pull, is_trial: bool) -> str:
    verdict, steps = as_told(ruling, ruling.verdict)
    notes = [*[_TRIAL] * is_trial, *["No sign-off is needed."] * ruling.is_silent, *ruling.notes]
    appendix = [
        _form(ruling.form),
        folded("What changed since the sign-off", _what_changed(ruling.drift, pull.blob_url)),
    ]
    return verdict_comment(
        verdict,
        pull.blob_url,
        steps=steps,
        notes=notes,
        appendix=list(filter(None, appendix)),
        opening=MARKER,
    ).rstrip()


def as_told(ruling: Ruling, verdict: Verdict) -> tuple[Verdict, tuple[Step, ...]]:
    """A sweep that is still to come is one step, and rejects only what has been signed off."""
    unswept = [result for result in verdict.results if _NO_SWEEP in result.codes]
    if not unswept:
        return verdict, ruling.steps
    steps = steps_of(replace(verdict, results=tuple(unswept)))
    is_rejected = ruling.state == "failure"
    waiting = (replace(step, rejects=is_rejected) for step in steps)
    rest = (it for result in verdict.results if result not in unswept for it in _unechoed(result))
    return replace(verdict, results=tuple(rest)), (*waiting, *ruling.steps)


def _unechoed(result: Result) -> Iterator[Result]:
    own = [finding for finding in result.findings if result.code_of(finding) not in _ECHOES]
    if len(own) == len(result.findings):
        yield result
    elif any(finding.status.is_problem for finding in own):
        yield concluded(result, own, "")


def _form(text: str) -> str:
    """Under our marker and in a fence, it is nobody's sign-off until they post a copy."""
    advice = "Copy this checklist, settle each open box, and post it as a comment of your own."
    return text and f"{advice}\n\n{fenced(text.rstrip())}"


def _what_changed(drift: ChangesSinceSignoff, blob_url: str) -> Iterator[str]:
    yield from (markdown(shortened(remark, 1000)) for remark in drift.remarks)
    if drift.launches:
        yield changes_list(drift.launches, blob_url, MAX_LAUNCH_LINES)
    if drift.files:
        lines = [f"- {code(shortened(path, 300))}" for path in drift.files[:MAX_LISTED_FILES]]
        if rest := drift.files[MAX_LISTED_FILES:]:
            lines.append(f"- And {counted(len(rest), 'more file')}.")
        yield "Files that changed, other than by a clean merge:"
        yield "\n".join(lines)
