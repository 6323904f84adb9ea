"""The exact claims in a pull request's description, in English or Chinese."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviewbot.markup import Line, visible_lines, without_urls

# GitHub's own limit for a description.
MAX_DESCRIPTION_CHARACTERS = 65_536

Kind = Literal["image", "config", "concurrency", "draft length", "acceptance length"]

_FLAGS = re.I | re.A
_ARROW = r"(?:-{1,2}>|=>|→|⇒|\bto\b|[\u4e00-\u9fff]{0,3}[到至为成])"
# What may stand between a label and its value.
_LINKING = (
    r"""(?:[\s:="'(|]|\b(?:of|is|at|now|set|to|from|points?|list|sweep)\b"""
    r"|[从由为是至到点设置列表]){0,10}+"
)
_NUMBER = r"\d{1,6}+(?:\.\d{1,6}+)?+(?![\w%])"
_NUMBERS = (
    rf"(?:[\[{{] ?)?{_NUMBER}(?:(?: ?[,/] ?(?:and )?| and | ?和 ?){_NUMBER}){{0,99}}+(?: ?[\]}}])?"
)
_IMAGE = r"(?<![\w./#:@-])[\w.-]++(?:[/#][\w.-]++){1,5}+(?::[\w.-]*\w(?:@sha256:\w+)?|@sha256:\w+)"
_CONFIG = (
    r"(?<![\w./*-])[a-z][a-z0-9.]*+-(?:nv|mx)?(?:fp|bf|int)\d++-[a-z]++\d++[a-z]*+"
    r"-[\w*-]++(?![/{]|\.\w)"
)
_LABELS: dict[Kind, str] = {
    "concurrency": r"(?<![\w-])conc(?:[-_]list|urrenc(?:y|ies)|s)?\b|并发[度数]?",
    "draft length": r"num[-_]speculative[-_]tokens|speculative[-_]num[-_]steps|num_spec_tokens"
    r"|\b(?:draft|speculative)[- ]length|(?:草稿|推测|投机)(?:长度|步数)",
    "acceptance length": r"acceptance[-_ ]length|simulate_acc_len|\b(?-i:AL)\b|接受长度",
}
_LABELLED = {
    kind: re.compile(rf"(?:{label}){_LINKING}({_NUMBERS})(?: ?{_ARROW} ?({_NUMBERS}))?", _FLAGS)
    for kind, label in _LABELS.items()
}
_COUNTED = re.compile(r"(?<![\w.])(\d{1,2}) (?:speculative tokens|个(?:推测|投机) ?token)", _FLAGS)
_NAMED: dict[Kind, re.Pattern[str]] = {
    "image": re.compile(_IMAGE, _FLAGS),
    "config": re.compile(_CONFIG, _FLAGS),
}
_LEFT_BEHIND = re.compile(r"(?:\bfrom|\breplac\w+|[从由])\s?(?:the |image |镜像)?\s?\Z", _FLAGS)
_GIVES_WAY = re.compile(rf"\s?{_ARROW}", _FLAGS)
# From here on, a sentence is about the past, the future or what is not done.
_NOT_NOW = re.compile(
    r"\b(?:previous\w*|former\w*|earlier|original\w*|old|was|were|before|baseline|used to"
    r"|instead of|rather than|remov\w+|drop\w*|delet\w+|revert\w*|supersed\w+|not|no longer|tried"
    r"|measured|observed|follow-up|later|will|vs|versus|compared|e\.g)\b|n't\b"
    r"|之前|此前|原来|原先|先前|旧|移除|删除|去掉|不再|而非|而不是|实测|后续|基线",
    _FLAGS,
)
_GONE = re.compile(
    r"\b(?:w(?:as|ere)|removed|dropped|fail\w*|ooms?|crash\w*)\b|已?[移删]除|失败", _FLAGS
)
_SENTENCE_END = re.compile(r"[.;](?:\s|(?=[^\x00-\x7f]))|(?<=[^\x00-\x7f])[.;]")
_REPLACED = re.compile(r"\breplac\w++ .{1,300}? (?:with|by) ", _FLAGS)
_ASIDE = re.compile(r"\([^()]*\)")


class Claim(NamedTuple):
    kind: Kind
    values: tuple[str, ...]
    # The sentence that makes it.
    quote: str


def claims_in(description: str) -> list[Claim]:
    """What the text says of the head. Quotations, code blocks and history claim nothing."""
    found: list[Claim] = []
    for text in _statements(visible_lines(description[:MAX_DESCRIPTION_CHARACTERS])):
        for sentence in _SENTENCE_END.split(text):
            found += _claims(_present(sentence), sentence.strip(" -"))
    return list(dict.fromkeys(found))


def _statements(lines: Iterator[Line]) -> Iterator[str]:
    """Lines of prose, and the cells of tables, but for sections and columns about the past."""
    is_history, titles = False, list[str]()
    for line in lines:
        text = re.sub(r"`|\*\*", "", without_urls(re.sub(r"~~[^~]*~~", "", line.text)))
        if line.kind == "prose" and re.match(r"#+ ", text):
            is_history = bool(_NOT_NOW.search(text))
        if line.kind != "prose" or is_history or not text.startswith("|"):
            titles = []
            yield text if line.kind == "prose" and not is_history else ""
        elif not titles:
            titles = text.split("|")
        else:
            cells = zip(titles, text.split("|"), strict=False)
            yield " | ".join(cell.strip() for title, cell in cells if not _NOT_NOW.search(title))


def _present(sentence: str) -> str:
    sentence = _ASIDE.sub(lambda aside: "" if _NOT_NOW.search(aside[0]) else aside[0], sentence)
    sentence = _REPLACED.sub(" ", sentence)
    # In "X was removed", the subject comes before the words that put it in the past.
    if _GONE.search(sentence):
        return ""
    turn = _NOT_NOW.search(sentence)
    return sentence[: turn.start()] if turn else sentence


def _claims(text: str, quote: str) -> Iterator[Claim]:
    for kind, pattern in _NAMED.items():
        for found in pattern.finditer(text):
            before = text[max(0, found.start() - 24) : found.start()]
            if not _LEFT_BEHIND.search(before) and not _GIVES_WAY.match(text, found.end()):
                yield Claim(kind, (found[0],), quote)
    for kind, pattern in _LABELLED.items():
        for found in pattern.finditer(text):
            written = found[2] or found[1]
            values = tuple(re.findall(r"[\d.]+", written))
            # One concurrency is more often a remark on a run than a claim about the sweep.
            if kind != "concurrency" or len(values) > 1 or not written[0].isdigit():
                yield Claim(kind, values, quote)
    yield from (Claim("draft length", (found[1],), quote) for found in _COUNTED.finditer(text))
