"""Tabs, and what a word processor or a Chinese keyboard puts in place of YAML's punctuation."""

import re
from typing import Any

_TYPED = "\u00a0\u202f\u3000“”‘’，［］｛｝＃"
_PLAIN = str.maketrans(_TYPED, "   \"\"'',[]{}#")
_QUOTED_OR_REST = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(?:\\"|[^"'])++|.""")
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
# A line's dash and key, and then its value.
_LINE = re.compile(r"(\s*(?:-\s+)?(?:[!-9;-~]+[:：]\s*)?)(.*)")
_COMMENT = re.compile(r"(?:^|\s)[#＃](?!\d)")
# Another script's letters, a rule's number, or an apostrophe.
_ONLY_PROSE = re.compile(r"[^\W\x00-\x7f]|＃\d|\w’\w")
_SEVERAL_WORDS = re.compile(r"\w\s+\S")
_IN_CURLY_QUOTES = re.compile(r"“[^“”]*”|‘[^‘’]*’")


def spellings(text: str) -> list[str]:
    """As written; without tabs; with plain punctuation except in prose; and with it throughout."""
    around_prose = "\n".join(map(_tidied_line, text.split("\n")))
    return [text, _indented(text), around_prose, _tidied(text)]


def typed_marks(value: Any, is_name: bool = False) -> int:
    """In how many places YAML took for text what looks meant as punctuation."""
    if isinstance(value, dict):
        return typed_marks(list(value)) + sum(map(typed_marks, value.values()))
    if isinstance(value, list):
        return sum(typed_marks(item, is_name=True) for item in value)
    if not isinstance(value, str) or _tidied(value) == value:
        return 0
    words = _uncommented(value)
    if _IN_CURLY_QUOTES.fullmatch(words) or (is_name and words.startswith(("“", "‘"))):
        return 1
    return not (_ONLY_PROSE.search(words) or (_SEVERAL_WORDS.search(words) and not is_name))


def _uncommented(value: str) -> str:
    return _COMMENT.split(value, maxsplit=1)[0].strip()


def _tidied_line(line: str) -> str:
    start, value = _LINE.findall(line)[0]
    words = _uncommented(value)
    is_marked = words.startswith(tuple("[{［｛&")) or _IN_CURLY_QUOTES.fullmatch(words)
    is_prose = not is_marked and (_ONLY_PROSE.search(words) or _SEVERAL_WORDS.search(words))
    return _tidied(start) + value if is_prose else _tidied(line)


def _indented(text: str) -> str:
    return _INDENT.sub(lambda indent: indent[0].expandtabs(4), text)


def _tidied(text: str) -> str:
    """Text in straight quotes is meant as it stands."""

    def tidy(match: re.Match[str]) -> str:
        return match[1] or re.sub("： ?", ": ", match[0].translate(_PLAIN))

    return _indented(_QUOTED_OR_REST.sub(tidy, text))
