"""`$((...))`, on 64-bit integers of which any may be unknown."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.limits import MAX_NESTING, past
from reviewbot.interpreter.shell.state import ASSOCIATIVE, as_array
from reviewbot.interpreter.shell.values import masked
from reviewbot.interpreter.shell.variables import lookup, one_of, scalar, store, with_element
from reviewbot.unknown import OPEN, choices, either, unknown

_TOKEN = re.compile(
    r"[\w#\U00100000-\U0010fffd]+|\+\+|--|\*\*|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S"
)
_NUMBER = re.compile(r"0[xX]([0-9a-fA-F]{1,16})|([1-9][0-9]?)#(\w{1,64})|([0-9]{1,20})", re.ASCII)
_ASSIGNING = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_LEVELS = ", = ? || && | ^ & ==,!= <,>,<=,>= <<,>> +,- *,/,% **"
_BINDING = {
    **{sign: n for n, level in enumerate(_LEVELS.split()) for sign in level.split(",") if sign},
    **dict.fromkeys(_ASSIGNING, 1),
    ",": 0,
}
_TIGHTEST = len(_LEVELS.split())


def _divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda a, b: a - _divide(a, b) * b,
    "**": lambda a, b: pow(a, b, 1 << 64),
    "<<": lambda a, b: a << (b & 63),
    ">>": lambda a, b: a >> (b & 63),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}

# A number, None for an unknown, or an operator and its operands.
_Tree = Any


def calculate(shell: Shell, text: str) -> str:
    """The result in decimal. That of a faulty expression is unknown."""
    if text.isdigit() and text.isascii() and text[0] != "0" and len(text) < 19:
        return text
    results = []
    for choice in choices(text):
        calculation = _Calculation(shell)
        number = calculation.of_text(choice)
        inputs = "".join(calculation.unknowns)
        results.append(unknown(f"$(({choice})){inputs}") if number is None else str(number))
    return either(results)


def number_of(shell: Shell, text: str) -> int | None:
    result = calculate(shell, text)
    return None if OPEN in result else int(result)


class _Calculation:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.unknowns: list[str] = []
        self._depth = 0
        # Under an undecided `?`, `&&` or `||`, an assignment may or may not happen.
        self._undecided = False

    def of_text(self, text: str) -> int | None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise past(MAX_NESTING, "levels of nesting")
        self.shell.spend(len(text) // 20 + (self._depth > 1))
        try:
            return self._value(_parsed(text))
        except (ValueError, IndexError, ZeroDivisionError):
            if re.search(r"\$\(|`", masked(text)[0]):
                self.shell.report("opaque", "a command inside an arithmetic subscript", text)
            return None
        finally:
            self._depth -= 1

    def _value(self, tree: _Tree) -> int | None:
        if not isinstance(tree, tuple):
            return tree if isinstance(tree, int) else None
        sign = tree[0]
        if sign == "name":
            return self._read(tree[1], self._key(tree))
        if sign in _BINARY:
            return _applied(sign, self._value(tree[1]), self._value(tree[2]))
        if sign == ",":
            self._value(tree[1])
            return self._value(tree[2])
        if sign == "?":
            return self._choose(*tree[1:])
        return self._assign(*tree)

    def _choose(self, condition: _Tree, then: _Tree, otherwise: _Tree) -> int | None:
        if (decided := self._value(condition)) is not None:
            return self._value(then if decided else otherwise)
        before, self._undecided = self._undecided, True
        one, other = self._value(then), self._value(otherwise)
        self._undecided = before
        return one if one == other else None

    def _key(self, name: _Tree) -> int | str | None:
        if name[2] == "":
            return ""
        return (
            name[2] if ASSOCIATIVE in lookup(self.shell, name[1]).flags else self.of_text(name[2])
        )

    def _read(self, name: str, key: int | str | None) -> int | None:
        if key is None:
            return None
        shell = self.shell
        if key == "":
            text = scalar(shell, name)
        else:
            text = one_of(shell, as_array(lookup(shell, name).value), key)
        if text and OPEN in text:
            self.unknowns.append(f" with {name}={text}")
            return None
        if text and text.isascii() and text.isdigit() and text[0] != "0" and len(text) < 19:
            return int(text)
        return self.of_text(text) if text else 0

    def _assign(self, sign: str, target: _Tree, operand: _Tree) -> int | None:
        name, key = target[1], self._key(target)
        value = None if sign == "=" else self._read(name, key)
        new = self._value(operand)
        new = new if sign == "=" else _applied(sign[:-1], value, new)
        is_known = new is not None and not self._undecided
        text = str(new) if is_known else unknown(f"${name} after (( {sign} ))")
        if key in ("", None):
            store(self.shell, name, text)
        elif key is not None:
            array = with_element(lookup(self.shell, name).value, key, text)
            self.shell.handle_words(len(array))
            store(self.shell, name, array)
        return value if sign in ("++", "--") else new


def _applied(sign: str, a: int | None, b: int | None) -> int | None:
    if a is None or b is None or (sign == "**" and b < 0):
        return None
    return (_BINARY[sign](a, b) + (1 << 63)) % (1 << 64) - (1 << 63)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> _Tree:
    tokens = ["", *reversed(_TOKEN.findall(masked(text)[0]))]
    tree = _expression(tokens, 0) if len(tokens) > 1 else 0
    _expect(tokens, "")
    return tree


def _expect(tokens: list[str], token: str) -> None:
    if tokens.pop() != token:
        raise ValueError(token)


def _expression(tokens: list[str], least: int) -> _Tree:
    left = _operand(tokens)
    while (binding := _BINDING.get(tokens[-1], -1)) >= least:
        sign = tokens.pop()
        if sign == "?":
            then = _expression(tokens, 0)
            _expect(tokens, ":")
            left = ("?", left, then, _expression(tokens, binding))
        elif sign in _ASSIGNING:
            left = (sign, _target(left), _expression(tokens, binding))
        elif sign in ("&&", "||"):
            right = ("!=", _expression(tokens, binding + 1), 0)
            left = ("?", left, right, 0) if sign == "&&" else ("?", left, 1, right)
        else:
            left = (sign, left, _expression(tokens, binding + (sign != "**")))
    return left


def _operand(tokens: list[str]) -> _Tree:
    token = tokens.pop()
    if token == "(":
        inner = _expression(tokens, 0)
        _expect(tokens, ")")
        return inner
    if token in ("++", "--") and tokens[-1].isidentifier():
        return (token[0] + "=", _target(_operand(tokens)), 1)
    if token in ("-", "+", "!", "~", "++", "--"):
        sign, first = {"-": ("-", 0), "!": ("==", 0), "~": ("^", -1)}.get(token, ("+", 0))
        return (sign, first, _expression(tokens, _TIGHTEST))
    if not token.isascii():
        return None
    if not token.isidentifier():
        return _number(token)
    name = ("name", token, _subscript(tokens))
    return (tokens.pop(), name, 1) if tokens[-1] in ("++", "--") else name


def _subscript(tokens: list[str]) -> str:
    inner = [tokens.pop()] if tokens[-1] == "[" else []
    depth = len(inner)
    while depth:
        inner.append(tokens.pop())
        depth += (inner[-1] == "[") - (inner[-1] == "]")
    return "".join(inner[1:-1])


def _target(tree: _Tree) -> _Tree:
    if not isinstance(tree, tuple) or tree[0] != "name":
        raise ValueError(tree)
    return tree


def _number(token: str) -> int | None:
    if not (found := _NUMBER.fullmatch(token)):
        raise ValueError(token)
    base = 16 if found[1] else int(found[2]) if found[2] else 8 if token[0] == "0" else 10
    return _applied("+", int(found[1] or found[3] or found[4], base), 0)
