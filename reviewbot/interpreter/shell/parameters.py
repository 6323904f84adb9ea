"""`${name...}` in all its forms."""

import re
from collections.abc import Callable
from typing import NamedTuple

from reviewbot.interpreter.shell.arithmetic import number_of
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.escapes import single_quoted, unescaped
from reviewbot.interpreter.shell.patterns import Unsupported, replaced, trimmed
from reviewbot.interpreter.shell.state import ASSOCIATIVE, MAYBE_UNSET, as_array
from reviewbot.interpreter.shell.syntax import Parameter, Word
from reviewbot.interpreter.shell.values import Spread, is_empty, mapped
from reviewbot.interpreter.shell.variables import all_of, lookup, one_of, scalar, store
from reviewbot.unknown import OPEN, choices, either, unknown

_SUBSCRIPTED = re.compile(r"(\w+)\[(.+)\]")
_CASES: dict[str, Callable[[str], str]] = {
    "^^": str.upper,
    ",,": str.lower,
    "^": lambda text: text[:1].upper() + text[1:],
    ",": lambda text: text[:1].lower() + text[1:],
}
_TRANSFORMS: dict[str, Callable[[str], str]] = {
    "E": unescaped,
    "L": str.lower,
    "Q": single_quoted,
    "U": str.upper,
    "u": _CASES["^"],
}

Value = str | list[str] | None


class Expanders(NamedTuple):
    """How to expand the words inside a parameter: as text, and as a pattern."""

    text: Callable[[Shell, Word], str]
    pattern: Callable[[Shell, Word], str]


def expand_parameter(shell: Shell, part: Parameter, expand: Expanders) -> str | list[str] | Word:
    """A list for `@`, and a word where the operand takes the parameter's place."""
    name, operator = part.name, part.operator
    index = expand.text(shell, part.index) if part.index else name if name in "@*" else None
    if part.prefix == "!":
        if listed := _listed(shell, part, index):
            return _together(shell, listed[0], index or operator, part)
        name, index = _indirect(_value(shell, name, index))
    value = _value(shell, name, index)
    if part.prefix == "#":
        return _length(value)
    if part.operand and operator[-1] in "-=+?":
        value = _together(shell, value, index, part) if value else value
        return _with_default(shell, part, part.operand, name, value, expand)
    if value is None:
        # A script that survives `set -u` gets this variable from the machine or the image.
        return unknown(f"${name}") if "nounset" in shell.state.options else ""
    if part.operand:
        value = _changed(shell, part, part.operand, value, expand)
    return _together(shell, value, index, part)


def key_of(shell: Shell, name: str, index: str) -> int | str | None:
    """None if the subscript is unknown."""
    if ASSOCIATIVE in lookup(shell, name).flags:
        return None if OPEN in index else str(index)
    return number_of(shell, index)


def _value(shell: Shell, name: str, index: str | None) -> Value:
    if OPEN in name:
        return unknown(f"${{!{name}}}")
    if index is None:
        return scalar(shell, name)
    if name in "@*":
        return all_of(shell, shell.state.arguments)
    array = as_array(lookup(shell, name).value)
    if index in ("@", "*"):
        return all_of(shell, array.values())
    if (key := key_of(shell, name, index)) is None:
        return unknown(f"element {index} of {all_of(shell, array.values())}")
    return one_of(shell, array, key)


def _listed(shell: Shell, part: Parameter, index: str | None) -> tuple[list[str]] | None:
    """The keys of `${!name[@]}`, or the names of `${!prefix@}`."""
    if index in ("@", "*"):
        items = as_array(lookup(shell, part.name).value).items()
        return (
            [
                Spread(unknown(f"keys of {v}")) if isinstance(v, Spread) else str(k)
                for k, v in items
            ],
        )
    if part.operator in ("@", "*") and part.operand and not part.operand.parts:
        names = sorted(name for name in shell.state.variables if name.startswith(part.name))
        if any(one.startswith(part.name) or part.name.startswith(one) for one in shell.ambient):
            names.append(Spread(unknown(f"${{!{part.name}@}}")))
        return (names,)
    return None


