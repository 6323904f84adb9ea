"""Reading words: quotes, parameters and substitutions."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from reviewbot.interpreter.shell.escapes import unescaped
from reviewbot.interpreter.shell.limits import MAX_NESTING, Unfollowable, past
from reviewbot.interpreter.shell.syntax import (
    Calculation,
    Node,
    Parameter,
    Part,
    Substitution,
    Text,
    Word,
)
from reviewbot.interpreter.shell.values import written
from reviewbot.location import Location
from reviewbot.unknown import OPEN


class Mode(NamedTuple):
    """Where a word stands decides what ends it and what quotes mean in it."""

    plain: re.Pattern[str]
    quotes: str
    # What a backslash escapes, if the word is read as if in double quotes.
    escapable: str
    # Between these two, nothing ends the word.
    brackets: tuple[str, ...]


def _mode(stops: str, quotes: str = "'\"", escapable: str = "", brackets: str = "") -> Mode:
    special = re.escape(f"{stops}{quotes}{brackets}\\$`")
    return Mode(re.compile(f"[^{special}]+"), quotes, escapable, tuple(brackets))


COMMAND = _mode(" \t\n|&;()<>")
REGEX = _mode(" \t\n&;<>", brackets="()")
INDEX = _mode("", brackets="[]")
PARENTHESES = _mode("", brackets="()")
DOCUMENT = _mode("", "", "$`\\")
CLAUSE = _mode(";", brackets="()")
_DOUBLE = _mode('"', "", '$`\\"')
_OPERAND = _mode("}")
_QUOTED_OPERAND = _mode("}", '"', '$`\\"}')
_SEARCHED = _mode("}/")
_OFFSET = _mode("}:", brackets="()")

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_HEAD = re.compile(r"([#!]?)([A-Za-z_][A-Za-z0-9_]*|[0-9]{1,9}|[@*#?$!-])")
_OPERATOR = re.compile(r":?[-=+?]|##?|%%?|/[/#%]?|\^\^?|,,?|[:@*]")
_ANSI = re.compile(r"\$'((?:[^'\\]|\\.)*+)'", re.DOTALL)
_BACKQUOTED = re.compile(r"`((?:[^`\\]|\\.)*+)`", re.DOTALL)
_GLOB = re.compile(r"[*?(]|\[.")


class Scanner(ABC):
    def __init__(self, text: str, origin: Location | None, unmask: dict[int, str], depth: int):
        self.text = text
        self.position = 0
        self.origin = origin
        self.unmask = unmask
        self.depth = depth
        self._line_ends = [end.start() for end in re.finditer("\n", text)] if origin else []

    @abstractmethod
    def substituted(self) -> Node:
        """The commands from here to the closing parenthesis, which is consumed."""

    @abstractmethod
    def script_of(self, text: str) -> Node:
        """Other text, parsed as commands that stand here."""

    def here(self) -> Location | None:
        if self.origin is None:
            return None
        line = max(self.origin.line, 1) + bisect_left(self._line_ends, self.position)
        return Location(self.origin.path, line)

    def error(self, expected: str) -> Unfollowable:
        return Unfollowable(f"the script is not valid bash: expected {expected}", self.here())

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.position)
        self.position += len(token) * found
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.error(f"`{token}`")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unfollowable(past(MAX_NESTING, "levels of nesting").reason, self.here())

    def word(self, mode: Mode) -> Word:
        at = self.here()
        return self.word_of(self.parts(mode), at)

    def word_of(self, parts: Sequence[Part], at: Location | None) -> Word:
        texts, single = [], bool(parts)
        for part in parts:
            if isinstance(part, Text):
                text = part.text.translate(self.unmask) if self.unmask else part.text
                part.text = written(text, at)
                texts.append(part.text)
                single &= part.quoted or not (_GLOB.search(text) or OPEN in text)
            else:
                single &= part.quoted and not (isinstance(part, Parameter) and _may_be_list(part))
        if len(texts) < len(parts):
            return Word(tuple(parts), at, None, single)
        constant = texts[0] if len(texts) == 1 else written("".join(texts), at, texts)
        return Word(tuple(parts), at, constant, single)

    def parts(self, mode: Mode) -> list[Part]:
        self.descend()
        parts: list[Part] = []
        quoted, open_brackets = bool(mode.escapable), 0
        while True:
            if plain := self.match(mode.plain):
                parts.append(Text(plain[0], quoted))
            char = self.text[self.position : self.position + 1]
            if char and (char in "\\$`" or char in mode.quotes):
                parts += self._special(char, mode)
            elif char and (open_brackets or char in mode.brackets[:1]):
                open_brackets += (char == mode.brackets[0]) - (char == mode.brackets[1])
                parts.append(Text(char, quoted))
                self.position += 1
            elif mode is COMMAND and (more := self._parenthesised(char, bool(plain))):
                parts += more
            else:
                self.depth -= 1
                return parts

    def calculation(self, opening: str) -> Word | None:
        """The expression after `opening`; None if the parentheses turn out to hold commands."""
        start = self.position
        if not self.take(opening):
            return None
        expression = self.word(PARENTHESES)
        if self.take("))"):
            return expression
        self.position = start
        # Reading the text again doubles the work at each level, so it counts as nesting for good.
        self.depth += opening == "$((" and not all(isinstance(p, Text) for p in expression.parts)
        return None

    def _parenthesised(self, char: str, after_text: bool) -> list[Part]:
        """A process substitution or an extended glob."""
        if char in ("<", ">") and self.take(char + "("):
            return [Substitution(char, self.substituted(), True)]
        if after_text and self.text[self.position - 1] in "@?*+!" and self.take("("):
            inner = self.parts(PARENTHESES)
            self.expect(")")
            return [Text("(", False), *inner, Text(")", False)]
        return []

    def _special(self, char: str, mode: Mode) -> list[Part]:
        quoted = bool(mode.escapable)
        if char == "$":
            return self._dollar(quoted)
        if char == "`":
            if not (found := self.match(_BACKQUOTED)):
                raise self.error("a closing backquote")
            code = re.sub(r'\\([$`\\"])' if quoted else r"\\([$`\\])", r"\1", found[1])
            return [Substitution("$", self.script_of(code), quoted)]
        self.position += 1
        if char == '"':
            inner = self.parts(_DOUBLE)
            self.expect('"')
            return inner or [Text("", True)]
        start = self.position
        if char == "'":
            if (end := self.text.find("'", start)) < 0:
                raise self.error("a closing quote")
            self.position = end + 1
            return [Text(self.text[start:end], True)]
        escaped = self.text[start : start + 1]
        self.position += len(escaped)
        kept = "\\" if quoted and escaped not in mode.escapable else ""
        return [] if escaped == "\n" else [Text(kept + escaped, True)]

    def _dollar(self, quoted: bool) -> list[Part]:
        if self.take("${"):
            return [self._parameter(quoted)]
        if expression := self.calculation("$(("):
            return [Calculation(expression, quoted)]
        if self.take("$("):
            return [Substitution("$", self.substituted(), quoted)]
        if self.take("$["):
            expression = self.word(INDEX)
            self.expect("]")
            return [Calculation(expression, quoted)]
        if not quoted and (ansi := self.match(_ANSI)):
            return [Text(unescaped(ansi[1]), True)]
        self.position += 1
        if name := self.match(_NAME):
            return [Parameter(name[0], quoted)]
        translated = not quoted and self.text.startswith('"', self.position)
        return [] if translated else [Text("$", quoted)]

    def _parameter(self, quoted: bool) -> Parameter:
        if not (head := self.match(_HEAD)):
            raise self.error("a name after `${`")
        part = Parameter(head[2], quoted, head[1])
        if self.take("["):
            part.index = self.word(INDEX)
            self.expect("]")
        if found := self.match(_OPERATOR):
            part.operator = operator = found[0]
            if operator == ":" or operator[0] == "/":
                part.operand = self.word(_OFFSET if operator == ":" else _SEARCHED)
                part.second = self.word(_OPERAND) if self.take(operator[0]) else None
            else:
                is_default = quoted and operator[-1] in "-=+?"
                part.operand = self.word(_QUOTED_OPERAND if is_default else _OPERAND)
        self.expect("}")
        return part


def _may_be_list(part: Parameter) -> bool:
    if part.name == "@" or part.index or part.prefix == "!":
        return True
    inner = part.operand.parts if part.operand else ()
    return any(isinstance(each, Parameter) and _may_be_list(each) for each in inner)
