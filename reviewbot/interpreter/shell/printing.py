"""`echo` and `printf`."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from reviewbot.interpreter.shell.assignments import set_named
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.escapes import quoted, unescaped
from reviewbot.interpreter.shell.limits import check_length
from reviewbot.interpreter.shell.values import masked, written
from reviewbot.unknown import OPEN, unknown

_ECHO_OPTION = re.compile(r"-[neE]+")
_CONVERSION = re.compile(
    r"%([-+ #0]*)(\*|[0-9]{0,7})(?:\.(\*|[0-9]{0,7}))?(?:\([^)]*\))?([a-zA-Z%])"
)


def echo(shell: Shell, argv: Sequence[str]) -> None:
    first, letters = 1, ""
    while first < len(argv) and argv[first][:1] == "-" and _ECHO_OPTION.fullmatch(argv[first]):
        first, letters = first + 1, letters + argv[first]
    shell.handle(sum(map(len, argv)))
    text = " ".join(argv[first:])
    if "e" in letters:
        hidden, table = masked(text)
        text = unescaped(hidden, as_echo=True).translate(table)
    shell.write(text if "n" in letters else text + "\n")
    shell.state.status = 0


def printf(shell: Shell, argv: Sequence[str]) -> None:
    name, words = (argv[2], argv[3:]) if len(argv) > 2 and argv[1] == "-v" else ("", argv[1:])
    words = words[1:] if words and words[0] == "--" else words
    shell.handle_words(len(words))
    text = formatted(words[0], words[1:]) if words else ""
    shell.handle(len(text))
    if name:
        set_named(shell, name, written(text, shell.where, words))
    else:
        shell.write(text)
    shell.state.status = 0


def formatted(template: str, values: Sequence[str]) -> str:
    """The template is used again until the values run out."""
    pieces, length, rest = [], 0, list(values)[::-1]
    while True:
        left = len(rest)
        for step in _steps(str(template)):
            pieces.append(step if isinstance(step, str) else _converted(step, rest))
            length += len(pieces[-1]) + 1
        check_length(length)
        if not rest or len(rest) == left:
            return "".join(pieces)


@lru_cache(maxsize=512)
def _steps(template: str) -> list[str | tuple[str | None, ...]]:
    hidden, table = masked(template)
    steps: list[str | tuple[str | None, ...]] = []
    position = 0
    for found in _CONVERSION.finditer(hidden):
        steps.append(unescaped(hidden[position : found.start()]).translate(table))
        steps.append("%" if found[4] == "%" else found.groups())
        position = found.end()
    return [step for step in (*steps, unescaped(hidden[position:]).translate(table)) if step]


def _converted(conversion: tuple[str | None, ...], rest: list[str]) -> str:
    flags, width, precision, letter = conversion
    if "*" in conversion:
        width, precision = (
            (rest.pop() if rest else "0") if size == "*" else size for size in (width, precision)
        )
    value = rest.pop() if rest else ""
    if letter in ("b", "c", "q"):
        value = (
            quoted(value) if letter == "q" else value if OPEN in value else _TEXTS[letter](value)
        )
        letter = "s" if letter != "c" or OPEN not in value else letter
    if letter == "s" and not width and precision is None:
        return value
    spec = f"%{flags}{width}{'' if precision is None else '.' + precision}{letter}"
    try:
        check_length(abs(int(width or 0)) + int(precision or 0))
        if OPEN in value:
            raise ValueError(value)
        return str(spec % (value if letter == "s" else _number(value or "0", letter or "")))
    except (ValueError, TypeError, OverflowError):
        return value if spec == "%d" and OPEN in value else unknown(f"printf {spec} {value}")


def _number(text: str, letter: str) -> float:
    if text[0] in "'\"":
        return ord(text[1:2])
    if letter in "feEgG":
        return float(text)
    return int(text, 8 if re.fullmatch(r"-?0[0-9]+", text) else 0)


_TEXTS: dict[str, Callable[[str], str]] = {
    "b": lambda text: unescaped(text, as_echo=True),
    "c": lambda text: text[:1],
}
