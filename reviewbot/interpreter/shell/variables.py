"""Reading and setting variables by name."""

import re
from collections.abc import Collection

from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.processes import status_text
from reviewbot.interpreter.shell.state import (
    MAYBE_UNSET,
    REFERENCE,
    UNSET,
    Array,
    Variable,
    as_array,
)
from reviewbot.interpreter.shell.values import Spread
from reviewbot.unknown import either, unknown

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
PROCESS_ID = unknown("$$")

_MAX_REFERENCES = 8
_OF_THE_MACHINE = frozenset(
    """
    ! - _ BASH BASHPID BASH_VERSINFO BASH_VERSION EPOCHREALTIME EPOCHSECONDS EUID HOSTNAME HOSTTYPE
    LINENO MACHTYPE OSTYPE PPID RANDOM SECONDS SHELL SHELLOPTS SHLVL SRANDOM UID
    """.split()  # noqa: SIM905
)


def referred(shell: Shell, name: str) -> str:
    """The variable that `name` stands for, through `declare -n`."""
    for _ in range(_MAX_REFERENCES):
        value, flags, _at = shell.state.variables.get(name, UNSET)
        if REFERENCE not in flags or not isinstance(value, str):
            break
        name = value
    return name


def lookup(shell: Shell, name: str) -> Variable:
    variable = shell.state.variables.get(name)
    if variable is None:
        if name.startswith(shell.ambient):
            return Variable(unknown(f"${name}"), MAYBE_UNSET)
        value = _special(shell, name)
        return UNSET if value is None else Variable(value)
    if REFERENCE in variable[1]:
        return shell.state.variables.get(referred(shell, name), UNSET)
    return variable


def scalar(shell: Shell, name: str) -> str | None:
    value = lookup(shell, name)[0]
    text = value.get(0) if isinstance(value, dict) else value
    # Reading is accounted for, since what is made of a long value may be short.
    shell.handle(len(text or ""))
    return text


def all_of(shell: Shell, items: Collection[str]) -> list[str]:
    shell.handle(len(items) + sum(map(len, items)))
    return list(items)


def one_of(shell: Shell, array: Array, key: int | str) -> str | None:
    item = element(array, key)
    shell.handle(len(array) + len(item or ""))
    return item


def element(array: Array, key: int | str) -> str | None:
    """In an array of unknown length, nothing is known from its first open stretch on."""
    for position, value in array.items():
        if isinstance(value, Spread) and isinstance(key, int) and not 0 <= key < int(position):
            return unknown(f"element {key} of {value}")
    if isinstance(key, int) and key < 0 and array:
        key += int(max(array)) + 1
    return array.get(key)


def store(shell: Shell, name: str, value: str | Array, flags: str = "") -> None:
    """Set a variable, adding `flags` to those that it has."""
    state = shell.state
    old = state.variables.get(name)
    if old is not None:
        if REFERENCE in old[1] and REFERENCE not in flags:
            name = referred(shell, name)
            old = state.variables.get(name, UNSET)
        if "r" in old[1]:
            return
        flags = "".join(sorted({*old[1], *flags} - {"?"})) if old[1] != flags else flags
        if isinstance(old[0], dict) and isinstance(value, str):
            value = with_element(old[0], 0, value)
    if "allexport" in state.options and "x" not in flags:
        flags += "x"
    if ("l" in flags or "u" in flags) and isinstance(value, str):
        value = value.lower() if "l" in flags else value.upper()
    state.variables[name] = Variable(value, flags, shell.where)


def with_element(value: str | Array | None, key: int | str, item: str) -> Array:
    array = as_array(value)
    if isinstance(key, str) or key in array:
        return array | {key: item}
    key += int(max(array)) + 1 if key < 0 and array else 0
    return dict(sorted((array | {key: item}).items(), key=lambda pair: str(pair[0]).zfill(20)))


def _special(shell: Shell, name: str) -> str | Array | None:
    state = shell.state
    if name.isdigit():
        words = (shell.name, *state.arguments)
        return words[int(name)] if name.isascii() and int(name[:9]) < len(words) else None
    if name in _OF_THE_MACHINE:
        return unknown(f"${name}")
    match name:
        case "#":
            # An argument that a branch adds, or an unquoted unknown, may be none.
            sure = sum(not isinstance(word, Spread) for word in state.arguments)
            return either([str(sure), str(len(state.arguments))])
        case "?":
            return status_text(state.status)
        case "$":
            return PROCESS_ID
        case "PWD":
            return state.cwd
        case "IFS":
            return " \t\n"
        case "BASH_SOURCE" | "FUNCNAME":
            return dict(enumerate(shell.sources if name == "BASH_SOURCE" else shell.callers))
    return None
