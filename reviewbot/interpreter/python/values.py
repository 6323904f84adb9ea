"""The values that a Python program is followed with.

Data is held as Python's own numbers, strings, lists, tuples and dicts. A path is a string, and so
is an unknown value: the expression that made it, in the notation of `launch.unknown`.
"""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from reviewbot.unknown import MAX_ALTERNATIVES, OPEN, PART, either, is_known, unknown

MAX_VALUE_SIZE = 1_000_000
_DESCRIBED_ITEMS = 8

Value = Any
Keywords = dict[str, Value]


class PastLimit(Exception):
    """The program takes more than is allowed. The argument names the limit."""


class Raised(Exception):
    """The program raises an exception, or exits."""


@dataclass(frozen=True)
class Imported:
    """A module, a builtin or something inside one, of which only the dotted name is known."""

    name: str


@dataclass(eq=False)
class Scope:
    """Variables: of a module, a call, a class or an instance."""

    names: dict[str, Value] = field(default_factory=dict)
    parent: "Scope | None" = None
    # Declared `global` or `nonlocal`.
    outer: set[str] = field(default_factory=set)

    def holder(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope


@dataclass(eq=False)
class Class(Scope):
    """A class that the program defines."""

    # Its annotated names, which a dataclass or a named tuple takes as arguments.
    fields: list[str] = field(default_factory=list)


class Instance(Scope):
    """Its parent is its class."""


@dataclass(frozen=True, eq=False)
class PythonFunction:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    defaults: Keywords
    # The repository path of its file, and the line above that file's first.
    file: tuple[str, int] | None
    bound: tuple[Value, ...] = ()


@dataclass(frozen=True, eq=False)
class Partial:
    """Something to call, with some of its arguments."""

    callee: Value
    values: tuple[Value, ...]
    named: Keywords


@dataclass(frozen=True, eq=False)
class Method:
    receiver: Value
    name: str


@dataclass(frozen=True)
class OpenFile:
    """An open file; `-` is standard input."""

    path: str


@dataclass(frozen=True, eq=False)
class OneOf:
    """What branches left, where they are not all strings."""

    options: tuple[Value, ...]


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def joined(values: Iterable[Value]) -> Value:
    """A value that may be any of `values`."""
    distinct = {_identity(option): option for value in values for option in options_of(value)}
    options = list(distinct.values())
    if len(options) == 1:
        return options[0]
    if options and all(isinstance(option, str) for option in options):
        return either(options)
    if not 0 < len(options) <= MAX_ALTERNATIVES:
        return made_from("one of", *options)
    return OneOf(tuple(options))


def each(value: Value, apply: Callable[[Value], Value]) -> Value:
    return joined(map(apply, value.options)) if isinstance(value, OneOf) else apply(value)


def _identity(value: Value) -> object:
    return (type(value), value) if isinstance(value, str | int | float | Imported) else id(value)


def is_blank(value: Value) -> bool:
    """Whether nothing at all is known of `value`, not even its type."""
    return isinstance(value, str) and value.startswith(OPEN) and bool(PART.fullmatch(value))


def is_plain(value: Value, *, known: bool = True) -> bool:
    """Whether `value` is data through and through; if `known`, without an unknown part."""
    pending, size = [value], 0
    while pending:
        item = pending.pop()
        size += len(item) + 1 if isinstance(item, str | bytes | list | tuple | dict) else 1
        if size > MAX_VALUE_SIZE:
            raise PastLimit(f"a value larger than {MAX_VALUE_SIZE:,} items or characters")
        if isinstance(item, str):
            if known and not is_known(item):
                return False
        elif isinstance(item, dict):
            pending += [*item, *item.values()]
        elif isinstance(item, list | tuple):
            pending += item
        elif item is not None and not isinstance(item, int | float | bytes):
            return False
    return True


def made_from(operation: str, *values: Value) -> str:
    """An unknown result. It keeps its inputs, since they hint at where a path leads."""
    return unknown(f"{operation}({', '.join(map(_described, values))})")


def _described(value: Value, depth: int = 2) -> str:
    match value:
        case str() | int() | float():
            return str(value)[: MAX_VALUE_SIZE // 1000]
        case Imported(name) | OpenFile(name):
            return name
        case list(items) | tuple(items) | OneOf(items) if depth:
            return " ".join(_described(item, depth - 1) for item in items[:_DESCRIBED_ITEMS])
        case Method(receiver, name) if depth:
            return f"{_described(receiver, depth - 1)}.{name}"
    return "…"


def as_text(value: Value) -> str:
    """What `str(value)` gives."""
    if isinstance(value, str):
        return value
    if isinstance(value, OneOf):
        return either(map(as_text, value.options))
    return str(value) if is_plain(value) else made_from("str", value)
