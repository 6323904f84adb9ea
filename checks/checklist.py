"""The sign-off ticks every item of the target branch's checklist."""

from collections.abc import Iterator

from reviewbot.engine.finding import Actor, Finding, Status, ask_maintainer, fail, graded
from reviewbot.engine.vetoes import is_about_vetoes, reported_veto
from reviewbot.facts.checklist import answers, item_applies
from reviewbot.facts.core import Facts
from reviewbot.facts.owners import expects_signoff
from reviewbot.facts.signoff import posted, signoff, template
from reviewbot.markup import without_urls
from reviewbot.policy.section import Section, Severity
from reviewbot.signoff.answers import Answer
from reviewbot.signoff.comment import OPENING, is_quoted_form, is_signoff
from reviewbot.signoff.form import NO_SIGNER, unfilled_labels
from reviewbot.signoff.passages import MAX_QUOTED_CHARACTERS
from reviewbot.text import listed, shortened

TITLE = "Checklist"
ACTOR = Actor.SIGNER
NOT_APPLICABLE = "No sign-off is needed."
PASSED = "Every item of the current checklist is ticked."
CODES = {
    "no-signoff": "The comment is no sign-off.",
    "unfinished": "A blank of the form is left in.",
    "missing": "An item is absent.",
    "unticked": "An item is open, with no reason.",
    "explained": "An item is open, with a reason.",
    "reworded": "An item is ticked in words that mean something else.",
    "unclear": "An item is ticked in words that may mean less.",
    "disclaimed": "An item is ticked, but a remark takes that back.",
    "reported-veto": "The sign-off speaks of a trainer's veto.",
}

# For each state of an answer: how bad it is, what is wrong, and how to fix it.
_FAULTS = {
    "missing": (
        "fail",
        "is missing",
        "Copy it from the current checklist, and tick it if it is true.",
    ),
    "unticked": (
        "fail",
        "is unticked, with no reason",
        "Tick it, or say why not beside the box.",
    ),
    "reworded": (
        "fail",
        "is ticked, but its wording {how}",
        "Restore the wording. If that is not true, untick it and say why beside the box.",
    ),
    "explained": ("hold", "is unticked, and the sign-off says “{how}”", "Tick it once it is true"),
    "unclear": (
        "hold",
        "is ticked in words that may mean less: “{how}”",
        "Restore the checklist's wording",
    ),
    "disclaimed": ("hold", "is ticked, but says “{how}”", "Verify it and delete that remark"),
}

applies = expects_signoff


class ItemRules(Section):
    """The grade of an open or missing item that does not apply."""

    KEY = "checklist"
    idle_item: Severity


def judge(facts: Facts) -> Iterator[Finding]:
    comment, form = posted(facts), signoff(facts)
    if not form.items or not is_signoff(comment.body, comment.signer or None):
        yield _no_signoff(facts, comment.body)
        return
    if NO_SIGNER in form.signature:
        fix = f"Put `{comment.signer}` in its place." if comment.signer else "Put your login there."
        yield fail("unfinished", "signature", f"The form is signed `{NO_SIGNER}`.", fix)
    if labels := unfilled_labels(form.details):
        message = f"The details still have `TODO` after {listed(f'“{one}”' for one in labels)}."
        yield fail("unfinished", "details", message, "Replace each `TODO` with what you found.")
    for answer in answers(facts):
        found = None if answer.state == "ticked" else _finding(facts, answer)
        if is_about_vetoes(facts, answer.asked.text) and item_applies(facts, answer.asked):
            # The veto is why the box is open, so the two are one cause.
            veto = reported_veto(facts, "checklist")
            found = found if found and found.status is Status.FAIL else veto or found
        if found:
            yield found


def _no_signoff(facts: Facts, body: str) -> Finding:
    if is_quoted_form(body):
        message = "The form stands inside a quotation, so its ticks are not the signer's own."
        fix = "Post it without the `>` before its lines, and outside any `<blockquote>`."
        return fail("no-signoff", "quoted", message, fix)
    message = f"This is no sign-off: that opens with “{OPENING}” and ticks the checklist."
    return fail("no-signoff", "", message, "Start from `reviewbot draft`.", template(facts).start)


def _finding(facts: Facts, answer: Answer) -> Finding:
    severity, fault, fix = _FAULTS[answer.state]
    line = f" (line {answer.signed.line} of the sign-off)" if answer.signed else ""
    item = shortened(without_urls(answer.asked.text), 160)
    fault = fault.format(how=shortened(answer.how, MAX_QUOTED_CHARACTERS))
    message = f"The item “{item}” {fault}{line}."
    if not item_applies(facts, answer.asked):
        severity = "warn" if answer.is_addressed else facts.policy.of(ItemRules).idle_item
        message += " It does not apply to this pull request."
    elif severity == "hold":
        fix = ask_maintainer("checklist", fix)
    return graded(severity, answer.state, item, message, fix, template(facts).where(answer.asked))
