"""Operators and pure functions on data, computed where the operands are known."""

import ast
import json
import math
import operator
import re
import shlex
from collections.abc import Callable
from typing import Any

from reviewbot.interpreter.python.values import (
    MAX_VALUE_SIZE,
    Imported,
    Keywords,
    Method,
    OneOf,
    PastLimit,
    Raised,
    Value,
    as_text,
    is_blank,
    is_plain,
    made_from,
)
from reviewbot.paths import join
from reviewbot.unknown import OPEN, PART, is_known

MAX_INTEGER_BITS = 256

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (int, float, bool, abs, min, max, len, sorted, any, all, divmod)},
    **{f.__name__: f for f in (chr, ord, repr, dict)},
    **{f"math.{f.__name__}": f for f in (math.ceil, math.floor, math.sqrt, math.log2, math.gcd)},
    "json.dumps": json.dumps,
    "json.loads": json.loads,
    "shlex.join": shlex.join,
    "shlex.quote": shlex.quote,
    "shlex.split": shlex.split,
    "sum": lambda items: sum(items),
    "round": lambda number, digits=None: round(number, digits and max(digits, -MAX_INTEGER_BITS)),
    "range": lambda *bounds: list(range(*bounds)[: MAX_VALUE_SIZE + 1]),
}
_TEXT_METHODS = re.compile(
    r"[lr]?strip|r?split|splitlines|r?partition|(starts|ends)with|remove(pre|suf)fix|lower|upper"
    r"|title|capitalize|is[a-z]+|r?find|count|replace|join|format"
)
# A field that reaches into its argument, or any width that would take memory.
_RISKY_FORMAT = re.compile(r"\{[^}:]{0,99}[.\[]|\{[^}]{0,99}(\{|\d{4})|%[^a-z]{0,99}(\*|\d{4})")
_TYPES: dict[str, type] = {t.__name__: t for t in (str, int, float, bool, list, tuple, dict)}
_MISTAKES = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)


def computed(name: str, function: Callable[..., Any], /, *values: Value, **named: Value) -> Value:
    """One of Python's own pure functions, applied to data."""
    try:
        result = function(*values, **named)
    except _MISTAKES:
        return made_from(name, *values)
    if isinstance(result, int) and result.bit_length() > MAX_INTEGER_BITS:
        raise PastLimit(f"an integer of more than {MAX_INTEGER_BITS} bits")
    if isinstance(result, str | list | tuple):
        _require_room(len(result))
    return result


def _require_room(size: int) -> None:
    if size > MAX_VALUE_SIZE:
        raise PastLimit(f"a value larger than {MAX_VALUE_SIZE:,} items or characters")


def operate(operation: ast.AST, *values: Value) -> Value:
    kind, name = type(operation), type(operation).__name__
    left, right = values[0], values[-1]
    if kind is ast.Div and isinstance(right, str) and not isinstance(left, int | float):
        return join(as_text(left), right)
    if kind is ast.Add and isinstance(left, str | list | tuple) and type(left) is type(right):
        return computed(name, operator.add, left, right)
    if kind is ast.Add and isinstance(left, list) and is_blank(right):
        return [*left, right]
    if kind is ast.Mod and isinstance(left, str):
        fits = is_plain(right, known=False) and not _RISKY_FORMAT.search(left)
        _require_room(left.count("%") * len(as_text(right)))
        return computed(name, operator.mod, *values) if fits else made_from(name, *values)
    if kind not in _OPERATORS or not is_plain(values):
        return made_from(name, *values)
    if kind in (ast.Pow, ast.LShift) and isinstance(right, int) and right > MAX_INTEGER_BITS:
        raise PastLimit(f"an integer of more than {MAX_INTEGER_BITS} bits")
    if kind is ast.Mult and not all(isinstance(value, int | float) for value in values):
        _require_room(math.prod(v if isinstance(v, int) else len(str(v)) for v in values))
    return computed(name, _OPERATORS[kind], *values)


