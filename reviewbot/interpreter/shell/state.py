"""All that a branch can change, and what is left of it where two branches meet."""

from collections import UserDict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from reviewbot.interpreter.shell.files import Overlay, joined_files
from reviewbot.interpreter.shell.syntax import Function
from reviewbot.interpreter.shell.values import (
    Spread,
    joined_text,
    joined_words,
    lasting_words,
    words_of,
)
from reviewbot.location import Location
from reviewbot.unknown import either, unknown

# Never changed in place. The keys of an indexed array are numbers, in order.
Array = dict[int | str, str]
# An exit status; None when it depends on the machine.
Status = int | None

EXPORTED = "x"
ASSOCIATIVE = "A"
REFERENCE = "n"
MAYBE_UNSET = "?"


class Variable(NamedTuple):
    value: str | Array | None
    # The letters of `declare`, and `MAYBE_UNSET`.
    flags: str = ""
    # None if no file of the repository set it.
    at: Location | None = None


UNSET = Variable(None)
Variables = dict[str, Variable]
# Among the names that were asked for, it stands for all of them.
EVERY_NAME = ""


class NotedVariables(UserDict[str, Variable]):
    """Variables that note each name which is read, set or removed, in their copies too.

    A run can then be reused for any others that agree on those names. It is no `dict`, so that no
    way of reading it goes unnoticed.
    """

    def __init__(self, variables: Variables, asked: set[str]) -> None:
        self.data, self.asked = variables, asked

    def __getitem__(self, name: str) -> Variable:
        self.asked.add(name)
        return self.data[name]

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        return name in self.data

    def __setitem__(self, name: str, variable: Variable) -> None:
        self.asked.add(name)
        self.data[name] = variable

    def __delitem__(self, name: str) -> None:
        self.asked.add(name)
        del self.data[name]

    def __iter__(self) -> Iterator[str]:
        self.asked.add(EVERY_NAME)
        return iter(self.data)

    def __eq__(self, other: object) -> bool:
        # What neither copy has touched is the same in both, whatever it is.
        is_copy = isinstance(other, NotedVariables)
        return self.data == cast(NotedVariables, other).data if is_copy else super().__eq__(other)

    def copy(self) -> "NotedVariables":
        return NotedVariables(self.data.copy(), self.asked)


@dataclass(slots=True)
class State:
    variables: Variables
    cwd: str
    files: Overlay = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    # What the running function's locals hide.
    hidden: Variables = field(default_factory=dict)
    # These three are replaced, not changed. A function has one definition for each way here.
    functions: Mapping[str, tuple[Function | None, ...]] = field(default_factory=dict)
    traps: Mapping[str, str] = field(default_factory=dict)
    options: frozenset[str] = frozenset()
    status: Status = 0
    # False under a condition that depends on the machine.
    certain: bool = True

    def copy(self) -> "State":
        return State(
            self.variables.copy(),
            self.cwd,
            self.files.copy(),
            self.arguments,
            self.hidden.copy(),
            self.functions,
            self.traps,
            self.options,
            self.status,
            self.certain,
        )

    def absorb(self, other: "State") -> None:
        """Become a state that stands for this one and `other`."""
        if self.hidden != other.hidden:
            self.hidden = other.hidden | self.hidden
        for name in changed_names(self.variables, other.variables):
            ours, theirs = self.variables.get(name, UNSET), other.variables.get(name, UNSET)
            self.variables[name] = _joined_variable(ours, theirs)
        self.files = joined_files(self.files, other.files)
        self.cwd = self.cwd if self.cwd == other.cwd else either([self.cwd, other.cwd])
        if self.arguments != other.arguments:
            self.arguments = tuple(joined_words(self.arguments, other.arguments))
        if self.functions is not other.functions:
            self.functions = _joined_functions(self.functions, other.functions)
        if self.traps is not other.traps:
            self.traps = {**other.traps, **self.traps}
        self.options &= other.options
        self.status = joined_status(self.status, other.status)

    def widen(self, name: str, before: Variable) -> None:
        """Give up on the part of a variable that a loop keeps changing."""
        variable, anything = self.variables[name], unknown(f"${name} after a loop")
        value: str | Array
        if isinstance(variable.value, dict):
            words = lasting_words(
                [*as_array(before.value).values()], [*variable.value.values()], anything
            )
            value = dict(enumerate([*words, Spread(anything)]))
        else:
            old, new = (words_of(as_array(each.value).get(0, "")) for each in (before, variable))
            value = " ".join([*lasting_words(old, new, anything), anything])
        self.variables[name] = variable._replace(value=value)


class Environment(Mapping[str, str]):
    """The exported variables, as a program sees them.

    Each `ambient` start of a name is listed as one name with an unknown end.
    """

    def __init__(self, variables: Variables, ambient: tuple[str, ...] = ()) -> None:
        self._variables, self._ambient = variables, ambient

    def __getitem__(self, name: str) -> str:
        if name not in self._variables and name.startswith(self._ambient):
            return unknown(f"${name}")
        value, flags, _ = self._variables[name]
        if EXPORTED not in flags or not isinstance(value, str):
            raise KeyError(name)
        return str(value)

    def __iter__(self) -> Iterator[str]:
        yield from exported(self._variables)
        yield from (start + unknown("*") for start in self._ambient)

    def __len__(self) -> int:
        return len(exported(self._variables)) + len(self._ambient)


def exported(variables: Variables) -> Variables:
    if isinstance(variables, NotedVariables):
        return cast(Variables, NotedVariables(exported(variables.data), variables.asked))
    return {
        name: variable
        for name, variable in variables.items()
        if EXPORTED in variable[1] and isinstance(variable[0], str)
    }


def changed_names(one: Variables, other: Variables) -> list[str]:
    if isinstance(one, NotedVariables) and isinstance(other, NotedVariables):
        return changed_names(one.data, other.data)
    if one == other:
        return []
    return [name for name, value in one.items() if value != other.get(name)] + sorted(
        other.keys() - one.keys()
    )


def joined_status(one: Status, other: Status) -> Status:
    return one if one == other or (one and other) else None


def as_array(value: str | Array | None) -> Array:
    return value if isinstance(value, dict) else {} if value is None else {0: value}


def _joined_variable(one: Variable, other: Variable) -> Variable:
    a, b = one.value, other.value
    flags = {*one.flags, *other.flags, *([MAYBE_UNSET] if (a is None) != (b is None) else [])}
    value: str | Array | None
    if a == b:
        value = a
    elif not isinstance(a, dict) and not isinstance(b, dict):
        value = joined_text(a or "", b or "")
    elif ASSOCIATIVE in flags:
        a, b = as_array(a), as_array(b)
        value = {key: either([a.get(key, ""), b.get(key, "")]) for key in a | b}
    else:
        value = dict(enumerate(joined_words([*as_array(a).values()], [*as_array(b).values()])))
    places = [place for place in (one.at, other.at) if place]
    return Variable(value, "".join(sorted(flags)), max(places, default=None))


def _joined_functions(
    one: Mapping[str, tuple[Function | None, ...]], other: Mapping[str, tuple[Function | None, ...]]
) -> dict[str, tuple[Function | None, ...]]:
    return {
        name: tuple({id(f): f for f in one.get(name, (None,)) + other.get(name, (None,))}.values())
        for name in {**one, **other}
    }
