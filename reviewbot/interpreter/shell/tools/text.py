"""Filters that read text and print text."""

import binascii
import re
import string
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache

from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.escapes import unescaped
from reviewbot.interpreter.shell.patterns import Unsupported, escaped, posix_regex
from reviewbot.interpreter.shell.state import Environment
from reviewbot.interpreter.shell.tools.common import (
    around_unknowns,
    content,
    known,
    known_input,
    lines_of,
    number,
    options,
    write_lines,
)
from reviewbot.paths import last_part
from reviewbot.unknown import OPEN, without_marks

_CLASSES = {
    "[:alnum:]": string.digits + string.ascii_uppercase + string.ascii_lowercase,
    "[:alpha:]": string.ascii_uppercase + string.ascii_lowercase,
    "[:blank:]": "\t ",
    "[:digit:]": string.digits,
    "[:lower:]": string.ascii_lowercase,
    "[:space:]": "\t\n\v\f\r ",
    "[:upper:]": string.ascii_uppercase,
}


def cat(shell: Shell, argv: Sequence[str]) -> None:
    for each in [content(shell, path) for path in options(argv).operands or ["-"]]:
        shell.write(each.text, each.origin)
        if OPEN in each.text:
            shell.state.status = None


def head(shell: Shell, argv: Sequence[str]) -> None:
    """`head` and `tail`."""
    words = options([re.sub(r"^-(?=[0-9])", "-n", word) for word in argv], valued="-n")
    count = words.value("-n") or "10"
    lines, n = re.findall(r".*\n|.+", known_input(shell, words.operands)), number(count)
    if last_part(argv[0]) == "head":
        shell.write("".join(lines[:n]))
    else:
        shell.write("".join(lines[max(n - 1 if count[0] == "+" else len(lines) - abs(n), 0) :]))


def cut(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, valued="-d -f -c")
    delimiter = "" if words.has("-c") else words.value("-d") or "\t"
    spans = []
    for span in words.value("-f", "-c").split(","):
        low, dash, high = span.partition("-")
        spans.append(range(number(low or "1"), number(high or str(2**31) if dash else low) + 1))
    lines = []
    for line in lines_of(known_input(shell, words.operands)):
        fields = line.split(delimiter) if delimiter else list(line)
        shell.handle(len(fields) * len(spans))
        kept = (field for n, field in enumerate(fields, 1) if any(n in span for span in spans))
        lines.append(delimiter.join(kept) if delimiter in line else line)
    write_lines(shell, lines)


def tr(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, "-d -s")
    sets = [_characters(known(each)) for each in words.operands]
    if not sets or not all(sets):
        raise Unsupported
    first, last = sets[0], sets[-1]
    replacements = [None] * len(first) if words.has("-d") else last.ljust(len(first), last[-1])
    table = dict(zip(map(ord, first), replacements, strict=False))

    def change(text: str) -> str:
        text = text.translate(table)
        return re.sub(f"([{re.escape(last)}])\\1+", r"\1", text) if words.has("-s") else text

    shell.write(around_unknowns(change, content(shell, "-").text))


def grep(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, "-E -F -P -c -i -o -q -s -v -w -x", "-e -m")
    patterns = words.values("-e") or list(words.operands[:1])
    paths = words.operands if words.has("-e") else words.operands[1:]
    if len(paths) > 1 or len(patterns) != 1 or (words.has("-o") and words.has("-v", "-w")):
        raise Unsupported
    text, program = known_input(shell, paths), last_part(argv[0])
    is_fixed = words.has("-F") or program == "fgrep"
    extended = is_fixed or words.has("-E", "-P") or program == "egrep"
    source = known(escaped(patterns[0]) if is_fixed else patterns[0])
    if words.has("-x", "-w"):
        edges = ("^", "$") if words.has("-x") else (r"\b", r"\b")
        source = (f"({source})" if extended else rf"\({source}\)").join(edges)
    lines = _selected(source, extended, words.has("-i"), words.has("-v"), text)
    lines = lines[: number(words.value("-m"))] if words.has("-m") else lines
    shell.answer(bool(lines))
    if words.has("-o") and not words.has("-c"):
        regex = posix_regex(source, extended, words.has("-i"))
        lines = [found[0] for line in lines for found in regex.finditer(line) if found[0]]
    if not words.has("-q"):
        write_lines(shell, [str(len(lines))] if words.has("-c") else lines)


def sort(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, "-n -r -u")
    lines = lines_of(known_input(shell, words.operands))
    lines = sorted(set(lines) if words.has("-u") else lines)
    if words.has("-n"):
        lines.sort(key=number)
    write_lines(shell, lines[::-1] if words.has("-r") else lines)


def wc(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, "-l -w -c")
    if words.operands or len(words.options) != 1:
        raise Unsupported
    text = known_input(shell, ())
    counts = {"-l": text.count("\n"), "-w": len(text.split()), "-c": len(text.encode())}
    shell.write(f"{counts[words.options[0][0]]}\n")


def paste(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, "-s", "-d")
    delimiter = words.value("-d") or "\t"
    if not words.has("-s") or len(delimiter) != 1:
        raise Unsupported
    write_lines(shell, [delimiter.join(lines_of(known_input(shell, words.operands)))])


def rev(shell: Shell, argv: Sequence[str]) -> None:
    lines = known_input(shell, options(argv).operands).split("\n")
    shell.write("\n".join(line[::-1] for line in lines))


def base64(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, "-d --decode", "-w")
    data = known_input(shell, words.operands).encode()
    if words.has("-d", "--decode"):
        try:
            shell.write(without_marks(b64decode(data).decode()))
        except (binascii.Error, UnicodeDecodeError) as error:
            raise Unsupported from error
        return
    text, width = b64encode(data).decode(), number(words.value("-w") or "76")
    if width > 0:
        write_lines(shell, [text[start : start + width] for start in range(0, len(text), width)])
    else:
        shell.write(text)


def envsubst(shell: Shell, argv: Sequence[str]) -> None:
    if len(argv) > 1:
        raise Unsupported
    environment = Environment(shell.state.variables, shell.ambient)
    pieces = re.split(r"\$(\{[A-Za-z_]\w*\}|[A-Za-z_]\w*)", known_input(shell, ()))
    pieces[1::2] = [environment.get(name.strip("{}"), "") for name in pieces[1::2]]
    shell.handle(sum(map(len, pieces)))
    shell.write("".join(pieces))


@lru_cache(maxsize=256)
def _selected(source: str, extended: bool, ignore_case: bool, invert: bool, text: str) -> list[str]:
    regex = posix_regex(source, extended, ignore_case)
    return [line for line in lines_of(text) if bool(regex.search(line)) != invert]


def _characters(written: str) -> str:
    if not written.isascii() or len(written) > len(string.printable):
        raise Unsupported
    tokens = re.findall(r"\[:\w+:\]|.-.|.", unescaped(written), re.DOTALL)
    if any(len(token) > 3 and token not in _CLASSES for token in tokens):
        raise Unsupported
    return "".join(
        _CLASSES.get(token) or "".join(map(chr, range(ord(token[0]), ord(token[-1]) + 1)))
        for token in tokens
    )
