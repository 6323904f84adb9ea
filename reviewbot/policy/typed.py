"""Tabs, and what a word processor or a Chinese keyboard puts in place of YAML's punctuation."""

import re
from typing import Any

_TYPED = "\u00a0\u202f\u3000“”‘’，［］｛｝＃"
_PLAIN = str.maketrans(_TYPED, "   \"\"'',[]{}#")
_QUOTED_OR_REST = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|[^"']+|.""")
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
# A line's dash and key, and then its value.
_LINE = re.compile(r"(\s*(?:-\s+)?(?:[!-9;-~]+[:：]\s*)?)(.*)")
_COMMENT = re.compile(r"(?:^|\s)[#＃](?!\d)")
_SEVERAL_WORDS = re.compile(r"[^\W\x00-\x7f]|\w\s+\S")
_IN_CURLY_QUOTES = re.compile(r"“[^“”]*”|‘[^‘’]*’")


def spellings(text: str) -> list[str]:
    """As written; with plain punctuation except in prose; and with plain punctuation throughout."""
    around_prose = "\n".join(map(_tidied_line, text.split("\n")))
    return list(dict.fromkeys([text, around_prose, _tidied(text)]))


def looks_typed(value: Any) -> bool:
    """Whether YAML took for text what was meant as punctuation, such as a full-width comma."""
    if isinstance(value, dict | list):
        return any(map(looks_typed, [*value, *(value.values() if isinstance(value, dict) else ())]))
    return isinstance(value, str) and not _is_prose(value) and _tidied(value) != value


def _is_prose(value: str) -> bool:
    words = _COMMENT.split(value, maxsplit=1)[0].strip()
    is_marked = words.startswith(tuple("[{［｛&")) or _IN_CURLY_QUOTES.fullmatch(words)
    return not is_marked and _SEVERAL_WORDS.search(words) is not None


def _tidied_line(line: str) -> str:
    start, value = _LINE.findall(line)[0]
    return _tidied(start) + value if _is_prose(value) else _tidied(line)


def _tidied(text: str) -> str:
    """Text in straight quotes is meant as it stands."""

    def tidy(match: re.Match[str]) -> str:
        return match[1] or re.sub("： ?", ": ", match[0].translate(_PLAIN))

    return _INDENT.sub(lambda indent: indent[0].expandtabs(4), _QUOTED_OR_REST.sub(tidy, text))
