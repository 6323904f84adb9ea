"""Text of which a part cannot be known without running something.

An unknown part stands inside an ordinary string, between two private-use characters, as the
expression that made it. So strings concatenate as usual, and two unknowns are equal exactly when
the same expression made them. Where branches on a host fact meet, the part is a choice between
the values that they left.
"""

import hashlib
import re
from collections.abc import Iterable

MAX_ALTERNATIVES = 8
MAX_EXPRESSION = 2000

OPEN = "\U000f0000"
CLOSE = "\U000f0001"
# Starts each value of a choice, in which an unknown part has the inner pair of marks.
_OR = "\U000f0002"
_INNER_OPEN = "\U000f0003"
_INNER_CLOSE = "\U000f0004"

PART = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
_MARK = re.compile(f"[{OPEN}-{_INNER_CLOSE}]")


def unknown(expression: str) -> str:
    """The value of `expression`, such as `$(nvidia-smi -L)`."""
    if not expression.isascii():
        expression = _readable(expression)
    if len(expression) > MAX_EXPRESSION:
        digest = hashlib.sha256(expression.encode(errors="replace")).hexdigest()[:16]
        expression = f"{expression[: MAX_EXPRESSION // 2]}… {digest}"
    return OPEN + expression + CLOSE


def either(values: Iterable[str]) -> str:
    """One of `values`; plainly unknown when there are over `MAX_ALTERNATIVES`."""
    given = set(values)
    if len(given) == 1:
        return given.pop()
    ordered = sorted({choice for value in given for choice in choices(value)})
    if len(ordered) > MAX_ALTERNATIVES:
        return unknown(" or ".join(ordered))
    inner = "".join(_OR + value for value in ordered)
    return OPEN + inner.replace(OPEN, _INNER_OPEN).replace(CLOSE, _INNER_CLOSE) + CLOSE


def choices(text: str) -> tuple[str, ...]:
    """`text` with each choice in it made in every way. Other unknown parts stay."""
    if _OR not in text:
        return (text,)
    made = [""]
    for index, piece in enumerate(PART.split(text)):
        if index % 2 == 0:
            options = [piece]
        elif piece.startswith(_OR):
            options = piece[1:].replace(_INNER_OPEN, OPEN).replace(_INNER_CLOSE, CLOSE).split(_OR)
        else:
            options = [OPEN + piece + CLOSE]
        if len(made) * len(options) > MAX_ALTERNATIVES:
            options = [unknown(piece)]
        made = [start + option for start in made for option in options]
    return tuple(dict.fromkeys(made))


def is_known(text: str) -> bool:
    return OPEN not in text


def expressions(text: str) -> list[str]:
    """What made each unknown part of `text`."""
    return [_readable(part) for part in PART.findall(text)]


def spelled(text: str) -> str:
    """`text` for a reader, with `<unknown>` for each unknown part."""
    return PART.sub("<unknown>", text)


def without_marks(text: str) -> str:
    """A repository's text, made unable to pass itself off as an unknown."""
    return text if text.isascii() else _MARK.sub("\ufffd", text)


def _readable(text: str) -> str:
    return _MARK.sub("", text.replace(OPEN + _OR, "").removeprefix(_OR).replace(_OR, " or "))
