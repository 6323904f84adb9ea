"""Reading lists, pipelines and compound commands."""

import re
from collections.abc import Callable
from functools import lru_cache

from reviewbot.interpreter.shell import syntax
from reviewbot.interpreter.shell.limits import MAX_SCRIPT_LENGTH, Unfollowable, past
from reviewbot.interpreter.shell.scanner import CLAUSE, DOCUMENT, REGEX
from reviewbot.interpreter.shell.simple_parser import SimpleParser
from reviewbot.interpreter.shell.syntax import Block, Node, Test, Word
from reviewbot.interpreter.shell.values import masked
from reviewbot.location import Location

_ENDS_WORD = r"(?=[ \t\n;&|()<>]|\Z)"
_OPENING = re.compile(rf"(?:if|while|until|for|select|case|function|\{{|\[\[){_ENDS_WORD}|\(")
_CLOSING = re.compile(rf"(?:then|elif|else|fi|do|done|esac|\}}){_ENDS_WORD}|\)|;;|;&|\Z")
_PREFIX = re.compile(r"(!|time(?: -p)?|coproc)[ \t]+")
_DEFINITION = re.compile(r"([\w:./@+-]+)[ \t]*\([ \t]*\)")
_FUNCTION_NAME = re.compile(r"([\w:./@+-]+)(?:[ \t]*\([ \t]*\))?")
_NAME = re.compile(r"\w+")
_AND_OR = re.compile(r"&&|\|\|")
_PIPE = re.compile(r"\|&|\|(?!\|)")
_SEMICOLON = re.compile(r";(?![;&])")
_ARM_END = re.compile(r";;&|;;|;&")
_NEGATION = re.compile(r"!(?=[ \t\n(])")
_UNARY = re.compile(r"(-[a-zA-Z])[ \t]+(?!\]\]|[=!]=? |&&|\|\|)")
_BINARY = re.compile(r"(?:==?|!=|=~|-(?:eq|ne|lt|le|gt|ge|nt|ot|ef))(?=[ \t\\])|[<>]")


def parse(text: str, origin: Location | None) -> Node:
    """Raises `Unfollowable`. Parsed scripts are shared, and so is the failure to parse one."""
    parsed = _parsed(text, origin)
    if isinstance(parsed, Unfollowable):
        raise Unfollowable(parsed.reason, parsed.where or origin)
    return parsed


@lru_cache(maxsize=1024)
def _parsed(text: str, origin: Location | None) -> Node | Unfollowable:
    if len(text) > MAX_SCRIPT_LENGTH:
        return past(MAX_SCRIPT_LENGTH, "characters in one script")
    hidden, unmask = masked(text)
    try:
        return _Parser(hidden, origin, unmask, 0).script()
    except Unfollowable as error:
        return error


