"""Text of which a part cannot be known without running something.

An unknown part stands inside an ordinary string, between two private-use characters, as the
expression that made it. So strings concatenate as usual, and two unknowns are equal exactly when
the same expression made them.
"""

import re

OPEN = "\U000f0000"
CLOSE = "\U000f0001"

_UNKNOWN = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")


def unknown(expression: str) -> str:
    """The value of `expression`, such as `$(nvidia-smi -L)`."""
    return OPEN + expression.replace(OPEN, "").replace(CLOSE, "") + CLOSE


def is_known(text: str) -> bool:
    return OPEN not in text


def expressions(text: str) -> list[str]:
    """What made each unknown part of `text`."""
    return _UNKNOWN.findall(text)


def spelled(text: str) -> str:
    """`text` for a reader, with `<unknown>` for each unknown part."""
    return _UNKNOWN.sub("<unknown>", text)
