"""The phrases of the model list: dates, and words that select submissions."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from reviewbot.benchmarks.models.model import Selector
from reviewbot.policy.models import ModelsPolicy

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"\b(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"\b\d{1,2}(?:st|nd|rd|th)?"
DATE = (
    r"(?:\b[a-z]{3,6}day,? )?"
    rf"(?:\d{{4}}-\d\d-\d\d|{_MONTH} {_DAY},? \d{{4}}|{_DAY} {_MONTH},? \d{{4}})"
)
_LAST_DAY = re.compile(r"\b(?:after|until|through|last day)\b", re.I)
_FIXED_LENGTH = re.compile(r"\d+k\d+k")
_PRECISION = re.compile(r"(?:nv|mx)?(?:fp|bf|int)\d+")
_SKU = re.compile(r"(?:g?b|g?h|vr|mi)\d{3}x?")
_EVERY_VENDOR = "nvidia and amd|amd and nvidia"
_WORD = re.compile(r"[\w#][\w.-]*\w|\w")


def date_in(text: str) -> date | None:
    found = re.search(DATE, text, re.I)
    if not found:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    if month := re.search(_MONTH, found[0], re.I):
        numbers = [numbers[1], _MONTHS.index(month[0][:3].lower()) + 1, numbers[0]]
    try:
        return date(*numbers)
    except ValueError:
        return None


def first_day(text: str) -> date | None:
    """When a deprecation bites: on its date, or the day after if the text gives a last day."""
    day = date_in(text)
    return day + timedelta(1) if day and day < date.max and _LAST_DAY.search(text) else day


def pieces(text: str, separators: str) -> list[str]:
    """`text` split at a pattern, except within brackets and dates."""
    found, start, depth = [], 0, 0
    for mark in re.finditer(rf"{DATE}|[()]|(?P<separator>{separators})", text, re.I):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark["separator"] and depth <= 0:
            found.append(text[start : mark.start()])
            start = mark.end()
    return [piece.strip() for piece in [*found, text[start:]] if piece.strip()]


def split_notes(text: str) -> tuple[str, list[str]]:
    """`a (b; c)` is `a` with the notes `b` and `c`."""
    head, notes, depth = "", [], 0
    for part in re.split(r"([()])", text):
        depth += part == "("
        if depth == 0:
            head += part
        elif part == "(" and depth == 1:
            notes.append("")
        elif part != ")" or depth > 1:
            notes[-1] += part
        depth -= part == ")" and depth > 0
    return " ".join(head.split()), [p for note in notes for p in pieces(note, ";| [—–] ")]


def squashed(name: str) -> str:
    """`GLM-5.1` as a prefix would spell it."""
    return re.sub(r"[^a-z0-9.]", "", name.lower())


@dataclass(frozen=True)
class Vocabulary:
    policy: ModelsPolicy
    # Scenario names in lower case, such as `agentic coding`.
    scenarios: tuple[str, ...]
    prefixes: frozenset[str]

    def select(self, text: str) -> tuple[Selector, list[str]]:
        """What `text` names, and those of its words that mean nothing here."""
        text = re.sub(rf"{DATE}|{_EVERY_VENDOR}", " ", text.lower())
        named = [name for name in self.scenarios if name in text]
        for name in named:
            text = text.replace(name, " ")
        selector = Selector(scenarios=frozenset(name.replace(" ", "-") for name in named))
        unknown = []
        for word in _WORD.findall(text.replace("-only", " only")):
            if wider := self._with(selector, word):
                selector = wider
            elif word not in self.policy.filler and not word.startswith("#"):
                unknown.append(word)
        return selector, unknown

    def method_in(self, text: str) -> str:
        words = re.findall(r"[a-z0-9]+", text.lower())
        return next((word for word in words if word in self.policy.draft_methods), "")

    def _with(self, selector: Selector, word: str) -> Selector | None:
        if _FIXED_LENGTH.fullmatch(word):
            return replace(selector, scenarios=selector.scenarios | {word})
        if _PRECISION.fullmatch(word):
            return replace(selector, precisions=selector.precisions | {word})
        if _SKU.fullmatch(word):
            return replace(selector, skus=selector.skus | {word})
        if word in self.policy.engine_names:
            return replace(selector, engines=selector.engines | {self.policy.engine_names[word]})
        if squashed(word) in self.prefixes:
            return replace(selector, prefixes=selector.prefixes | {squashed(word)})
        if word.removeprefix("non-") in self.policy.draft_methods:
            return replace(selector, speculates=not word.startswith("non-"))
        return None
