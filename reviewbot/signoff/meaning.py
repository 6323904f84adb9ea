"""Whether a signer's wording of a checklist item still says what the template says.

Similarity cannot tell: one inserted "not" leaves two texts nearly the same. A few edits surely turn
a statement round. Shortening it, or adding a remark, surely does not. The rest cannot be told.
"""

from collections.abc import Iterator, Set
from itertools import pairwise, takewhile

from reviewbot.policy.checklist import ChecklistPolicy, Topic
from reviewbot.signoff.wording import NOT, PAUSE, STOP, Wording, has_content, stem

# It says of evals or a sweep only that they took place.
_RUN = frozenset({"run", "ran"})
# After an outcome, one of these only says where it holds.
_PLACES = frozenset({"at", "for", "in", "on", "with"})
_SOME = ("a", "an", "one", "som")


def reversal(signed: Wording, asked: Wording, policy: ChecklistPolicy) -> str | None:
    """How `signed` departs from the meaning of `asked`, if it surely does."""
    ways = (
        _insertions(signed, asked),
        _deletions(signed, asked),
        _denials(signed, asked),
        _swaps(signed, asked, policy),
        _lost_outcome(signed, asked),
    )
    return next((way for found in ways for way in found), None)


def is_unclear(
    signed: Wording, asked: Wording, topic: Topic | None, policy: ChecklistPolicy
) -> bool:
    """Whether words that the template lacks carry the statement, rather than a remark on it."""
    assent = Wording(" ".join(policy.assents)).words
    phrases = Wording(" ".join(topic.phrases if topic else ()).encode("ascii", "ignore").decode())
    known = asked.words | asked.linked_words | phrases.words | assent
    new = signed.words - known - signed.names
    if not new.isdisjoint(_wedged(signed, asked)):
        return True
    lead = _lead(signed.opening, assent)
    rest = signed.statement[signed.statement.index(lead[0]) + len(lead) :] if lead else ()
    # In "Eval run: <link>" the last word only labels the evidence.
    words = set(filter(has_content, lead[:-1] if lead[-1:] == ("run",) else lead))
    if "✅" in signed.text or _is_affirmed(rest, assent | (set(asked.opening) - words)):
        return False
    # "No architecture changes" denies what the item denies.
    if lead[:1] == (NOT,) and not _denied(asked).isdisjoint(lead[1:2]):
        return False
    kept = words & known - (signed.names - set(asked.opening))
    return bool(words & new) and 2 * len(words & new) >= len(kept)


def is_hedged(signed: Wording, asked: Wording, policy: ChecklistPolicy) -> bool:
    """Whether the signer's own words set something against the item, or put it off."""
    hedges = set(map(stem, policy.hedges)) & _affirmed(signed.statement)
    return any(
        word in hedges and (before, word) not in asked.pairs and (word, after) not in asked.pairs
        for before, word, after in _triples(signed.statement)
    )


def _lead(opening: tuple[str, ...], assent: Set[str]) -> tuple[str, ...]:
    """The first clause, with the next if it is a mere label, as in "Evals: passed"."""
    for index, (before, token) in enumerate(pairwise(opening), 1):
        is_end = token == PAUSE or (token in _PLACES and before in {"pass", *assent})
        if is_end and sum(map(has_content, opening[:index])) > 1:
            return opening[:index]
    return opening


def _is_affirmed(rest: tuple[str, ...], outcomes: Set[str]) -> bool:
    """Whether the next clause is nothing but the outcome, as in "Ran evals, all green"."""
    clause = list(takewhile(lambda token: token not in (STOP, PAUSE), rest[1:]))
    words = set(filter(has_content, clause))
    return bool(words) and words <= outcomes and NOT not in clause


def _wedged(signed: Wording, asked: Wording) -> Iterator[str]:
    """Words put between two of the template's, or in the place of one in its first sentence."""
    gaps = {(before, after) for before, _, after in _triples(asked.first_sentence)}
    for before, word, after in _triples(signed.statement):
        is_split = signed.pairs[before, after] < asked.pairs[before, after]
        if after not in (STOP, PAUSE) and before != STOP and is_split:
            yield word
    for before, word, after in _triples(signed.first_sentence):
        if (before, after) in gaps and (has_content(before) or has_content(after)):
            yield word


