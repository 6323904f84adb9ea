"""Backslash escapes, and quoting that undoes them."""

import re

from reviewbot.interpreter.shell.values import masked
from reviewbot.unknown import without_marks

_HEX = r"x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}"
_ESCAPE = re.compile(rf"\\([0-7]{{1,3}}|{_HEX}|[abeEfnrtv\\'\"?])")
_ECHO_ESCAPE = re.compile(rf"\\(0[0-7]{{0,3}}|{_HEX}|[abeEfnrtv\\])")
_LETTERS = dict(zip("abeEfnrtv", "\a\b\x1b\x1b\f\n\r\t\v", strict=True))
_SPECIAL = re.compile(r"""[ !"$&'()*,;<>?\[\\\]^`{|}]|^[#~]""")


def unescaped(text: str, as_echo: bool = False) -> str:
    """As `$'...'` and the format of `printf` read it, or as `echo -e` does."""
    if "\\" not in text:
        return text
    return (_ECHO_ESCAPE if as_echo else _ESCAPE).sub(_character, text)


def quoted(text: str) -> str:
    """As `printf %q` writes it."""
    if text and not _SPECIAL.search(text) and text.isprintable():
        return text
    hidden, table = masked(text)
    if not hidden or "\n" in hidden or "\t" in hidden:
        return single_quoted(text)
    return _SPECIAL.sub(lambda found: "\\" + found[0], hidden).translate(table)


def single_quoted(text: str) -> str:
    hidden, table = masked(text)
    return "'" + hidden.replace("'", "'\\''").translate(table) + "'"


def _character(escape: re.Match[str]) -> str:
    body = escape[1]
    if body[0].isdigit():
        return chr(int(body, 8) & 0xFF)
    if body[0] not in "xuU":
        return _LETTERS.get(body, body)
    code = int(body[1:], 16)
    return without_marks(chr(code)) if code < 0xD800 or 0xE000 <= code < 0x100000 else "\ufffd"
