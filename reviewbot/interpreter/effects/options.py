"""Telling a program's options from its operands, as getopt does."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    options: tuple[tuple[str, str], ...]
    operands: tuple[str, ...]

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]

    def value(self, *names: str) -> str:
        """The last value given under one of the names, or an empty string."""
        return ["", *self.values(*names)][-1]

    def has(self, *names: str) -> bool:
        return bool(self.values(*names))


def parse_options(
    words: Sequence[str], valued: str = "", attached: str = "", *, ordered: bool = False
) -> Words:
    """Split `words`.

    The options in `valued` take a value; the short ones in `attached` take only the rest of their
    own word, as in `sed -i.bak`. If `ordered`, the first operand ends the options.
    """
    takes_value = valued.split()
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            operands += rest
        elif word.startswith("--"):
            name, equals, value = word.partition("=")
            options.append((name, next(rest, "") if name in takes_value and not equals else value))
        elif word.startswith("-") and word != "-":
            for index, letter in enumerate(word[1:], 2):
                name = f"-{letter}"
                if name in takes_value:
                    options.append((name, word[index:] or next(rest, "")))
                    break
                if letter in attached:
                    options.append((name, word[index:]))
                    break
                options.append((name, ""))
        else:
            operands += [word, *rest] if ordered else [word]
    return Words(tuple(options), tuple(operands))
