"""Markdown as people type and paste it, reduced to the lines that a reader sees.

A strict parser is the wrong tool here: it takes an indented checklist for code and `[x ]` for text.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\ufe0f\x1a", ""),
        **dict.fromkeys("‘’‚ʼ", "'"),
        **dict.fromkeys("“”„«»「」", '"'),
        **dict.fromkeys("‐‑‒−", "-"),
        **dict.fromkeys("\r\u2028\u2029", "\n"),
        "【": "[",
        "】": "]",
        "。": ".",
        "、": ",",
    }
)
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_FENCE = re.compile(r"(`{3,})[^`]*|(~{3,}).*")
_URL = re.compile(r"https?://(?:(?![,;]https?://)[\w\-.~:/?#@!$&+,;=%])+", re.I | re.A)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")


class Line(NamedTuple):
    number: int
    indent: int
    text: str
    kind: Literal["prose", "quote", "code", "fence"]


def tidied(text: str) -> str:
    """`text` with plain spaces, quotes, punctuation and line ends."""
    text = _COLOUR.sub("", text).replace("\r\n", "\n").replace("&nbsp;", " ")
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def visible_lines(text: str) -> Iterator[Line]:
    """The lines of `text`, tidied and without HTML comments."""
    fence = ""
    for number, raw in enumerate(_without_comments(tidied(text)).split("\n"), 1):
        line = raw.strip()
        indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
        if fence and line.startswith(fence) and not line.strip(fence[0]):
            fence = ""
            yield Line(number, indent, line, "fence")
        elif fence:
            yield Line(number, indent, line, "code")
        elif opened := _FENCE.fullmatch(line):
            fence = opened[1] or opened[2]
            yield Line(number, indent, line, "fence")
        else:
            yield Line(number, indent, line, "quote" if line.startswith(">") else "prose")


def urls_in(text: str) -> list[str]:
    return [url.rstrip(".,;:!?~_") for url in _URL.findall(text)]


def link_texts(text: str) -> str:
    """`text` with each Markdown link replaced by its words."""
    return _LINK.sub(r"\1", text)


def without_urls(text: str) -> str:
    """The words of `text`. A full stop that ends an address stays."""
    return _URL.sub(lambda url: url[0][len(url[0].rstrip(".,;:")) :], link_texts(text))


def _without_comments(text: str) -> str:
    kept, start = [], 0
    while (opening := text.find("<!--", start)) >= 0:
        closing = text.find("-->", opening + 2)
        if closing < 0:
            break
        kept += [text[start:opening], "\n" * text.count("\n", opening, closing)]
        start = closing + 3
    return "".join([*kept, text[start:]])
