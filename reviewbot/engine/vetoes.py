"""A trainer's veto that the signer tells of, which `accuracy` and `checklist` report alike."""

import re
from collections.abc import Iterator

from reviewbot.engine.finding import Finding, ask_maintainer, warn
from reviewbot.facts.core import Facts
from reviewbot.facts.signoff import signoff, template
from reviewbot.markup import visible_lines, without_urls
from reviewbot.policy.accuracy import ACCURACY, AccuracyPolicy, Veto
from reviewbot.signoff.wording import Wording
from reviewbot.text import shortened

_SENTENCE_END = re.compile(r"(?<=[.!?;。])\s+")


def is_about_vetoes(facts: Facts, text: str) -> bool:
    return bool(facts.policy.of(AccuracyPolicy).veto.words.search(without_urls(text).lower()))


def reported_veto(facts: Facts, check: str) -> Finding | None:
    policy = facts.policy.of(AccuracyPolicy).veto
    lines = [*_remarks(facts), *(line.text for line in visible_lines(signoff(facts).details))]
    if not (told := " ".join(line for line in lines if _tells_of_veto(line, policy))):
        return None
    message = f"The sign-off speaks of a trainer's veto: “{shortened(told, 400)}”"
    decide = ask_maintainer(check, "Remove whatever lies in its scope")
    fix = f"{decide} If there is none, write `No trainer veto.`"
    return warn("reported-veto", told, message, fix, needs_maintainer=True, owner=ACCURACY)


def _remarks(facts: Facts) -> Iterator[str]:
    """The sentences that the signer added to an item."""
    items = (one.text for one in template(facts).items if is_about_vetoes(facts, one.text))
    asked = Wording(" ".join(items))
    for item in signoff(facts).items:
        for sentence in _SENTENCE_END.split(item.text)[1:] if not item.in_details else ():
            words = Wording(sentence).words
            # An older copy of the item differs by a word or two.
            if 4 * len(words - asked.words) >= len(words):
                yield sentence


def _tells_of_veto(line: str, policy: Veto) -> bool:
    for sentence in _SENTENCE_END.split(without_urls(line).lower()):
        plain = " ".join(re.sub(r"[-*_`]", " ", sentence).split())
        denied = [found.span() for denial in policy.denials for found in denial.finditer(plain)]
        for word in policy.words.finditer(plain):
            if not any(start < word.end() <= end for start, end in denied):
                return True
    return False