def _insertions(signed: Wording, asked: Wording) -> Iterator[str]:
    """A negation between two words that the template has side by side."""
    for before, word, after in _triples(signed.statement):
        is_new = (before, word) not in asked.pairs or (word, after) not in asked.pairs
        # A remark may repeat the item's words with a negation, as long as the item still stands.
        split = signed.pairs[before, after] < asked.pairs[before, after]
        if word == NOT and is_new and split and before != PAUSE and after not in (STOP, PAUSE):
            yield "adds a negation"


def _deletions(signed: Wording, asked: Wording) -> Iterator[str]:
    required = _affirmed(asked.first_sentence) - set(asked.opening)
    triples = set(_triples(signed.statement))
    for before, word, after in _triples(asked.statement):
        joined = (before, after) in signed.pairs and (before, after) not in asked.pairs
        # "The image must run", says an item, unless "the image cannot run".
        if word == NOT and joined and (NOT, after) not in signed.pairs and after not in required:
            yield "drops a negation"
        # "A patch is made" for "no patch is made".
        some = ((before, one, after) for one in _SOME if (one, after) not in asked.pairs)
        if word == NOT and (NOT, after) not in signed.pairs and not triples.isdisjoint(some):
            yield "drops a negation"
    if NOT in signed.opening:
        return
    # In the signer's own words: "is patched", or "patches the".
    opening = set(pairwise(signed.opening))
    for scope in _negated(asked.opening):
        said = {("be", word) for word in scope} - set(pairwise(asked.opening))
        if (said | {(scope[0], "the"), (scope[0], "a")}) & opening:
            yield "drops a negation"


def _denials(signed: Wording, asked: Wording) -> Iterator[str]:
    """An opening in the signer's own words that denies or limits what the template affirms."""
    sentence = " ".join(takewhile(lambda token: token != STOP, signed.statement[1:]))
    if " except " in sentence and "except" not in asked.tokens:
        yield "adds an exception"
    lead = tuple(takewhile(lambda token: not has_content(token), signed.opening))
    if any(pair in ((NOT, "verifi"), (NOT, "confirm")) for pair in pairwise(lead)):
        yield "adds a negation"
    denied = _denied(asked)
    affirmed = _affirmed(signed.statement)
    clause = tuple(takewhile(lambda token: token != PAUSE, signed.opening))
    for scope in _negated(clause if len(clause) > 2 else signed.opening):
        if scope[0] in asked.words and scope[0] not in affirmed and denied.isdisjoint(scope):
            yield "adds a negation"


def _swaps(signed: Wording, asked: Wording, policy: ChecklistPolicy) -> Iterator[str]:
    opposites = {stem(word): others for word, others in policy.opposites.items()}
    stated = _affirmed(signed.opening)
    denied = {scope[0] for scope in _negated(asked.opening)}
    for before, word, after in _triples(asked.statement):
        if before == NOT or word in denied:
            continue
        for other in (*opposites.get(word, ()), f"un{word}" if has_content(word) else ""):
            opposite = stem(other)
            in_place = (before, opposite) in signed.pairs and (before, opposite) not in asked.pairs
            is_new = opposite not in asked.words or (
                (opposite, after) in signed.pairs and (opposite, after) not in asked.pairs
            )
            instead = opposite in stated and is_new and word not in signed.words
            if (in_place and (before, word) not in signed.pairs) or instead:
                yield "puts a word's opposite in its place"


def _lost_outcome(signed: Wording, asked: Wording) -> Iterator[str]:
    """Such as "ran evals" for "passes evals". With any other word or symbol it is unclear."""
    if "pass" not in asked.opening or "pass" in signed.words or not signed.plain.isascii():
        return
    # As a noun, in "Eval run: <link>", it only labels the evidence.
    runs = ("be", "run") in signed.pairs or any(
        before == "run" and ("pass", after) in asked.pairs and has_content(after)
        for before, after in signed.pairs
    )
    if (runs or "ran" in signed.words) and signed.words - asked.words <= _RUN:
        yield "does not say that it passed"


def _denied(asked: Wording) -> set[str]:
    """The words that an item negates. In its opening, a negation reaches across commas."""
    listed = asked.opening[asked.opening.index(NOT) :] if NOT in asked.opening else ()
    return {word for scope in _negated(asked.statement) for word in scope} | set(listed)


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
