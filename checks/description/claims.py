"""The exact claims in a title, a description or a changelog entry, in English or Chinese.

A sentence claims something only in a form that is known to: it tells of a change, or labels a
value. Any other may be about the past, a measurement or what was left out.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviewbot.markup import BULLETS, Line, visible_lines, without_urls

# GitHub's own limit for a description.
MAX_DESCRIPTION_CHARACTERS = 65_536
_MAX_SENTENCE_CHARACTERS = 1_000

Kind = Literal["image", "config", "concurrency", "draft length", "acceptance length"]

_FLAGS = re.I | re.A
_HAN = r"[\u4e00-\u9fff]"
_ARROW = rf"(?:-{{1,2}}>|=>|→|⇒|\bto\b|{_HAN}{{0,3}}[到至为成])"
# What may stand between a label and its value.
_LINKING = (
    r"""(?:[\s:="'(|]|\b(?:of|is|at|now|set|to|from|points?|list|sweep)\b"""
    r"|[从由为是至到点设置列表]){0,10}+"
)
_NUMBER = r"\d{1,6}+(?:\.\d{1,6}+)?+(?![\w%])"
_NUMBERS = (
    rf"(?:[\[{{] ?)?{_NUMBER}(?:(?: ?[,/] ?(?:and )?| and | ?和 ?){_NUMBER}){{0,99}}+(?: ?[\]}}])?"
)
_IMAGE = re.compile(
    r"(?<![\w./#:@-])[a-z0-9_.-]++(?:[/#][a-z0-9_.-]++){1,5}+"
    r"(?::[\w.-]*\w(?:@sha256:\w+)?|@sha256:\w+)",
    re.A,
)
_CONFIG = re.compile(
    r"(?<![\w./*-])[a-z][a-z0-9.]*+-(?:nv|mx)?(?:fp|bf|int)\d++-[a-z]++\d++[a-z]*+"
    r"-[\w*-]++(?![/{]|\.\w)",
    re.A,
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

_VERB = (
    r"(?:add|append|bump|chang|draft|enabl|expand|extend|increas|lower|mov|pin|rais|reduc|refresh"
    r"|replac|retun|run|serv|set|sweep|switch|tun|updat|upgrad|us)(?:e?s|n?ed|e)?"
)
_FILLER = r"a|also|an|and|at|for|is|its|new|now|of|on|the|this|pr|to|we|with"
_QUALIFIER = r"image|container|docker|config|points|golden|synthetic|simulated"
# It has a digit or a later capital, as `TP8` and `SGLang` do.
_NAME = r"(?-i:[\w.-]*(?:\d|\w[A-Z])[\w./-]*+|\w*_)"
_PLAIN_WORD = re.compile(rf"{_FILLER}|{_QUALIFIER}|{_NAME}", _FLAGS)
_TELLS_CHANGE = re.compile(_VERB, _FLAGS)
_CHINESE_CHANGE = re.compile(r"[将把]|新增|增加|添加|使用|扫描|更新|升级|切换|调整|[改设]为|^镜像$")
# After a value stands the end of its clause, or where it holds. A noun or verb makes it another.
_AFTER_VALUE = re.compile(
    r"""[\s"'|]*+(?:\Z|[,()]|(?:and|across|at|for|in|on|points|to|with|image)\b)""", _FLAGS
)
_LEFT_BEHIND = re.compile(r"(?:\bfrom|\breplac\w+|[从由])\s?(?:the |image |镜像)?\s?\Z", _FLAGS)
_GIVES_WAY = re.compile(rf"\s?(?:\([^()]*\)\s?)?{_ARROW}", _FLAGS)
# From here on, a sentence is about the past, the future or what is not done.
_NOT_NOW = re.compile(
    r"\b(?:previous\w*|former\w*|earlier|original\w*|old|was|were|before|baseline|instead of"
    r"|rather than|remov\w+|drop\w*|not|no longer|measured|follow-up|later|will|vs|because|since)\b"
    r"|n't\b|之前|此前|原来|旧|移除|删除|不再|而非|实测|后续|基线",
    _FLAGS,
)
_LEFT_OUT = re.compile(r"\b(?:skip|exclud|omit|fail|todo|current)|跳过|排除|当前", _FLAGS)
_OLD_COLUMN = re.compile(r"\W*(?:from|current|base|main)\b", _FLAGS)
_SENTENCE_END = re.compile(r"[.;](?:\s|\Z|(?=[^\x00-\x7f]))|(?<=[^\x00-\x7f])[.;]")
_REPLACED = re.compile(r"\breplac\w++ .{1,300}? (?:with|by) ", _FLAGS)
_ASIDE = re.compile(r"\([^()]*\)")
_TITLE_TAGS = re.compile(r"(?:\[[^\[\]]*\]\s*+)*+(?:(?:feat|fix|perf|chore)(?:\([^()]*\))?:)?")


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
            if len(sentence) <= _MAX_SENTENCE_CHARACTERS:
                found += _claims(_present(sentence), sentence.strip())
    return list(dict.fromkeys(found))


def images_in(text: str) -> list[str]:
    """All that have the form of one, whether or not the text claims them."""
    return _IMAGE.findall(text[:MAX_DESCRIPTION_CHARACTERS])


def _statements(lines: Iterator[Line]) -> Iterator[str]:
    """Lines of prose, and the cells of tables, but for sections and columns about the past."""
    is_history, is_listed, titles = False, False, list[str]()
    for line in lines:
        text = re.sub(r"`|\*\*", "", without_urls(re.sub(r"~~[^~]*~~", "", line.text)))
        if line.kind == "prose" and re.match(r"#+ ", text):
            is_history = _leads_elsewhere(text)
        is_entry = is_listed and (not text or bool(BULLETS.match(text)) or text.startswith("|"))
        is_listed = is_entry or (text.endswith(":") and _leads_elsewhere(text))
        if line.kind != "prose" or is_history or is_entry:
            titles = []
        elif not text.startswith("|"):
            titles = []
            yield _TITLE_TAGS.sub("", BULLETS.sub("", text), count=1)
        elif not titles:
            titles = text.split("|")
        else:
            cells = zip(titles, text.split("|"), strict=False)
            now = (
                c
                for title, c in cells
                if not _NOT_NOW.search(title) and not _OLD_COLUMN.match(title)
            )
            yield " | ".join(map(str.strip, now))


def _leads_elsewhere(title: str) -> bool:
    """Whether what stands below it is not the head's own."""
    return bool(_NOT_NOW.search(title) or _LEFT_OUT.search(title))


def _present(sentence: str) -> str:
    # "(was 3)" is about another value, and "(not run)" about the sentence's own.
    asides = [aside for aside in _ASIDE.findall(sentence) if _NOT_NOW.search(aside)]
    if not all(re.search(r"\d", aside) for aside in asides):
        return ""
    sentence = _ASIDE.sub(lambda aside: "" if aside[0] in asides else aside[0], sentence)
    sentence = _REPLACED.sub("use ", sentence)
    turn = _NOT_NOW.search(sentence)
    if turn is None:
        return sentence
    # In "Image X was removed", the subject comes before the words that put it in the past.
    return sentence[: turn.start()] if _tells_change(sentence[: turn.start()]) else ""


def _claims(text: str, quote: str) -> Iterator[Claim]:
    for kind, found, values in [*_named(text), *_numbered(text)]:
        before, after = text[: found.start()], text[found.end() :]
        if kind == "config":
            is_claim = _tells_change(before) or _is_label(before)
        elif _tells_change(before):
            is_claim = kind == "image" or bool(_is_direct(before) and _AFTER_VALUE.match(after))
        else:
            # A label's value ends its clause: "AL is 2.7 on GSM8K" tells of a run.
            is_claim = _is_label(before) and bool(re.match(r"""[\s"'|]*+(?:\Z|[,(])""", after))
        if is_claim:
            yield Claim(kind, values, quote)


def _named(text: str) -> Iterator[tuple[Kind, re.Match[str], tuple[str, ...]]]:
    patterns: dict[Kind, re.Pattern[str]] = {"image": _IMAGE, "config": _CONFIG}
    for kind, pattern in patterns.items():
        for found in pattern.finditer(text):
            gives_way = _GIVES_WAY.match(text, found.end()) and pattern.search(text, found.end())
            if not gives_way and not _LEFT_BEHIND.search(text[: found.start()][-24:]):
                yield kind, found, (found[0],)


def _numbered(text: str) -> Iterator[tuple[Kind, re.Match[str], tuple[str, ...]]]:
    for kind, pattern in _LABELLED.items():
        for found in pattern.finditer(text):
            written = found[2] or found[1]
            values = tuple(re.findall(r"[\d.]+", written))
            if _is_list(written, values) if kind == "concurrency" else len(values) == 1:
                yield kind, found, values
    yield from (("draft length", found, (found[1],)) for found in _COUNTED.finditer(text))


def _is_list(written: str, values: tuple[str, ...]) -> bool:
    """One concurrency is more often a remark on a run, and `1,319` may be one number."""
    if not written[0].isdigit():
        return True
    may_be_thousands = re.search(r"\d,\d{3}\b", written) and (", " in written or len(values) == 2)
    numbers = list(map(float, values))
    return len(values) > 1 and numbers == sorted(numbers) and not may_be_thousands


def _words(text: str) -> list[str]:
    return re.findall(rf"{_HAN}+|(?a:\w[\w.-]*)", _IMAGE.sub("", text))


def _tells_change(before: str) -> bool:
    """Whether the sentence opens with a verb such as "Update"."""
    first = next((word for word in _words(before) if not _PLAIN_WORD.fullmatch(word)), "")
    return bool(_TELLS_CHANGE.fullmatch(first) or _CHINESE_CHANGE.match(first.removeprefix("镜像")))


def _is_label(before: str) -> bool:
    """Whether nothing but names, labels and other values comes first."""
    if before.lstrip().lower().startswith("at "):
        return False
    for pattern in _LABELLED.values():
        before = pattern.sub("", before)
    return all(_PLAIN_WORD.fullmatch(word) or word == "镜像" for word in _words(before))


def _is_direct(before: str) -> bool:
    """Whether no word such as "skip" or "real" stands next to the label."""
    last = next((word for word in _words(before)[::-1] if word.lower() not in ("a", "the")), "")
    patterns = (_PLAIN_WORD, _TELLS_CHANGE, _CHINESE_CHANGE)
    return before.rstrip().endswith(",") or any(one.fullmatch(last) for one in patterns)