def compare(operation: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(operation, ast.Is | ast.IsNot):
        vague = any(is_blank(v) or isinstance(v, OneOf | Imported | Method) for v in (left, right))
        answer = None if vague or isinstance(right, str) else left is right
    elif isinstance(operation, ast.In | ast.NotIn):
        within = _keys_like(left, right) if isinstance(right, dict) else right
        found = is_plain((left, within)) and computed("in", operator.contains, within, left)
        answer = found if is_plain((left, within, found)) else None
    else:
        return operate(operation, left, right)
    if answer is None:
        return made_from("test", left, right)
    return answer != isinstance(operation, ast.IsNot | ast.NotIn)


def _keys_like(wanted: Value, mapping: dict[Value, Value]) -> list[Value]:
    """Its keys, without those whose known start shows that they are not `wanted`."""
    if not isinstance(wanted, str):
        return list(mapping)
    texts = (key for key in mapping if isinstance(key, str))
    return [key for key in texts if wanted.startswith(key.partition(OPEN)[0])]


def truth(value: Value) -> bool | None:
    """None when it could be either."""
    if isinstance(value, str):
        return bool(value) if is_known(value) else bool(PART.sub("", value)) or None
    return None if isinstance(value, OneOf | Imported | Method) else bool(value)


def formatted(value: Value, conversion: int, spec: str) -> str:
    """A field of an f-string."""
    if conversion == ord("r"):
        value = call_function("repr", [value], {})
    if not spec:
        return as_text(value)
    if is_plain((value, spec)) and not re.search(r"\d{4}", spec):
        return as_text(computed("format", format, value, spec))
    return made_from("format", value)


def subscript(value: Value, index: Value) -> Value:
    is_container = isinstance(value, list | tuple | dict) or is_plain(value)
    bounds = (index.start, index.stop, index.step) if isinstance(index, slice) else index
    if is_container and is_plain(bounds):
        return computed("item", operator.getitem, value, index)
    return made_from("item", value, index)


def is_function(name: str) -> bool:
    return name in _FUNCTIONS or name == "isinstance"


def call_function(name: str, values: list[Value], named: Keywords) -> Value:
    first = values[0] if values else None
    if name == "isinstance":
        return _is_instance(first, values[-1] if values else None)
    if name in ("len", "dict") and isinstance(first, dict | list | tuple):
        return computed(name, _FUNCTIONS[name], *values, **named)
    if name in ("shlex.quote", "repr") and isinstance(first, str) and not is_known(first):
        return f"'{first}'"
    if not is_plain((values, named)) or (
        name == "json.dumps" and named.get("indent", 0) not in range(9)
    ):
        return made_from(name, *values)
    result = computed(name, _FUNCTIONS[name], *values, **named)
    if name in ("int", "float") and is_blank(result):
        raise Raised
    return result


def _is_instance(value: Value, types: Value) -> Value:
    wanted = types if isinstance(types, tuple) else (types,)
    found = [_TYPES.get(t.name) if isinstance(t, Imported) else None for t in wanted]
    if None in found or is_blank(value) or not isinstance(value, (*_TYPES.values(), type(None))):
        return made_from("isinstance", value)
    return any(isinstance(value, kind) for kind in found if kind)


def text_method(text: str, name: str, values: list[Value], named: Keywords) -> Value:
    if name in ("encode", "decode") or (name.endswith("strip") and not is_known(text)):
        return text
    builds = (
        name in ("join", "format")
        and is_known(text)
        and not any(map(is_blank, values[:1] * (name == "join")))
    )
    plain = is_plain((text, values, named), known=not builds)
    if (
        not plain
        or not _TEXT_METHODS.fullmatch(name)
        or (name == "format" and _RISKY_FORMAT.search(text))
    ):
        return made_from(name, text, *values)
    if name in ("replace", "format"):
        places = text.count(as_text(values[0]) if name == "replace" and values else "{")
        _require_room(places * len(str((values, named))))
    elif name == "join" and values and isinstance(values[0], str | list | tuple | dict):
        _require_room(len(text) * len(values[0]))
    return computed(name, getattr(text, name), *values, **named)


def container_method(container: Value, name: str, values: list[Value], named: Keywords) -> Value:
    """A method of a list, tuple or dict."""
    if name in ("items", "keys", "values") and isinstance(container, dict):
        return list(getattr(container, name)())
    if name == "extend" and values and not isinstance(values[0], list | tuple):
        name = "append"
    name = "append" if name == "add" else name
    # Only these neither compare nor hash their arguments.
    keys = () if name in ("append", "extend", "insert", "copy", "update") else values[:1]
    searches = name in ("index", "count", "remove", "sort")
    if name.startswith("_") or not is_plain((keys, container if searches else None)):
        return made_from(name, container, *values)
    is_lookup = isinstance(container, dict) and name in ("get", "pop", "setdefault")
    for key in values[:1] if is_lookup else ():
        if key not in (alike := _keys_like(key, container)) and not is_plain(alike):
            return made_from(name, *values)
    result = computed(name, operator.methodcaller(name, *values, **named), container)
    _require_room(len(container))
    return result
