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
# Where a comment opens, and the forms of code and escape in which it cannot.
_COMMENT_OR_CODE = re.compile(
    r"""(?P<comment><!--)
    | ^[ \t]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)
    | (?P<ticks>`++)(?:[^\n]*?(?<!`)(?P=ticks)(?!`))?
    | \\[\\`<]""",
    re.MULTILINE | re.VERBOSE,
)
# What may precede a comment that is a block of its own, or lies in a block of HTML.
_BLOCK_START = re.compile(r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*+<")
_PARAGRAPH_END = re.compile(r"\n[ \t]*+(?:\n|(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]|```|~~~)")
_URL = re.compile(r"https?://(?:(?![,;]https?://)[\w\-.~:/?#@!$&+,;=%])+", re.I | re.A)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_STRUCK = re.compile(
    r"(?<![\w~\\])~(?:~(?=\S).{0,2000}?\S~~|(?![\s~])[^~]*+(?<!\s)~)|(?i:<(?:del|s|strike)>)"
)
CODE_SPAN = re.compile(r"`[^`]*`")
# The marks of a list item, which may open further lists on the same line.
BULLETS = re.compile(r"\A(?:(?:[-*+•·–—]|\d{1,3}[.)])\s++)++")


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


def first_struck(text: str) -> int | None:
    """Where the first words start that GitHub draws a line through."""
    found = _STRUCK.search(CODE_SPAN.sub(lambda code: "`" * len(code[0]), text))
    return found.start() if found else None


def _without_comments(text: str) -> str:
    kept, start = [], 0
    for opening, end in _comments(text) if "<!--" in text else ():
        kept += [text[start:opening], "\n" * text.count("\n", opening, end)]
        start = end
    return "".join([*kept, text[start:]])


def _comments(text: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. One that opens amid prose must close in that paragraph."""
    position = 0
    while found := _COMMENT_OR_CODE.search(text, position):
        opening, position = found.span()
        if fence := found["fence"]:
            closer = re.compile(rf"\n[ \t]*+{fence}{fence[0]}*+[ \t]*+$", re.MULTILINE)
            position = closed.end() if (closed := closer.search(text, position)) else len(text)
        elif found["comment"]:
            if (closing := text.find("-->", opening + 2)) < 0:
                return
            paragraph_end = _PARAGRAPH_END.search(text, opening, closing)
            if paragraph_end and not _BLOCK_START.match(text, text.rfind("\n", 0, opening) + 1):
                position = paragraph_end.start()
            else:
                position = closing + 3
                yield opening, position
