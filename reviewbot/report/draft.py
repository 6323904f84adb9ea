"""A sign-off that is ticked as far as reviewbot could verify it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from reviewbot.engine.finding import Status
from reviewbot.engine.registry import load_checks
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Result
from reviewbot.errors import Skipped, Unreadable
from reviewbot.escape import printable
from reviewbot.facts.checklist import checks_of, is_formal, item_applies
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.facts.signoff import signoff, template
from reviewbot.signoff.answers import topic_of
from reviewbot.signoff.comment import Item
from reviewbot.signoff.form import filled, note
from reviewbot.text import shortened

MAX_NOTE_CHARACTERS = 600

_JUDGEMENT = "Your judgement: no check verifies this."
_REASONS = "Tick this once the details explain each box that stays empty."


@dataclass(frozen=True)
class FilledForm:
    text: str
    # Why each of these is left to the signer.
    unticked: Mapping[Item, str]


def draft_of(facts: Facts, earlier: SignoffText) -> FilledForm:
    """The details of the `earlier` sign-off are kept. Its body and its signer may be empty."""
    facts = replace(facts, signoff=earlier)
    form, signer, own = template(facts), earlier.signer, signoff(facts).details.splitlines()
    details = [*own, *(line for line in _details(facts) if line not in own)]
    # Some checks read the details, so they judge the sign-off as it is going to be posted.
    posted = replace(facts, signoff=SignoffText(filled(form, {}, details, signer), signer))
    wanted = {name for item in form.items for name in checks_of(facts, item)}
    results = {result.id: result for result in run_checks(posted, wanted).results}

    unticked = {item: why for item in form.items if (why := _obstacle(posted, item, results))}
    if any(why != _JUDGEMENT for why in unticked.values()):
        unticked |= {item: _REASONS for item in form.items if _promises_reasons(facts, item)}
    return FilledForm(filled(form, unticked, details, signer), unticked)


def _obstacle(facts: Facts, item: Item, results: Mapping[str, Result]) -> str | None:
    if is_formal(facts, item):
        return None
    judged = [results[name] for name in checks_of(facts, item)]
    if not judged:
        return _JUDGEMENT if item_applies(facts, item) else None
    worst = [result for result in judged if result.status not in (Status.PASS, Status.NA)]
    if not worst or not item_applies(facts, item):
        return None
    result = min(worst, key=lambda result: result.status.rank)
    fix = next((finding.fix for finding in result.findings if finding.status is result.status), "")
    why = f"{result.id}: {result.status}. {result.summary} {fix}"
    return printable(shortened(why, MAX_NOTE_CHARACTERS))


def _promises_reasons(facts: Facts, item: Item) -> bool:
    topic = topic_of(item, facts.policy.checklist)
    return topic is not None and topic.when == "something-unticked"


def _details(facts: Facts) -> list[str]:
    """What the checks can look up for the signer. One that cannot leaves a note that says why."""
    # The gate binds the sign-off to this commit, which a local head need not be.
    lines = [f"- Reviewed commit: `{facts.head_tree.commit}`"] if facts.github else []
    notes = []
    for name, check in load_checks(facts.policy).items():
        try:
            for line in check.details(facts):
                lines.append(f"- {line}")
        except (Skipped, Unreadable) as error:
            notes.append(note(printable(f"Fill in the evidence for {name} yourself: {error}")))
    return [*dict.fromkeys(lines), *notes]