def _indirect(target: Value) -> tuple[str, str | None]:
    name = target if target and isinstance(target, str) else "no name"
    found = _SUBSCRIPTED.fullmatch(name)
    return (found[1], found[2]) if found else (name, name if name in "@*" else None)


def _together(
    shell: Shell, value: str | list[str], index: str | None, part: Parameter
) -> str | list[str]:
    if index == "*" and part.quoted and isinstance(value, list):
        shell.handle(sum(map(len, value)))
        return (scalar(shell, "IFS") or "")[:1].join(value)
    return value


def _length(value: Value) -> str:
    if isinstance(value, list):
        is_open = any(isinstance(item, Spread) for item in value)
        return unknown(f"the length of {' '.join(value)}") if is_open else str(len(value))
    return unknown(f"the length of {value}") if value and OPEN in value else str(len(value or ""))


def _with_default(
    shell: Shell, part: Parameter, operand: Word, name: str, value: Value, expand: Expanders
) -> str | list[str] | Word:
    sign = part.operator[-1]
    text = " ".join(value) if isinstance(value, list) else value or ""
    if value is None or value == []:
        missing: bool | None = True
    elif part.operator[0] == ":" or MAYBE_UNSET in lookup(shell, name).flags:
        missing = is_empty(text)
    else:
        missing = False
    if sign == "+":
        if missing is None and not isinstance(value, list):
            return either(["", expand.text(shell, operand)])
        return "" if missing else operand
    if sign == "?":
        # A script that gets past this has the variable from the machine or the image.
        return unknown(f"${name}") if missing else value or ""
    if missing is False or (missing is None and isinstance(value, list)):
        return value or ""
    if missing and sign == "-":
        return operand
    default = expand.text(shell, operand)
    values = choices(text)
    result = either([*filter(None, values), *([default] if "" in values else [])])
    if sign == "=":
        store(shell, name, result)
    return result


def _changed(
    shell: Shell, part: Parameter, operand: Word, value: str | list[str], expand: Expanders
) -> str | list[str]:
    operator = part.operator
    first = (expand.pattern if operator[0] in "#%/" else expand.text)(shell, operand)
    second = expand.text(shell, part.second) if part.second else None
    label = f"{operator}{first}/{second or ''}"
    if operator == "@" and first == "P":
        shell.report("opaque", f"the commands in ${{{part.name}@P}}")
    try:
        if operator == ":":
            listed = [shell.name, *value] if part.name in "@*" else value
            return _slice(shell, listed, first, second)
        change = _change(operator, first, second or "")
        if isinstance(value, str):
            return mapped(change, value, label)
        shell.spend(len(value))
        return [mapped(change, item, label) for item in value]
    except Unsupported:
        return unknown(f"{value if isinstance(value, str) else ' '.join(value)} {label}")


def _change(operator: str, first: str, second: str) -> Callable[[str], str]:
    if OPEN in first:
        raise Unsupported
    if operator[0] in "#%":
        return lambda text: trimmed(text, first, operator)
    if operator[0] == "/":
        return lambda text: replaced(text, first, second, operator)
    change = _TRANSFORMS.get(first) if operator == "@" else None if first else _CASES.get(operator)
    if change is None:
        raise Unsupported
    return change


def _slice(shell: Shell, value: str | list[str], offset: str, size: str | None) -> str | list[str]:
    start = number_of(shell, offset)
    length = len(value) if size is None else number_of(shell, size)
    if start is None or length is None or (isinstance(value, str) and OPEN in value):
        raise Unsupported
    start += len(value) if start < 0 else 0
    return value[:0] if start < 0 else value[start : length if length < 0 else start + length]
