"""Whether a signer's wording of a checklist item still says what the template says.

Similarity cannot tell: one inserted "not" leaves two texts nearly the same. So this looks for the
few edits that turn a statement round, and lets every other shortening and remark stand.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from reviewbot.policy.checklist import ChecklistPolicy
from reviewbot.signoff.wording import NOT, PAUSE, STOP, Wording, has_content, stem

# Verbs that say of a run only that it took place, or is going to.
_ACTIVITIES = Wording(
    "ran reran running executed launched started triggered queued scheduled requested tried"
).words


def reversal(signed: Wording, asked: Wording, policy: ChecklistPolicy) -> str | None:
    """How `signed` departs from the meaning of `asked`, if it does."""
    hedges = {stem(word): word for word in policy.hedges}
    ways = (
        _insertions(signed, asked, {NOT: "a negation"} | {s: f"“{w}”" for s, w in hedges.items()}),
        _deletions(signed, asked),
        _denials(signed, asked, hedges),
        _swaps(signed, asked, policy),
        _lost_outcome(signed, asked),
    )
    return next((way for found in ways for way in found), None)


def _insertions(signed: Wording, asked: Wording, turning: dict[str, str]) -> Iterator[str]:
    """A turning word between two words that the template has side by side."""
    for before, word, after in _triples(signed.statement):
        is_new = (before, word) not in asked.pairs or (word, after) not in asked.pairs
        # A remark may repeat the item's words with a negation, as long as the item still stands.
        split = signed.pairs[before, after] < asked.pairs[before, after]
        if word in turning and is_new and split and after not in (STOP, PAUSE):
            yield f"adds {turning[word]}"


def _deletions(signed: Wording, asked: Wording) -> Iterator[str]:
    for before, word, after in _triples(asked.statement):
        joined = (before, after) in signed.pairs and (before, after) not in asked.pairs
        if word == NOT and joined and (NOT, after) not in signed.pairs:
            yield "drops a negation"
    if NOT in signed.opening:
        return
    # In the signer's own words: "is patched", or "patches the".
    opening = set(pairwise(signed.opening))
    for scope in _negated(asked.opening):
        said = {("be", word) for word in scope} - set(pairwise(asked.opening))
        if (said | {(scope[0], "the"), (scope[0], "a")}) & opening:
            yield "drops a negation"


def _denials(signed: Wording, asked: Wording, hedges: dict[str, str]) -> Iterator[str]:
    """An opening in the signer's own words that denies or limits what the template affirms."""
    sentence = " ".join(takewhile(lambda token: token != STOP, signed.statement[1:]))
    if " except " in sentence and "except" not in asked.tokens:
        yield "adds an exception"
    lead = tuple(takewhile(lambda token: token in hedges or not has_content(token), signed.opening))
    yield from (f"adds “{hedges[word]}”" for word in lead if word in hedges)
    if any(pair in ((NOT, "verifi"), (NOT, "confirm")) for pair in pairwise(lead)):
        yield "adds a negation"
    denied = {word for scope in _negated(asked.statement) for word in scope}
    affirmed = _affirmed(signed.statement)
    clause = tuple(takewhile(lambda token: token != PAUSE, signed.opening))
    mentions = Counter(signed.tokens)
    for word, after in pairwise(clause):
        is_new = (word, after) not in asked.pairs and mentions[after] == 1
        if word in hedges and is_new and after in asked.words:
            yield f"adds “{hedges[word]}”"
    for scope in _negated(clause if len(clause) > 2 else signed.opening):
        if scope[0] in asked.words and scope[0] not in affirmed and denied.isdisjoint(scope):
            yield "adds a negation"


def _swaps(signed: Wording, asked: Wording, policy: ChecklistPolicy) -> Iterator[str]:
    opposites = {stem(word): others for word, others in policy.opposites.items()}
    stated = _affirmed(signed.opening)
    for before, word in pairwise(asked.statement):
        if before == NOT:
            continue
        for other in (*opposites.get(word, ()), f"un{word}" if has_content(word) else ""):
            opposite = stem(other)
            in_place = (before, opposite) in signed.pairs and (before, opposite) not in asked.pairs
            instead = (
                opposite in stated and opposite not in asked.words and word not in signed.words
            )
            if (in_place and (before, word) not in signed.pairs) or instead:
                yield "puts a word's opposite in its place"


def _lost_outcome(signed: Wording, asked: Wording) -> Iterator[str]:
    """Such as "ran evals" for "passes evals". Any other word or symbol may tell the outcome."""
    if "pass" not in asked.opening or "pass" in signed.words or not signed.plain.isascii():
        return
    # As a noun, in "Eval run: <link>", it only labels the evidence.
    runs = ("be", "run") in signed.pairs or any(
        before == "run" and ("pass", after) in asked.pairs and has_content(after)
        for before, after in signed.pairs
    )
    added = signed.words - asked.words - {"run"}
    if (added or runs) and added <= _ACTIVITIES:
        yield "does not say that it passed"


def _negated(tokens: tuple[str, ...]) -> Iterator[list[str]]:
    """The words that each negation governs."""
    scope: list[str] | None = None
    for token in (*tokens, STOP):
        if token in (STOP, PAUSE, NOT, "and"):
            if scope:
                yield scope
            scope = [] if token == NOT else None
        elif scope is not None and has_content(token):
            scope.append(token)


def _affirmed(tokens: tuple[str, ...]) -> set[str]:
    words, is_negated = set(), False
    for token in tokens:
        if token in (STOP, PAUSE, NOT, "and"):
            is_negated = token == NOT
        elif not is_negated:
            words.add(token)
    return words


def _triples(tokens: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
    return zip(tokens, tokens[1:], tokens[2:], strict=False)
