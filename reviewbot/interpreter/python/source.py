"""Parsing Python source in which the shell left unknown parts."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

from reviewbot.unknown import PART, without_marks

MAX_SOURCE_CHARACTERS = 500_000

_HOLE = re.compile(r"__hole_([0-9]{1,6})__")


class Holes:
    """Unknown parts, each replaced by a name, which parses both in a string and outside one."""

    def __init__(self) -> None:
        self._parts: list[str] = []

    def cut(self, text: str) -> str:
        def name(part: re.Match[str]) -> str:
            self._parts.append(part[0])
            return f"__hole_{len(self._parts) - 1}__"

        return PART.sub(name, text)

    def fill(self, text: str) -> str:
        def part(hole: re.Match[str]) -> str:
            return self._parts[int(hole[1])] if int(hole[1]) < len(self._parts) else hole[0]

        return _HOLE.sub(part, without_marks(text))


@dataclass(frozen=True)
class Unparsed:
    reason: str


@lru_cache(maxsize=128)
def parse(text: str) -> ast.Module | Unparsed:
    if len(text) > MAX_SOURCE_CHARACTERS:
        return Unparsed(f"longer than the limit of {MAX_SOURCE_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.removeprefix("\ufeff"))
    except SyntaxError as error:
        return Unparsed(f"that does not parse at its line {error.lineno}")
    except (ValueError, RecursionError, MemoryError):
        return Unparsed("that does not parse")
    for node in ast.walk(tree) if _HOLE.search(text) else ():
        if isinstance(node, ast.Expr) and _HOLE.search(getattr(node.value, "id", "")):
            return Unparsed("of which a statement is unknown")
    return tree
