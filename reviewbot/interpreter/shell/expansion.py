"""From words to strings: substitution, field splitting and file name patterns."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from reviewbot.interpreter.shell.arithmetic import calculate
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.files import Mark
from reviewbot.interpreter.shell.parameters import Expanders, expand_parameter
from reviewbot.interpreter.shell.patterns import escaped, matches
from reviewbot.interpreter.shell.processes import substitute, substitute_process
from reviewbot.interpreter.shell.syntax import Calculation, Parameter, Part, Text, Word
from reviewbot.interpreter.shell.values import Spread, masked, spread, with_outer_spaces, written
from reviewbot.interpreter.shell.variables import scalar
from reviewbot.unknown import OPEN, unknown

_WILDCARD = re.compile(r"[*?]|\[[^\[\]]+\]")
_PATH_LIKE = re.compile(r"[^-\s{\"][^\s{\"=]*")
BLANKS = " \t\n"


def text_of(shell: Shell, word: Word) -> str:
    """The word as one string, as on the right of an assignment."""
    if word.constant is not None:
        return word.constant
    if len(word.parts) == 1:
        return _text(shell, word.parts[0], word)
    pieces = [p.text if type(p) is Text else _text(shell, p, word) for p in word.parts]
    shell.handle(sum(map(len, pieces)))
    return written("".join(pieces), word.at, pieces)


def pattern_of(shell: Shell, word: Word) -> str:
    """The word as a glob or a regular expression, in which quoted text means itself."""
    pieces = []
    for part in word.parts:
        text = part.text if type(part) is Text else _text(shell, part, word)
        pieces.append(escaped(text) if part.quoted and OPEN not in text else text)
    return "".join(pieces)


def fields_of(shell: Shell, words: Iterable[Word]) -> list[str]:
    fields: list[str] = []
    for word in words:
        if word.single:
            fields.append(text_of(shell, word) if word.constant is None else word.constant)
        else:
            builder = _Fields(shell, word, fields)
            builder.add(word, False)
            builder.end()
            shell.handle_words(len(fields))
    return fields


def split_fields(text: str, separators: str, most: int = 0) -> list[str]:
    """`text` cut as `IFS` says, at most `most` times. A separator at either end leaves a ""."""
    hidden, table = masked(text)
    pieces = _separator(separators).split(hidden, most) if separators else [hidden]
    return [piece.translate(table) for piece in pieces] if table else pieces


_EXPANDERS = Expanders(text_of, pattern_of)


def _expanded(shell: Shell, part: Part) -> str | list[str] | Word:
    if isinstance(part, Parameter):
        if not (part.operator or part.prefix or part.index):
            variable = shell.state.variables.get(part.name)
            if variable and isinstance(variable[0], str) and "n" not in variable[1]:
                return variable[0]
        return expand_parameter(shell, part, _EXPANDERS)
    if isinstance(part, Text):
        return part.text
    if isinstance(part, Calculation):
        return calculate(shell, text_of(shell, part.expression))
    if part.sign == "$":
        return substitute(shell, part.body)
    return substitute_process(shell, part.sign, part.body)


def _text(shell: Shell, part: Part, word: Word) -> str:
    value = _expanded(shell, part)
    if isinstance(value, str):
        return str(value) if type(value) is Spread else value
    if isinstance(value, Word):
        return text_of(shell, value)
    shell.handle(sum(map(len, value)) + len(value))
    return written(" ".join(value), word.at, value)


class _Fields:
    """Appends the fields of one word to a list."""

    def __init__(self, shell: Shell, word: Word, fields: list[str]) -> None:
        self._shell = shell
        self._at = word.at
        self._fields = fields
        # The field under way: pieces, and whether each was quoted.
        self._pieces: list[tuple[str, bool]] = []

    def add(self, word: Word, is_operand: bool) -> None:
        for part in word.parts:
            value = _expanded(self._shell, part)
            if isinstance(value, Word):
                self._pieces += [("", True)] if part.quoted and not value.parts else []
                self.add(value, True)
            elif isinstance(value, list):
                self._add_list(value, part.quoted)
            elif part.quoted or (isinstance(part, Text) and not is_operand):
                self._pieces.append((value, part.quoted))
            else:
                self._add_split(value)

    def end(self) -> None:
        pieces, self._pieces = self._pieces, []
        if not pieces:
            return
        texts = [text for text, _ in pieces]
        self._shell.handle(sum(map(len, texts)))
        field = texts[0] if len(texts) == 1 else written("".join(texts), self._at, texts)
        bare = "".join([text for text, quoted in pieces if not quoted])
        if _WILDCARD.search(masked(bare)[0]) and "noglob" not in self._shell.state.options:
            glob = "".join(escaped(t) if quoted and OPEN not in t else t for t, quoted in pieces)
            self._fields += _file_names(self._shell, field, glob)
        else:
            self._fields.append(spread(field) if OPEN in bare else field)

    def _add_list(self, items: list[str], quoted: bool) -> None:
        if quoted and len(items) > 2:
            self._add_list(items[:1], quoted)
            self.end()
            self._fields += items[1:-1]
            items = items[-1:]
        for index, item in enumerate(items):
            if index:
                self.end()
            if quoted:
                self._pieces.append((item, True))
            else:
                self._add_split(item)

    def _add_split(self, text: str) -> None:
        if not text:
            return
        separators = scalar(self._shell, "IFS") or ""
        is_open = OPEN in text and " " in separators
        pieces = split_fields(with_outer_spaces(text) if is_open else text, separators)
        if len(pieces) == 1:
            self._pieces.append((text, False))
            return
        self._shell.handle_words(len(pieces))
        starts_hard = text.lstrip(BLANKS)[:1] in set(separators) - set(BLANKS)
        for index, piece in enumerate(pieces):
            if index:
                self.end()
            if piece or (starts_hard if index == 0 else index < len(pieces) - 1):
                self._pieces.append((written(piece, None, (text,)), False))


@lru_cache(maxsize=32)
def _separator(separators: str) -> re.Pattern[str]:
    soft = "".join(char for char in separators if char in BLANKS)
    hard = re.escape("".join(char for char in separators if char not in BLANKS))
    if not soft or not hard:
        return re.compile(f"[{soft}]+" if soft else f"[{hard}]")
    return re.compile(f"[{soft}]*+[{hard}][{soft}]*|[{soft}]+")


def _file_names(shell: Shell, field: str, glob: str) -> list[str]:
    if not _PATH_LIKE.fullmatch(masked(field)[0]) and not field.startswith("/"):
        return [field]
    hidden, table = masked(glob)
    if found := sorted(_matching(shell, [part.translate(table) for part in hidden.split("/")])):
        return found
    hidden, table = masked(field)
    folder = _WILDCARD.split(hidden)[0].rpartition("/")[0].translate(table)
    if "/" not in hidden or (not hidden.startswith("/") and "*" not in hidden):
        return [field]
    if shell.find(f"{folder}/{unknown('*')}") is Mark.ABSENT:
        return [] if "nullglob" in shell.state.options else [field]
    return [Spread(_WILDCARD.sub(lambda wild: unknown(wild[0]), hidden).translate(table))]


def _matching(shell: Shell, parts: list[str]) -> Iterator[str]:
    starts = [""]
    for part in parts:
        if not _WILDCARD.search(re.sub(r"\\.", "", masked(part)[0])):
            name = part if OPEN in part else re.sub(r"\\(.)", r"\1", part)
            starts = [f"{start}{name}/" for start in starts]
            continue
        deeper = []
        for start in starts:
            names = shell.disk.names(shell.state.files, shell.on_disk(start or "."))
            shell.spend(1 + len(names) // 10)
            visible = (name for name in names if part[0] == "." or not name.startswith("."))
            deeper += [f"{start}{name}/" for name in visible if matches(name, part)]
        starts = deeper
    return (s[:-1] for s in starts if shell.find(s[:-1]) not in (None, Mark.ABSENT, Mark.REMOVED))
