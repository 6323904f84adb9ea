"""Reading the part of awk that has no loops, arrays, functions or redirections."""

import re
from functools import lru_cache
from typing import Any

from reviewbot.interpreter.shell.escapes import unescaped
from reviewbot.interpreter.shell.patterns import Unsupported, posix_regex

# A kind, and its operands.
Tree = tuple[Any, ...]

_BLANKS = re.compile(r"(?:[ \t]|\\\n|#[^\n]*)*+")
_TOKEN = re.compile(
    r'[0-9]*\.?[0-9]+|[A-Za-z_]\w*|"(?:[^"\\]|\\.)*+"|&&|\|\||!~|\+\+|--|[-+*/%<>=!]=?|.|\Z',
    re.DOTALL,
)
_REGEX = re.compile(r"((?:\\.|\[[^\]]*\]|[^/\\\n])*+)/")
_ASSIGNING = ("=", "+=", "-=", "*=", "/=", "%=")
_LEVELS = (_ASSIGNING, ("?",), ("||",), ("&&",), ("~", "!~"), ("<", "<=", ">", ">=", "==", "!="))
_JOINING, _TIGHTEST = len(_LEVELS), len(_LEVELS) + 3
_BINDING = {
    **{sign: level for level, signs in enumerate(_LEVELS) for sign in signs},
    **dict.fromkeys("+-", _JOINING + 1),
    **dict.fromkeys("*/%", _JOINING + 2),
    "^": _TIGHTEST,
}
_REFUSED = frozenset(
    {
        "for",
        "while",
        "do",
        "in",
        "function",
        "getline",
        "delete",
        "ENVIRON",
        "RS",
        "ORS",
        "FILENAME",
    }
)


@lru_cache(maxsize=256)
def rules_of(program: str) -> list[tuple[Tree, Tree]]:
    """Each pattern with its action. Raises `Unsupported`."""
    reader, rules = _Reader(program), []
    while reader.skip(";\n"):
        pattern = ("number", 1.0) if reader.token == "{" else reader.expression(0)
        rules.append((pattern, reader.statement() if reader.token == "{" else ("print",)))
    return rules


class _Reader:
    def __init__(self, program: str) -> None:
        self._program, self._position, self.token = program, 0, ""
        self._next()

    def skip(self, separators: str) -> bool:
        """Pass over separators. Whether a token follows."""
        while self.token and self.token in separators:
            self._next()
        return bool(self.token)

    def statement(self) -> Tree:
        self.skip("\n")
        if self._take("{"):
            statements = []
            while self.skip(";\n") and self.token != "}":
                statements.append(self.statement())
            self._expect("}")
            return ("block", *statements)
        if self._take("if"):
            self._expect("(")
            condition = self.expression(0)
            self._expect(")")
            then = self.statement()
            self.skip(";\n")
            return ("?", condition, then, self.statement() if self._take("else") else ("block",))
        if self.token not in ("print", "printf", "exit", "next"):
            return self.expression(0)
        kind = self._next()
        if kind == "printf" and self._take("("):
            return (kind, *self._arguments())
        # In `print`, a bare `>` redirects.
        values = [] if self.token in ";}\n" else self._list(0 if kind == "exit" else _JOINING)
        if self.token not in ";}\n":
            raise Unsupported
        return (kind, *values)

    def expression(self, least: int) -> Tree:
        left = self._operand()
        while True:
            sign = self.token
            joins = sign != "else" and (sign[:1].isalnum() or sign[:1] in tuple('"$(_'))
            binding = _JOINING if joins else _BINDING.get(sign, -1)
            if binding < least:
                return left
            if joins:
                left = ("join", left, self.expression(binding + 1))
                continue
            self._next()
            self.skip("\n")
            if sign == "?":
                then = self.expression(0)
                self._expect(":")
                left = ("?", left, then, self.expression(binding))
            elif sign in _ASSIGNING:
                right = self.expression(binding)
                left = ("=", left, right if sign == "=" else (sign[0], left, right))
            else:
                left = (sign, left, self.expression(binding + 1))

    def _operand(self) -> Tree:
        if self.token == "/" and (regex := _REGEX.match(self._program, self._position)):
            self._position = regex.end()
            self._next()
            return ("regex", posix_regex(regex[1].replace("\\/", "/")))
        token = self._next()
        if token == "(":
            return self._arguments()[-1]
        if token in ("!", "-", "+"):
            operand = self.expression(_TIGHTEST)
            return ("!", operand) if token == "!" else (token, ("number", 0.0), operand)
        if token == "$":
            return ("field", self._operand() if self.token == "(" else self._atom(self._next()))
        if (
            token.isidentifier()
            and self._program[self._start - 1 : self._start + 1] == token[-1] + "("
        ):
            self._next()
            return ("call", token, *self._arguments())
        atom = self._atom(token)
        if self.token in ("++", "--"):
            sign, one = self._next()[0], ("number", 1.0)
            return ("-" if sign == "+" else "+", ("=", atom, (sign, atom, one)), one)
        return atom

    def _atom(self, token: str) -> Tree:
        if token[:1] == '"':
            return ("text", unescaped(token[1:-1]))
        if token.isascii() and token[-1:].isdigit() and not token.isidentifier():
            return ("number", float(token))
        if not token.isidentifier() or token in _REFUSED:
            raise Unsupported
        return ("name", token)

    def _arguments(self) -> list[Tree]:
        values = self._list(0)
        self._expect(")")
        return values

    def _list(self, least: int) -> list[Tree]:
        values = [self.expression(least)]
        while self._take(","):
            values.append(self.expression(least))
        return values

    def _next(self) -> str:
        passed, blanks = self.token, _BLANKS.match(self._program, self._position)
        self._start = blanks.end() if blanks else self._position
        token = _TOKEN.match(self._program, self._start)
        self.token = token[0] if token else ""
        self._position = self._start + len(self.token)
        return passed

    def _take(self, token: str) -> bool:
        return self.token == token and self._next() == token

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise Unsupported
