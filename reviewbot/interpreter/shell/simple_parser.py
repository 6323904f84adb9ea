"""Reading simple commands: assignments, words, redirections and here-documents."""

import re
from abc import abstractmethod

from reviewbot.interpreter.shell.braces import Braces
from reviewbot.interpreter.shell.scanner import COMMAND, INDEX, Scanner
from reviewbot.interpreter.shell.syntax import (
    AssignmentWord,
    Element,
    Parameter,
    Part,
    Redirection,
    Simple,
    Text,
    Word,
)
from reviewbot.location import Location

DECLARERS = frozenset({"declare", "export", "local", "readonly", "typeset"})

_BLANKS = re.compile(r"(?:[ \t]+|\\\n)*+(?:#[^\n]*)?")
_REDIRECTION = re.compile(r"([0-9]{1,4}|\{\w+\})?(<<<|<<-?|&>>?|>>|[<>]&|>\||<>|[<>](?!\())")
_ASSIGNED = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)(?=\+?=|\[[^\n=]{0,200}\]\+?=)")
_KEYED = re.compile(r"\[(?=[^\n=]{0,200}\]=)")
# Where `{name}>file` puts its descriptor.
_CHOSEN_DESCRIPTOR = 10


class SimpleParser(Scanner):
    def __init__(self, text: str, origin: Location | None, unmask: dict[int, str], depth: int):
        super().__init__(text, origin, unmask, depth)
        self.braces = Braces()
        # Here-documents whose bodies start at the next line, each with its delimiter.
        self._awaited: list[tuple[Redirection, str, bool]] = []

    @abstractmethod
    def document_of(self, text: str, at: Location | None) -> Word:
        """Other text, parsed as the body of a here-document."""

    def skip_blanks(self) -> None:
        self.match(_BLANKS)

    def skip_lines(self) -> None:
        self.match(_BLANKS)
        while self.take("\n"):
            if self._awaited:
                self._read_documents()
            self.match(_BLANKS)

    def simple(self) -> Simple:
        command = Simple(self.here(), [], [], [])
        while True:
            command.redirections += self.redirections()
            declares = bool(command.words) and command.words[0].constant in DECLARERS
            if (declares or not command.words) and (assignment := self._assignment()):
                if declares:
                    command.words.append(Word((), assignment.at, None, False, assignment))
                else:
                    command.assignments.append(assignment)
            elif (words := self.words()) is not None:
                command.words += words
            elif command.words or command.assignments or command.redirections:
                return command
            else:
                raise self.error("a command")

    def words(self) -> list[Word] | None:
        """The next word after brace expansion; None if there is no word here."""
        at = self.here()
        parts = self.parts(COMMAND)
        if not parts:
            return None
        if any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in parts):
            return [self.word_of(_with_home(each), at) for each in self.braces.expand(parts)]
        return [self.word_of(_with_home(parts), at)]

    def required_word(self) -> Word:
        self.skip_blanks()
        at = self.here()
        if not (parts := self.parts(COMMAND)):
            raise self.error("a word")
        return self.word_of(_with_home(parts), at)

    def redirections(self) -> list[Redirection]:
        redirections = []
        self.skip_blanks()
        while found := self.match(_REDIRECTION):
            number, operator = found.groups("")
            descriptor = int(number) if number.isdigit() else _CHOSEN_DESCRIPTOR if number else None
            start = self.position
            redirection = Redirection(descriptor, operator, self.required_word())
            if operator in ("<<", "<<-"):
                spelling = self.text[start : self.position].strip()
                delimiter = re.sub(r"""['"\\]""", "", spelling)
                self._awaited.append((redirection, delimiter, delimiter != spelling))
            redirections.append(redirection)
            self.skip_blanks()
        return redirections

    def _read_documents(self) -> None:
        awaited, self._awaited = self._awaited, []
        for redirection, delimiter, is_quoted in awaited:
            at, start = self.here(), self.position
            tabs = "\t*" if redirection.operator == "<<-" else ""
            closing = re.compile(rf"^{tabs}{re.escape(delimiter)}(?:\n|\Z|(?=\)))", re.MULTILINE)
            found = closing.search(self.text, start)
            end, self.position = found.span() if found else (len(self.text), len(self.text))
            body = re.sub(r"(?m)^\t+", "", self.text[start:end]) if tabs else self.text[start:end]
            redirection.target = (
                self.word_of([Text(body, True)], at) if is_quoted else self.document_of(body, at)
            )

    def _assignment(self) -> AssignmentWord | None:
        start = self.position
        if not (name := self.match(_ASSIGNED)):
            return None
        at, index = self.here(), None
        if self.take("["):
            index = self.word(INDEX)
            self.expect("]")
        appends = self.take("+")
        if not self.take("="):
            self.position = start
            return None
        if self.take("("):
            return AssignmentWord(name[1], index, appends, self._elements(), at)
        value = self.word_of(_with_home(self.parts(COMMAND)), at)
        return AssignmentWord(name[1], index, appends, value, at)

    def _elements(self) -> list[Element]:
        elements = []
        self.skip_lines()
        while not self.take(")"):
            if self.match(_KEYED):
                key = self.word(INDEX)
                self.expect("]=")
                elements.append(Element(key, self.word(COMMAND)))
            elif (words := self.words()) is not None:
                elements += [Element(None, word) for word in words]
            else:
                raise self.error("`)`")
            self.skip_lines()
        return elements


def _with_home(parts: list[Part]) -> list[Part]:
    first = parts[0] if parts else None
    if isinstance(first, Text) and not first.quoted and first.text[:2] in ("~", "~/"):
        return [Parameter("HOME", True), Text(first.text[1:], False), *parts[1:]]
    return parts
