"""A sign-off that is ticked as far as reviewbot could verify it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from reviewbot.engine.finding import Status
from reviewbot.engine.registry import load_checks
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Result
from reviewbot.errors import Skipped, Unreadable
from reviewbot.escape import printable
from reviewbot.facts.checklist import checks_of, is_formal, is_provable, item_applies
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.facts.signoff import signoff, template
from reviewbot.signoff.answers import topic_of
from reviewbot.signoff.comment import Item
from reviewbot.signoff.form import filled, note, unfilled_labels
from reviewbot.text import shortened

MAX_NOTE_CHARACTERS = 600

_JUDGEMENT = "Your judgement: no check verifies this."
_PARTLY = "Your judgement: the checks verify only a part of this."
_REASONS = "Tick this once the details explain each box that stays empty."


@dataclass(frozen=True)
class FilledForm:
    text: str
    # Why each of these is left to the signer.
    unticked: Mapping[Item, str]


def draft_of(facts: Facts, earlier: SignoffText) -> FilledForm:
    """The details of the `earlier` sign-off are kept. Its body and its signer may be empty."""
    unsigned = facts.unsigned or (replace(facts, signoff=None) if facts.signoff else facts)
    signed = partial(unsigned.signed, cosigners=(), template=facts.target_tree)
    facts = signed(earlier)
    form, own = template(facts), signoff(facts).details.splitlines()
    signer = earlier.signer or _login_in(signoff(facts).signature)
    own = [line for line in own if not unfilled_labels(line)]
    details = [*own, *(line for line in _details(facts) if line not in own)]
    # Some checks read the details, so they judge the sign-off as it is going to be posted.
    posted = signed(SignoffText(filled(form, {}, details, signer), signer))
    wanted = {name for item in form.items for name in checks_of(facts, item)}
    results = {result.id: result for result in run_checks(posted, wanted).results}

    unticked = {item: why for item in form.items if (why := _obstacle(posted, item, results))}
    if set(unticked.values()) - {_JUDGEMENT, _PARTLY}:
        unticked |= {item: _REASONS for item in form.items if _promises_reasons(facts, item)}
    return FilledForm(filled(form, unticked, details, signer), unticked)


def _login_in(signature: str) -> str:
    return signature if re.fullmatch(r"[A-Za-z0-9-]{1,39}", signature) else ""


def _obstacle(facts: Facts, item: Item, results: Mapping[str, Result]) -> str | None:
    """Why the box is left open. A check that found nothing to judge has proved nothing."""
    if is_formal(facts, item) or not item_applies(facts, item):
        return None
    judged = [results[name] for name in checks_of(facts, item)]
    judged = [result for result in judged if result.status is not Status.NA]
    if worst := [result for result in judged if result.status is not Status.PASS]:
        result = min(worst, key=lambda result: result.status.rank)
        fix = next((one.fix for one in result.findings if one.status is result.status), "")
        why = f"{result.id}: {result.status}. {result.summary} {fix}"
        return printable(shortened(why, MAX_NOTE_CHARACTERS))
    if not judged:
        return _JUDGEMENT
    return None if is_provable(facts, item) else _PARTLY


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
