"""The sign-off ticks every item of the target branch's checklist."""

from collections.abc import Iterator

from reviewbot.engine.finding import Actor, Finding, Status, fail, graded
from reviewbot.facts.checklist import answers, item_applies
from reviewbot.facts.core import Facts
from reviewbot.facts.owners import expects_signoff
from reviewbot.facts.signoff import posted, signoff, template
from reviewbot.markup import without_urls
from reviewbot.policy.section import Section, Severity
from reviewbot.signoff.answers import Answer
from reviewbot.signoff.comment import OPENING, is_signoff
from reviewbot.text import shortened

TITLE = "Checklist"
ACTOR = Actor.SIGNER
NOT_APPLICABLE = "No sign-off is needed."
PASSED = "Every item of the current checklist is ticked."
CODES = ("no-signoff", "missing", "unticked", "explained", "reworded", "disclaimed")

# For each state of an answer: what is wrong, and how to fix it.
_FAULTS = {
    "missing": ("is missing", "Copy it from the current checklist, and tick it if it is true."),
    "unticked": ("is unticked, with no reason", "Tick it, or say why not in the details."),
    "reworded": (
        "is ticked, but its wording {how}",
        "Restore the wording. If that is not true, untick it and say why in the details.",
    ),
    "explained": ("is unticked, with a reason", "Read the reason before merging."),
    "disclaimed": ("is ticked, but says “{how}”", "Verify it, or untick it and say why."),
}

applies = expects_signoff


class ItemRules(Section):
    """The grade of an open or missing item that does not apply."""

    KEY = "checklist"
    idle_item: Severity


def judge(facts: Facts) -> Iterator[Finding]:
    comment = posted(facts)
    if not signoff(facts).items or not is_signoff(comment.body, comment.signer or None):
        message = f"This is no sign-off: that opens with “{OPENING}” and ticks the checklist."
        fix = "Start from `reviewbot draft`."
        yield fail("no-signoff", "", message, fix, template(facts).start)
        return
    for answer in answers(facts):
        if answer.state != "ticked":
            yield _finding(facts, answer)


def _finding(facts: Facts, answer: Answer) -> Finding:
    fault, fix = _FAULTS[answer.state]
    line = f" (line {answer.signed.line} of the sign-off)" if answer.signed else ""
    item = shortened(without_urls(answer.asked.text), 160)
    message = f"The item “{item}” {fault.format(how=answer.how)}{line}."
    if answer.state in ("explained", "disclaimed"):
        status = Status.WARN
    elif item_applies(facts, answer.asked):
        status = Status.FAIL
    else:
        status = Status(facts.policy.of(ItemRules).idle_item)
        message += " It does not apply to this pull request."
    return graded(status, answer.state, item, message, fix, template(facts).where(answer.asked))
