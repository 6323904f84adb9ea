"""`sed`, as far as scripts use it: addresses, blocks, and `s`, `d`, `p`, `q`, `a`, `i` and `c`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.files import File
from reviewbot.interpreter.shell.limits import check_length
from reviewbot.interpreter.shell.patterns import Regex, Unsupported, posix_regex
from reviewbot.interpreter.shell.tools.common import (
    around_unknowns,
    content,
    known,
    lines_of,
    options,
)

_ADDRESS = r"([0-9]{1,9}|\$|/(?:[^/\\\n]|\\.)++/)"
_HEAD = re.compile(rf"[\s;]*+(?:{_ADDRESS}(?:,{_ADDRESS})?)?\s*+(!?)\s*+([sdpqaic{{}}#])")
_TEXT = re.compile(r"[ \t]*(?:\\\n?)?((?:[^\\\n]|\\.)*+)", re.DOTALL)
_FLAGS = re.compile(r"[gpI]*(?=[ \t]*(?:[;}\n]|\Z))")
_REPLACEMENT = re.compile(r"\\.|&|[^\\&]+", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t"}

_Address = int | str | Regex | None


class Invocation(NamedTuple):
    script: str
    extended: bool
    quiet: bool
    in_place: bool
    paths: tuple[str, ...]


@dataclass
class _Step:
    first: _Address
    last: _Address
    negated: bool
    letter: str
    text: str = ""
    regex: Regex = None
    flags: str = ""
    # For `{`, the position of the step after its `}`.
    after: int = 0


def invocation(argv: Sequence[str]) -> Invocation:
    words = options(argv, "-E -r -n -i -u --in-place", "-e --expression", "i")
    scripts = words.values("-e", "--expression")
    return Invocation(
        known("\n".join(scripts or words.operands[:1])),
        words.has("-E", "-r"),
        words.has("-n"),
        words.has("-i", "--in-place"),
        words.operands if scripts else words.operands[1:],
    )


def sed(shell: Shell, argv: Sequence[str]) -> None:
    call = invocation(argv)
    change = partial(edited, call.script, call.extended, call.quiet)
    results = []
    for path in call.paths or ["-"]:
        old = content(shell, path)
        shell.spend(len(old.text) * (20 + len(call.script)) // 20_000)
        results.append((path, File(around_unknowns(change, old.text), old.origin)))
    for path, file in results:
        if call.in_place:
            shell.state.files[shell.on_disk(path)] = file
        else:
            shell.write(file.text, file.origin if path != "-" else None)


@lru_cache(maxsize=1024)
def edited(script: str, extended: bool, quiet: bool, text: str) -> str:
    """Raises `Unsupported`."""
    run = _SedRun(_steps(script, extended), lines_of(text))
    for number, line in enumerate(lines_of(text), 1):
        run.number, run.line, run.appended = number, line, []
        outcome = run.cycle()
        run.output += [run.line] * (outcome != "d" and not quiet) + run.appended
        if outcome == "q":
            break
    check_length(sum(map(len, run.output)))
    return "\n".join(run.output) + "\n" * (bool(run.output) and text.endswith("\n"))


@dataclass
class _SedRun:
    steps: list[_Step]
    lines: list[str]
    number: int = 0
    line: str = ""
    output: list[str] = field(default_factory=list)
    appended: list[str] = field(default_factory=list)
    # The steps whose range has begun.
    within: set[int] = field(default_factory=set)

    def cycle(self) -> str:
        """Apply the script to the line. The result is `d` or `q` if that ended it."""
        index = 0
        while index < len(self.steps):
            step, index = self.steps[index], index + 1
            if self._selects(index, step) == step.negated:
                index = step.after or index
            elif step.letter == "s":
                self._substitute(step)
            elif step.letter in "dqc":
                self.output += [step.text] * (step.letter == "c" and index not in self.within)
                return step.letter.replace("c", "d")
            elif step.letter in "aip":
                lines = self.appended if step.letter == "a" else self.output
                lines.append(self.line if step.letter == "p" else step.text)
        return ""

    def _selects(self, index: int, step: _Step) -> bool:
        if index not in self.within:
            if step.first is not None and not self._is_at(step.first):
                return False
            if step.last is not None and not (
                isinstance(step.last, int) and step.last <= self.number
            ):
                self.within.add(index)
        elif self._is_at(step.last):
            self.within.remove(index)
        return True

    def _is_at(self, address: _Address) -> bool:
        if isinstance(address, int | str):
            return self.number == (len(self.lines) if address == "$" else address)
        return bool(address and address.search(self.line))

    def _substitute(self, step: _Step) -> None:
        pieces, position, length = list[str](), 0, 0
        for found in step.regex.finditer(self.line):
            if pieces and not found[0] and found.start() == position:
                continue
            new = "".join(_replacement(token, found) for token in _REPLACEMENT.findall(step.text))
            pieces += [self.line[position : found.start()], new]
            position, length = found.end(), length + len(new)
            check_length(length)
            if "g" not in step.flags:
                break
        if pieces:
            self.line = "".join(pieces) + self.line[position:]
            self.output += [self.line] * ("p" in step.flags)


def _replacement(token: str, found: re.Match[str]) -> str:
    if token[0] != "\\":
        return found[0] if token == "&" else token
    if token[1] in "0123456789" and int(token[1]) <= len(found.groups()):
        return found[int(token[1])] or ""
    if token[1].isalnum() and token[1] not in _ESCAPES:
        raise Unsupported
    return _ESCAPES.get(token[1], token[1])


@lru_cache(maxsize=256)
def _steps(script: str, extended: bool) -> list[_Step]:
    steps: list[_Step] = []
    blocks: list[_Step] = []
    position, end = 0, len(script.rstrip(" \t\n;"))
    while position < end:
        if not (head := _HEAD.match(script, position)) or head[1] == "0":
            raise Unsupported
        first, last = (_address(each, extended) for each in head.group(1, 2))
        step, position = _Step(first, last, bool(head[3]), head[4]), head.end()
        steps.append(step)
        if step.letter == "s":
            position = _read_substitution(step, script, position, extended)
        elif step.letter in "aic#" and (text := _TEXT.match(script, position)):
            step.text = re.sub(r"(?s)\\(.)", lambda each: _ESCAPES.get(each[1], each[1]), text[1])
            position = text.end()
        elif step.letter == "{":
            blocks.append(step)
        elif step.letter == "}" and blocks:
            blocks.pop().after = len(steps)
    return steps


def _address(written: str | None, extended: bool) -> _Address:
    if written is None or written == "$":
        return written
    if written.isdigit():
        return int(written)
    return posix_regex(written[1:-1].replace("\\/", "/"), extended)


def _read_substitution(step: _Step, script: str, position: int, extended: bool) -> int:
    sign = script[position : position + 1]
    if sign in "\\\n":
        raise Unsupported
    mark = re.escape(sign)
    searched = rf"((?:\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|[^{mark}\\])++)"
    both = re.compile(rf"{mark}{searched}{mark}((?:\\.|[^{mark}\\])*+){mark}", re.DOTALL)
    found = both.match(script, position)
    if not found or not (flags := _FLAGS.match(script, found.end())):
        raise Unsupported
    step.regex = posix_regex(found[1].replace("\\" + sign, sign), extended, "I" in flags[0])
    step.text, step.flags = found[2], flags[0]
    return flags.end()
