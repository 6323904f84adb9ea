"""What the tools share: options that must all be understood, and input that must be known."""

from collections.abc import Callable, Sequence

from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.effects.options import Words, parse_options
from reviewbot.interpreter.shell.context import Input, Shell
from reviewbot.interpreter.shell.patterns import Unsupported
from reviewbot.interpreter.shell.values import integer, is_wholly_unknown, masked
from reviewbot.unknown import OPEN


def options(argv: Sequence[str], switches: str = "", valued: str = "", attached: str = "") -> Words:
    words = parse_options(argv[1:], valued, attached)
    allowed = f"{switches} {valued}".split()
    if any(name not in allowed or OPEN in value for name, value in words.options):
        raise Unsupported
    return words


def content(shell: Shell, path: str) -> Script:
    if path != "-":
        return shell.content(path)
    if not isinstance(shell.descriptors.get(0), Input):
        raise Unsupported
    return shell.read_input()


def known_input(shell: Shell, paths: Sequence[str]) -> str:
    text = known("".join(content(shell, path).text for path in paths or ["-"]))
    shell.handle(len(text))
    shell.spend(text.count("\n") // 20)
    return text


def known(text: str) -> str:
    if OPEN in text:
        raise Unsupported
    return str(text)


def around_unknowns(change: Callable[[str], str], text: str) -> str:
    """`change` applied to partly unknown text, provided that it leaves those parts standing."""
    hidden, table = masked(text)
    if is_wholly_unknown(text):
        raise Unsupported
    changed = change(str(hidden))
    if any(chr(code) not in changed for code in table):
        raise Unsupported
    return changed.translate(table) if table else changed


def number(text: str) -> int:
    if (value := integer(text)) is None:
        raise Unsupported
    return value


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def write_lines(shell: Shell, lines: Sequence[str]) -> None:
    shell.write("".join(f"{line}\n" for line in lines))
