"""A parsed script. `at` is None in code that was put together while running."""

from dataclasses import dataclass
from typing import NamedTuple

from reviewbot.location import Location


@dataclass(slots=True)
class Text:
    text: str
    quoted: bool


@dataclass(slots=True)
class Parameter:
    """`${<prefix>name[index]<operator>operand/second}`."""

    name: str
    quoted: bool
    prefix: str = ""
    index: "Word | None" = None
    operator: str = ""
    operand: "Word | None" = None
    second: "Word | None" = None


@dataclass(slots=True)
class Substitution:
    """`$(...)`, `<(...)` or `>(...)`, told apart by `sign`."""

    sign: str
    body: "Node"
    quoted: bool


@dataclass(slots=True)
class Calculation:
    expression: "Word"
    quoted: bool


Part = Text | Parameter | Substitution | Calculation


@dataclass(slots=True)
class Word:
    parts: tuple[Part, ...]
    at: Location | None
    # Its text, if nothing in it is substituted.
    constant: str | None
    # Whether it always makes exactly one field.
    single: bool
    # What it means as an argument of `local`, `export` and their kin.
    assignment: "AssignmentWord | None" = None


class Element(NamedTuple):
    key: Word | None
    value: Word


@dataclass(slots=True)
class AssignmentWord:
    name: str
    index: Word | None
    appends: bool
    value: Word | list[Element]
    at: Location | None


@dataclass(slots=True)
class Redirection:
    descriptor: int | None
    operator: str
    # A here-document's body is filled in when the parser reaches it.
    target: Word


@dataclass(slots=True)
class Node:
    at: Location | None


@dataclass(slots=True)
class Simple(Node):
    assignments: list[AssignmentWord]
    words: list[Word]
    redirections: list[Redirection]


@dataclass(slots=True)
class Block(Node):
    commands: list[Node]


@dataclass(slots=True)
class AndOr(Node):
    first: Node
    rest: list[tuple[str, Node]]


@dataclass(slots=True)
class Pipeline(Node):
    stages: list[Node]


@dataclass(slots=True)
class Not(Node):
    body: Node


@dataclass(slots=True)
class Subshell(Node):
    body: Node
    background: bool = False


@dataclass(slots=True)
class Redirected(Node):
    body: Node
    redirections: list[Redirection]


@dataclass(slots=True)
class If(Node):
    arms: list[tuple[Node, Node]]
    otherwise: Node | None


class CaseArm(NamedTuple):
    patterns: list[Word]
    body: Node
    ending: str


@dataclass(slots=True)
class Case(Node):
    subject: Word
    arms: list[CaseArm]


@dataclass(slots=True)
class While(Node):
    """Also `until`, and the `for ((...))` whose third clause is `step`."""

    condition: Node
    body: Node
    step: Node | None = None


@dataclass(slots=True)
class For(Node):
    name: str
    words: list[Word] | None
    body: Node


@dataclass(slots=True)
class Function(Node):
    name: str
    body: Node


@dataclass(slots=True)
class Arithmetic(Node):
    expression: Word


@dataclass(slots=True)
class Test(Node):
    """A part of `[[ ]]`: an operator on words, or `!`, `&&` or `||` on `clauses`."""

    operator: str
    words: tuple[Word, ...] = ()
    clauses: tuple["Test", ...] = ()
