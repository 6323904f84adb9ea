"""The accuracy evidence that a sign-off links."""

import re
from collections.abc import Iterator, Sequence

from reviewbot.facts.core import Facts, fact
from reviewbot.facts.signoff import signoff
from reviewbot.markup import Line, urls_in, visible_lines
from reviewbot.patterns import fits
from reviewbot.policy.accuracy import AccuracyPolicy

MAX_PASSAGE_LINES = 30

_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s")
_LABEL = re.compile(r"[^:.]{1,40}:(?!//)")
_LEADS_ON = re.compile(r"#.*|.*:[*_]{0,2}|\*\*[^*]*\*\*")


@fact
def linked_evidence(facts: Facts) -> str | None:
    """The first passage, in the details or under an item, that speaks of it and has a link."""
    if facts.signoff is None:
        return None
    signed, policy = signoff(facts), facts.policy.of(AccuracyPolicy).evidence
    passages = _passages(list(visible_lines(signed.details)))
    for text in (*passages, *(item.text for item in signed.items)):
        links = (url for url in urls_in(text) if url in signed.links)
        link = next((url for url in links if not fits(url, policy.not_links)), None)
        if link and policy.words.search(text.lower()):
            # An item's own words are the template's, and say nothing of this pull request.
            return link if any(text == item.text for item in signed.items) else text
    return None


def _passages(lines: Sequence[Line]) -> Iterator[str]:
    """Each line with those that go on from it: indented, wrapped, or below it as a heading."""
    for index, first in enumerate(lines):
        taken = [first.text]
        for line in lines[index + 1 : index + MAX_PASSAGE_LINES] if first.text else ():
            if not _goes_on(first, line):
                break
            taken.append(line.text)
        yield " ".join(filter(None, taken))


def _goes_on(first: Line, line: Line) -> bool:
    if not line.text or line.indent > first.indent:
        return bool(line.text or _LEADS_ON.fullmatch(first.text))
    if _LEADS_ON.fullmatch(first.text) and not _BULLET.match(first.text):
        return not line.text.startswith("#")
    return not (_BULLET.match(line.text) or _LABEL.match(line.text))
