"""The words of a checklist item, in a form in which two wordings can be compared."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from reviewbot.markup import urls_in, without_urls

# Tokens for the end of a sentence or of an aside, for a comma or a colon, and for any negation.
STOP, PAUSE, NOT = ".", ",", "not"

_TELLING_LENGTH = 7

_TOKEN = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]|[.!?](?=\s|\Z)|[;()—–]|(?<=\s)-+(?=\s)|[,:]")
_CONTRACTION = re.compile(r"\b(?:can'?t|cannot|won't)\b|n't\b|(?<=does|..is|.did|.has)nt\b")
_NEGATIONS = frozenset({"no", "not", "never", "neither", "nor", "none", "nothing"})
_EXCEPT = re.compile(r"[,\s]\s?(?:except|unless|apart from|but not)\b")
_SPELLINGS = dict.fromkeys(("is", "are", "was", "were", "been"), "be")
_AUXILIARIES = frozenset({"do", "does", "did", "has", "have", "had", "can", "yet"})
_COMMON = re.compile(
    r"an?|all|and|any|as|at|be|both|by|for|from|her|i|if|in|its?|of|on|or|our|per|pr|that|the"
    r"|thei|thes|this|to|we|with|verifi|confirm|check|pull|request"
)
_NAME = re.compile(r"`[^`]*`|\b(?:\w*\d\w*|[A-Z]{2,3}|[a-z]+[A-Z]\w*|[A-Z]{2,}[a-z]\w*)\b", re.A)
_NOT_APPLICABLE = re.compile(r"(?:\bn/a\b|\bnot (?:applicable|apply|relevant)\b|不适用)[^.)]*")
_DISCLAIMER = re.compile(
    r"\bnot (?:yet |been |able to )*+(?:verif|check|confirm)\w*|\bnot yet\b"
    r"|\bun(?:verified|checked)\b|\btodo\b|\btbd\b|未验证|未确认|未通过|尚未|[❌✗✘]|\?\Z"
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

    @cached_property
    def first_sentence(self) -> tuple[str, ...]:
        return _tokens(self.plain.partition(". ")[0])

    @cached_property
    def linked_words(self) -> frozenset[str]:
        return Wording(re.sub(r"\W", " ", " ".join(urls_in(self.text)))).words

    @cached_property
    def names(self) -> frozenset[str]:
        """The words of code, numbers and abbreviations, which neither affirm nor deny."""
        return Wording(" ".join(_NAME.findall(without_urls(self.text)))).words

    @property
    def is_english(self) -> bool:
        """English has a function word in any few words."""
        return len(self.tokens) < _TELLING_LENGTH or not all(map(has_content, self.tokens))

    def share_in(self, other: "Wording") -> float:
        """How much of the opening's words `other` has."""
        words = set(filter(has_content, self.opening))
        return len(words & other.words) / max(len(words), 1)


def says_idle(signed: Wording, asked: Wording) -> bool:
    """Whether the signer added that the item does not apply."""
    return len(_NOT_APPLICABLE.findall(signed.plain)) > len(_NOT_APPLICABLE.findall(asked.plain))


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
