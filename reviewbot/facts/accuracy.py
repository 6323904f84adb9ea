"""The accuracy evidence that a sign-off links."""

import re
from collections.abc import Iterable, Iterator, Sequence

from reviewbot.facts.core import Facts, fact
from reviewbot.facts.signoff import signoff
from reviewbot.markup import Line, urls_in, visible_lines
from reviewbot.patterns import fits
from reviewbot.policy.accuracy import AccuracyPolicy

MAX_PASSAGE_LINES = 30

_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s")
_LABEL = re.compile(r"[^:.]{1,40}:(?!//)")
_LEADS_ON = re.compile(r"#.*|.*:[*_]{0,2}|\*\*[^*]*\*\*")


def linked_evidence(facts: Facts, names: Iterable[str] = ()) -> str | None:
    """The first passage with a link that may speak of it: by the policy's words, or by `names`."""
    words, wanted = facts.policy.of(AccuracyPolicy).evidence.words, list(map(_spaced, names))
    for text, quote in _linking(facts):
        # An item's own words are the template's, which name every technique.
        is_free = text == quote
        is_named = is_free and any(name in _spaced(text) for name in wanted)
        if words.search(text.lower()) or is_named or (is_free and _is_foreign(text)):
            return quote
    return None


@fact
def _linking(facts: Facts) -> list[tuple[str, str]]:
    """The passages of the details and the items that have a link, each with what to quote."""
    if facts.signoff is None:
        return []
    signed, policy = signoff(facts), facts.policy.of(AccuracyPolicy).evidence

    def link_in(text: str) -> str | None:
        links = (url for url in urls_in(text) if url in signed.links)
        return next((url for url in links if not fits(url, policy.not_links)), None)

    passages = _passages(list(visible_lines(signed.details)))
    items = [(item.text, link) for item in signed.items if (link := link_in(item.text))]
    return [(text, text) for text in passages if link_in(text)] + items


def _spaced(text: str) -> str:
    return re.sub(r"[-_]", " ", text.lower())


def _is_foreign(text: str) -> bool:
    return any(letter.isalpha() and not letter.isascii() for letter in text)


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