class _Parser(SimpleParser):
    def script(self) -> Node:
        commands = self._list()
        if self.position < len(self.text):
            raise self.error("a command")
        return commands

    def substituted(self) -> Node:
        return self._list_until(")")

    def script_of(self, text: str) -> Node:
        return self._inner(text, self.here()).script()

    def document_of(self, text: str, at: Location | None) -> Word:
        return self._inner(text, at).word(DOCUMENT)

    def _inner(self, text: str, at: Location | None) -> "_Parser":
        inner = _Parser(text, at, self.unmask, self.depth)
        inner.braces = self.braces
        return inner

    def _list(self) -> Node:
        commands = []
        self.skip_lines()
        while not _CLOSING.match(self.text, self.position):
            command = self._and_or()
            if self.take("&"):
                command = syntax.Subshell(command.at, command, background=True)
            else:
                self.match(_SEMICOLON)
            commands.append(command)
            self.skip_lines()
        return commands[0] if len(commands) == 1 else Block(None, commands)

    def _list_until(self, closing: str) -> Node:
        commands = self._list()
        self.expect(closing)
        return commands

    def _and_or(self) -> Node:
        first, rest = self._pipeline(), []
        while operator := self.match(_AND_OR):
            self.skip_lines()
            rest.append((operator[0], self._pipeline()))
        return syntax.AndOr(first.at, first, rest) if rest else first

    def _pipeline(self) -> Node:
        negated = False
        while prefix := self.match(_PREFIX):
            negated ^= prefix[1] == "!"
        stages = [self._command()]
        while self.match(_PIPE):
            self.skip_lines()
            stages.append(self._command())
        command = syntax.Pipeline(stages[0].at, stages) if len(stages) > 1 else stages[0]
        return syntax.Not(command.at, command) if negated else command

    def _command(self) -> Node:
        at = self.here()
        if expression := self.calculation("(("):
            command: Node = syntax.Arithmetic(at, expression)
        elif opening := self.match(_OPENING):
            self.descend()
            self.skip_blanks()
            command = _COMPOUNDS[opening[0]](self, at)
            self.depth -= 1
        elif _DEFINITION.match(self.text, self.position):
            return self._function(at)
        else:
            return self.simple()
        redirections = self.redirections()
        return syntax.Redirected(at, command, redirections) if redirections else command

    def _function(self, at: Location | None) -> Node:
        if not (name := self.match(_FUNCTION_NAME)):
            raise self.error("a function's name")
        self.skip_lines()
        if not _OPENING.match(self.text, self.position):
            raise self.error("a function's body")
        return syntax.Function(at, name[1], self._command())

    def _if(self, at: Location | None) -> Node:
        arms = [(self._list_until("then"), self._list())]
        while self.take("elif"):
            arms.append((self._list_until("then"), self._list()))
        otherwise = self._list() if self.take("else") else None
        self.expect("fi")
        return syntax.If(at, arms, otherwise)

    def _while(self, at: Location | None) -> Node:
        return syntax.While(at, self._list(), self._loop_body())

    def _until(self, at: Location | None) -> Node:
        return syntax.While(at, syntax.Not(at, self._list()), self._loop_body())

    def _loop_body(self) -> Node:
        self.skip_blanks()
        self.take(";")
        self.skip_lines()
        if self.take("{"):
            return self._list_until("}")
        self.expect("do")
        return self._list_until("done")

    def _for(self, at: Location | None) -> Node:
        if self.take("(("):
            start, condition, step = (self._clause(at, end) for end in (";", ";", "))"))
            return Block(at, [start, syntax.While(at, condition, self._loop_body(), step)])
        if not (name := self.match(_NAME)):
            raise self.error("a name after `for`")
        self.skip_lines()
        if not self.take("in"):
            return syntax.For(at, name[0], None, self._loop_body())
        words = []
        self.skip_blanks()
        while (more := self.words()) is not None:
            words += more
            self.skip_blanks()
        return syntax.For(at, name[0], words, self._loop_body())

    def _clause(self, at: Location | None, end: str) -> Node:
        expression = self.word(CLAUSE)
        self.expect(end)
        is_blank = expression.constant is not None and not expression.constant.strip()
        return Block(at, []) if is_blank else syntax.Arithmetic(at, expression)

    def _case(self, at: Location | None) -> Node:
        subject, arms = self.required_word(), []
        self.skip_lines()
        self.expect("in")
        self.skip_lines()
        while not self.take("esac"):
            self.take("(")
            patterns = [self.required_word()]
            self.skip_blanks()
            while self.take("|"):
                patterns.append(self.required_word())
                self.skip_blanks()
            self.expect(")")
            body, ending = self._list(), self.match(_ARM_END)
            arms.append(syntax.CaseArm(patterns, body, ending[0] if ending else ";;"))
            self.skip_lines()
        return syntax.Case(at, subject, arms)

    def _test_until(self, at: Location | None, closing: str) -> Test:
        self.descend()
        test = self._chain(at, "||", lambda: self._chain(at, "&&", lambda: self._primary(at)))
        self.expect(closing)
        self.depth -= 1
        return test

    def _chain(self, at: Location | None, operator: str, clause: Callable[[], Test]) -> Test:
        clauses: list[Test] = []
        while not clauses or self.take(operator):
            clauses.append(clause())
            self.skip_lines()
        return Test(at, operator, clauses=tuple(clauses)) if len(clauses) > 1 else clauses[0]

    def _primary(self, at: Location | None) -> Test:
        negated = False
        self.skip_lines()
        while self.match(_NEGATION):
            negated = not negated
            self.skip_lines()
        test = self._test_until(at, ")") if self.take("(") else self._comparison(at)
        return Test(at, "!", clauses=(test,)) if negated else test

    def _comparison(self, at: Location | None) -> Test:
        if unary := self.match(_UNARY):
            return Test(at, unary[1], (self.required_word(),))
        left = self.required_word()
        self.skip_blanks()
        if not (binary := self.match(_BINARY)):
            return Test(at, "-n", (left,))
        self.skip_blanks()
        right = self.word(REGEX) if binary[0] == "=~" else self.required_word()
        return Test(at, binary[0], (left, right))


_COMPOUNDS: dict[str, Callable[[_Parser, Location | None], Node]] = {
    "(": lambda parser, at: syntax.Subshell(at, parser._list_until(")")),
    "[[": lambda parser, at: parser._test_until(at, "]]"),
    "case": _Parser._case,
    "for": _Parser._for,
    "function": _Parser._function,
    "if": _Parser._if,
    "select": _Parser._for,
    "until": _Parser._until,
    "while": _Parser._while,
    "{": lambda parser, _: parser._list_until("}"),
}
