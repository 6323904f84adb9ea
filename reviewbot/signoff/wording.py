"""The words of a checklist item, in a form in which two wordings can be compared."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from reviewbot.markup import without_urls

# Tokens for the end of a sentence or of an aside, for a comma or a colon, and for any negation.
STOP, PAUSE, NOT = ".", ",", "not"

_TOKEN = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]|[.!?](?=\s|\Z)|[;()—–]|(?<=\s)-+(?=\s)|[,:]")
_CONTRACTION = re.compile(r"\b(?:can'?t|cannot|won't)\b|n't\b|(?<=does|..is|.did|.has)nt\b")
_NEGATIONS = frozenset({"no", "not", "never", "neither", "nor", "none"})
_EXCEPT = re.compile(r"[,\s]\s?(?:except|unless|apart from|but not)\b")
_SPELLINGS = dict.fromkeys(("is", "are", "was", "were", "been"), "be")
_AUXILIARIES = frozenset({"do", "does", "did", "has", "have", "had", "can", "yet"})
_COMMON = re.compile(
    r"an?|and|any|as|at|be|by|for|i|if|in|its?|of|on|or|pr|that|the|this|to|with|verifi|confirm"
)
_NOT_APPLICABLE = re.compile(r"(?:\bn/a\b|\bnot (?:applicable|apply|relevant)\b|不适用)[^.)]*")
_DISCLAIMER = re.compile(
    r"\bnot (?:yet |been |able to )*+(?:verif|check|confirm)\w*|\bnot yet\b"
    r"|\bun(?:verified|checked)\b|\btodo\b|\btbd\b|未验证|未确认"
)


@dataclass(frozen=True)
class Wording:
    text: str

    @cached_property
    def plain(self) -> str:
        return " ".join(_CONTRACTION.sub(" not", without_urls(self.text).lower()).split())

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return _tokens(self.plain)

    @cached_property
    def statement(self) -> tuple[str, ...]:
        """The tokens between two stops, without a remark that the item does not apply."""
        return (STOP, *_tokens(_NOT_APPLICABLE.sub(" ", self.plain)), STOP)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(filter(has_content, self.tokens))

    @cached_property
    def pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise((STOP, *self.tokens)))

    @cached_property
    def opening(self) -> tuple[str, ...]:
        """The first sentence, up to any aside."""
        start = next((n for n, token in enumerate(self.statement) if token != STOP), 0)
        return tuple(takewhile(lambda token: token != STOP, self.statement[start:]))

    def share_in(self, other: "Wording") -> float:
        """How much of the opening's words `other` has."""
        words = set(filter(has_content, self.opening))
        return len(words & other.words) / max(len(words), 1)


def has_remark(signed: Wording, asked: Wording) -> bool:
    """Whether the signer added words of their own. A link is none."""
    excuses = [len(_NOT_APPLICABLE.findall(wording.plain)) for wording in (signed, asked)]
    return excuses[0] > excuses[1] or len(signed.words - asked.words) >= 2


def disclaimer(signed: Wording, asked: Wording) -> str | None:
    """Added words by which the signer says that they did not check."""
    said = (found for found in _DISCLAIMER.findall(signed.plain) if found not in asked.plain)
    return next(said, None)


def _tokens(plain: str) -> tuple[str, ...]:
    found = _TOKEN.findall(_EXCEPT.sub(" except", plain).replace("without", "not with"))
    return tuple(_token(word) for word in found if word not in _AUXILIARIES)


def _token(word: str) -> str:
    if not word.isalnum():
        return PAUSE if word in ",:" else STOP
    return NOT if word in _NEGATIONS else _SPELLINGS.get(word) or stem(word)


def stem(word: str) -> str:
    """Enough to make `passes`, `passed` and `pass` one word."""
    if word == "this" or len(word) < 4:
        return "us" if word == "use" else word
    return re.sub(r"(?:ing|ed|es|e|(?<!s)s)\Z", "", re.sub(r"y\Z", "i", word))


def has_content(token: str) -> bool:
    return token not in (STOP, PAUSE, NOT) and not _COMMON.fullmatch(token)
