"""Globs and POSIX regular expressions. A script supplies them, so matching takes linear time."""

import re
from functools import lru_cache
from typing import Any

from reviewbot.interpreter.shell.limits import MAX_PATTERN_LENGTH, check_length, past
from reviewbot.interpreter.shell.values import MASK, Truth, agreed, masked
from reviewbot.unknown import OPEN, choices

_BRACKET = r"\[[!^]?\]?(?:\[:\w+:\]|[^\]])*+\]"
_GLOB_TOKEN = re.compile(rf"\\.|{_BRACKET}|[@?*+!]\([^()]*\)|.", re.DOTALL)
_REGEX_TOKEN = re.compile(rf"\\.|{_BRACKET}|.", re.DOTALL)
_SPECIAL = re.compile(r"[\\*?\[\](){}|^$.+]")
_MAX_PROGRAM_BYTES = 1 << 18

# A compiled RE2 pattern, which has the methods of `re.Pattern`.
Regex = Any


class Unsupported(Exception):
    """A pattern or a tool's program that is not modelled, so that its result is unknown."""


def escaped(text: str) -> str:
    """`text` as a glob or an extended regular expression that matches only itself."""
    return _SPECIAL.sub(_backslashed, text) if _SPECIAL.search(text) else text


@lru_cache(maxsize=1024)
def posix_regex(source: str, extended: bool = True, ignore_case: bool = False) -> Regex:
    _check_size(source)
    tokens = (_regex_token(token, extended) for token in _REGEX_TOKEN.findall(source))
    return compiled(("(?is)" if ignore_case else "(?s)") + "".join(tokens), longest=True)


@lru_cache(maxsize=1024)
def compiled(source: str, longest: bool = False) -> Regex:
    import re2

    options = re2.Options()
    options.longest_match, options.log_errors, options.max_mem = longest, False, _MAX_PROGRAM_BYTES
    try:
        return re2.compile(source, options)
    except (re2.error, UnicodeError) as error:
        raise Unsupported from error


def matches(text: str, glob: str) -> Truth:
    if OPEN in text or OPEN in glob:
        return agreed(_may_match(t, g) for t in choices(text) for g in choices(glob))
    pieces = _between_stars(glob)
    if pieces is None:
        try:
            return bool(_glob_regex(glob).fullmatch(text))
        except Unsupported:
            return None
    if len(pieces) == 1:
        return text == pieces[0]
    position = len(pieces[0])
    for piece in pieces[1:-1]:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return text.startswith(pieces[0]) and text.endswith(pieces[-1], position)


def trimmed(text: str, glob: str, operator: str) -> str:
    """`${text#glob}` and its kin: `#`, `##`, `%` and `%%`."""
    from_end, longest = operator[0] == "%", len(operator) == 2
    match _between_stars(glob), from_end:
        case (whole,), _:
            return text.removesuffix(whole) if from_end else text.removeprefix(whole)
        case ("", mark), False if mark:
            return (text.rsplit(mark, 1) if longest else text.split(mark, 1))[-1]
        case (mark, ""), True if mark:
            return (text.split(mark, 1) if longest else text.rsplit(mark, 1))[0]
    source = _glob_source(glob)
    if from_end:
        found = compiled(f"(?s)(.*{'?' * longest})(?:{source})").fullmatch(text)
        return str(found[1]) if found else text
    found = compiled(f"(?s{'' if longest else 'U'}){source}", longest).match(text)
    return text[found.end() :] if found else text


def replaced(text: str, glob: str, new: str, operator: str) -> str:
    """`${text/glob/new}` and its kin: `/`, `//`, `/#` and `/%`."""
    if operator in ("/#", "/%"):
        rest = trimmed(text, glob, operator[1] * 2)
        if rest == text and not matches("", glob):
            return text
        return new + rest if operator == "/#" else rest + new
    if not glob:
        return text
    pieces = _between_stars(glob)
    if pieces and len(pieces) == 1:
        kept = text.split(pieces[0], 1 if operator == "/" else -1)
    else:
        kept, position = [], 0
        for found in _glob_regex(glob).finditer(text):
            if found[0] or not text:
                kept.append(text[position : found.start()])
                position = found.end()
            if kept and operator == "/":
                break
        kept.append(text[position:])
    check_length((len(kept) - 1) * len(new))
    return new.join(kept)


def _may_match(text: str, glob: str) -> Truth:
    if OPEN in glob:
        return None
    hidden, table = masked(text)
    pieces = _between_stars(glob)
    if not table or pieces is None:
        return None if table else matches(text, glob)
    if matches(hidden, glob):
        return True
    known = MASK.split(hidden)
    ends = ((known[0], pieces[0]), (known[-1][::-1], pieces[-1][::-1]))
    too_long = len(pieces) == 1 and len("".join(known)) > len(pieces[0])
    return (
        False if too_long or not all(a.startswith(b) or b.startswith(a) for a, b in ends) else None
    )


@lru_cache(maxsize=4096)
def _between_stars(glob: str) -> tuple[str, ...] | None:
    """The literal pieces of a glob that has no wildcard but `*`."""
    _check_size(glob)
    pieces = [""]
    for token in _GLOB_TOKEN.findall(glob):
        if token == "*":
            pieces.append("")
        elif token[0] == "\\" or (len(token) == 1 and token != "?"):
            pieces[-1] += token[-1]
        else:
            return None
    return tuple(pieces)


def _glob_regex(glob: str) -> Regex:
    return compiled(f"(?s){_glob_source(glob)}", longest=True)


@lru_cache(maxsize=1024)
def _glob_source(glob: str) -> str:
    return "".join(map(_glob_token, _GLOB_TOKEN.findall(glob)))


def _glob_token(token: str) -> str:
    if token in ("*", "?"):
        return ".*" if token == "*" else "."
    if len(token) == 1 or token[0] == "\\":
        return escaped(token[-1])
    if token[0] == "[":
        return "[^" + token[2:] if token[1] == "!" else token
    if token[0] == "!":
        raise Unsupported
    return f"(?:{'|'.join(map(_glob_source, token[2:-1].split('|')))}){token[0].strip('@')}"


def _regex_token(token: str, extended: bool) -> str:
    if token[0] == "[":
        # A backslash is itself between POSIX brackets; only the GNU tools' two escapes are kept.
        return re.sub(r"\\(?![nt])", r"\\\\", token)
    if token in ("\\<", "\\>"):
        return r"\b"
    if not extended and token[-1] in "(){}|+?":
        return token[1:] or "\\" + token
    return token


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _check_size(pattern: str) -> None:
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise past(MAX_PATTERN_LENGTH, "characters in one pattern")
