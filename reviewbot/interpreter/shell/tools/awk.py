"""`awk`, which scripts use for decimal arithmetic and to pick values out of text."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.escapes import unescaped
from reviewbot.interpreter.shell.limits import check_length
from reviewbot.interpreter.shell.patterns import Regex, Unsupported, escaped, posix_regex
from reviewbot.interpreter.shell.printing import formatted
from reviewbot.interpreter.shell.tools.awk_syntax import Tree, rules_of
from reviewbot.interpreter.shell.tools.common import known, known_input, lines_of, options

_Value = float | str
_NUMBER = re.compile(r"\s*[-+]?(?:[0-9]+\.?[0-9]*+|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_BEGIN, _END, _RECORD = ("name", "BEGIN"), ("name", "END"), ("field", ("number", 0.0))
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "^": math.pow,
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_FUNCTIONS: dict[str, Callable[..., _Value]] = {
    "index": lambda text, part: float(_text(text).find(_text(part)) + 1),
    "int": lambda value: float(math.trunc(_number(value))),
    "length": lambda text: float(len(_text(text))),
    "sprintf": lambda template, *values: _formatted(template, values),
    "sqrt": lambda value: math.sqrt(_number(value)),
    "substr": lambda text, start, size=2.0**31: _text(text)[max(int(_number(start)), 1) - 1 :][
        : max(int(_number(size)), 0)
    ],
    "tolower": lambda text: _text(text).lower(),
    "toupper": lambda text: _text(text).upper(),
}


class _Jump(Exception):
    """`next` or `exit`."""


def awk(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, valued="-F -v")
    program, *paths = words.operands or [""]
    reads = any(pattern != _BEGIN for pattern, _ in rules_of(known(program)))
    text = known_input(shell, paths) if reads else ""
    shell.spend(text.count("\n") * len(program) // 1000)
    settings = (*words.values("-v"), f"FS={words.value('-F') or ' '}")
    try:
        output, shell.state.status = _output(str(program), tuple(map(str, settings)), text)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise Unsupported from error
    shell.write(output)


@lru_cache(maxsize=1024)
def _output(program: str, settings: tuple[str, ...], text: str) -> tuple[str, int]:
    rules, run = rules_of(program), _AwkRun(settings)
    going = run.apply([(("number", 1.0), action) for pattern, action in rules if pattern == _BEGIN])
    for_lines = [rule for rule in rules if rule[0] not in (_BEGIN, _END)]
    for number, line in enumerate(lines_of(text), 1):
        if going:
            run.record, run.variables["NR"], run.variables["FNR"] = (
                line,
                float(number),
                float(number),
            )
            going = run.apply(for_lines)
    run.apply([(("number", 1.0), action) for pattern, action in rules if pattern == _END])
    return run.output, run.status


class _AwkRun:
    def __init__(self, settings: Sequence[str]) -> None:
        pairs = (setting.partition("=") for setting in settings)
        self.variables: dict[str, _Value] = {"OFS": " ", **{k: unescaped(v) for k, _, v in pairs}}
        self.record, self.output, self.status = "", "", 0

    def apply(self, rules: list[tuple[Tree, Tree]]) -> bool:
        """Whether input goes on."""
        try:
            for pattern, action in rules:
                if self._holds(pattern):
                    self._value(action)
        except _Jump as jump:
            return jump.args == ("next",)
        return True

    def _holds(self, tree: Tree) -> bool:
        value = self._value(tree)
        return bool(_number(value) if _is_numeric(value) else value)

    def _value(self, tree: Tree) -> _Value:
        kind = tree[0]
        if kind in _ARITHMETIC:
            return _ARITHMETIC[kind](_number(self._value(tree[1])), _number(self._value(tree[2])))
        if kind in _COMPARISONS:
            sides = self._value(tree[1]), self._value(tree[2])
            numeric = "text" not in (tree[1][0], tree[2][0]) and all(map(_is_numeric, sides))
            return float(_COMPARISONS[kind](*map(_number if numeric else _text, sides)))
        result: _Value | bool = _EVALUATORS.get(kind, _AwkRun._statement)(self, *tree)
        return float(result) if isinstance(result, bool) else result

    def _statement(self, kind: str, *operands: Tree) -> _Value:
        values = [self._value(operand) for operand in operands]
        if kind in ("next", "exit"):
            self.status = int(_number(values[0])) % 256 if values else self.status
            raise _Jump(kind)
        if kind == "print":
            self.output += (
                _text(self.variables["OFS"]).join(map(_text, values or [self.record])) + "\n"
            )
        elif kind == "printf":
            self.output += _formatted(values[0], values[1:])
        check_length(len(self.output))
        return ""

    def _fields(self) -> list[str]:
        separator = _text(self.variables["FS"])
        if separator == " " or not self.record:
            return self.record.split()
        return list(
            posix_regex(escaped(separator) if len(separator) == 1 else separator).split(self.record)
        )

    def _field(self, _: str, position: Tree) -> _Value:
        number = int(_number(self._value(position)))
        return "".join(self._fields()[number - 1 : number]) if number else self.record

    def _name(self, _: str, name: str) -> _Value:
        return float(len(self._fields())) if name == "NF" else self.variables.get(name, "")

    def _regex(self, tree: Tree) -> Regex:
        return tree[1] if tree[0] == "regex" else posix_regex(_text(self._value(tree)))

    def _match(self, sign: str, text: Tree, regex: Tree) -> bool:
        return bool(self._regex(regex).search(_text(self._value(text)))) == (sign == "~")

    def _store(self, target: Tree, value: _Value) -> _Value:
        check_length(len(_text(value)))
        if target[0] == "name":
            self.variables[target[1]] = value
        elif target == _RECORD:
            self.record = _text(value)
        elif target[0] == "field":
            fields = self._fields()
            fields[int(_number(self._value(target[1]))) - 1] = _text(value)
            self.record = _text(self.variables["OFS"]).join(fields)
        return value

    def _call(self, _: str, name: str, *operands: Tree) -> _Value:
        if name not in ("sub", "gsub"):
            return _FUNCTIONS[name](*map(self._value, operands))
        regex, replacement, target = (*operands, _RECORD)[:3]
        old, new = _text(self._value(target)), _text(self._value(replacement))
        if "&" in new or "\\" in new:
            raise Unsupported
        check_length(len(old) * len(new))
        text, count = self._regex(regex).subn(new, old, int(name == "sub"))
        if count:
            self._store(target, text)
        return float(count)


_EVALUATORS: dict[str, Callable[..., _Value | bool]] = {
    "!": lambda run, _, operand: not run._holds(operand),
    "!~": _AwkRun._match,
    "&&": lambda run, _, a, b: run._holds(a) and run._holds(b),
    "=": lambda run, _, target, value: run._store(target, run._value(value)),
    "?": lambda run, _, condition, a, b: run._value(a if run._holds(condition) else b),
    "call": _AwkRun._call,
    "field": _AwkRun._field,
    "join": lambda run, _, a, b: _text(run._value(a)) + _text(run._value(b)),
    "name": _AwkRun._name,
    "number": lambda run, _, value: value,
    "regex": lambda run, _, regex: bool(regex.search(run.record)),
    "text": lambda run, _, value: value,
    "||": lambda run, _, a, b: run._holds(a) or run._holds(b),
    "~": _AwkRun._match,
}


def _is_numeric(value: _Value) -> bool:
    return isinstance(value, float) or not value or bool(_NUMBER.fullmatch(value))


def _number(value: _Value) -> float:
    if isinstance(value, float):
        return value
    return float(found[0]) if (found := _NUMBER.match(value)) else 0.0


def _text(value: _Value) -> str:
    if isinstance(value, str):
        return value
    return str(int(value)) if value == int(value) else f"{value:.6g}"


def _formatted(template: _Value, values: Sequence[_Value]) -> str:
    letters = re.findall(r"%[-+ #0-9.]*([a-zA-Z])", _text(template).replace("%%", ""))
    words = [
        _text(value)
        if letter == "s"
        else str(int(_number(value)) if letter in "dixo" else _number(value))
        for letter, value in zip(letters, values, strict=False)
    ]
    return known(formatted(_text(template).replace("\\", "\\\\"), words))
