"""Brace expansion, which depends on the text alone and so happens while parsing."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from reviewbot.interpreter.shell.limits import MAX_BRACE_WORDS, past
from reviewbot.interpreter.shell.syntax import Part, Text

_PUNCTUATION = re.compile(r"([{},])")
_NUMBER = r"-?[0-9]{1,18}"
_RANGE = re.compile(rf"(?:({_NUMBER})\.\.({_NUMBER})|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.({_NUMBER}))?")

# Unquoted text is held as strings, each brace and comma by itself.
_Tokens = list[Part | str]


class Braces:
    """Expands the words of one script, which share one limit."""

    def __init__(self) -> None:
        self._spent = 0

    def expand(self, parts: Sequence[Part]) -> Iterator[list[Part]]:
        pending = [_tokens(parts)]
        while pending:
            tokens = pending.pop()
            group = self._first_group(tokens)
            if group is None:
                yield _parts(tokens)
                continue
            start, end, options = group
            self._spend(len(options) * (1 + len(tokens) // 5))
            pending += [tokens[:start] + option + tokens[end + 1 :] for option in options[::-1]]

    def _spend(self, words: int) -> None:
        self._spent += words
        if self._spent > MAX_BRACE_WORDS:
            raise past(MAX_BRACE_WORDS, "words made by brace expansion")

    def _first_group(self, tokens: _Tokens) -> tuple[int, int, list[_Tokens]] | None:
        # For each open brace, its position and those of its commas.
        opened: list[list[int]] = []
        closed = []
        for index, token in enumerate(tokens):
            if token == "{":
                opened.append([index])
            elif token == "," and opened:
                opened[-1].append(index)
            elif token == "}" and opened:
                closed.append([*opened.pop(), index])
        for marks in sorted(closed):
            start, end = marks[0], marks[-1]
            if len(marks) > 2:
                return start, end, [tokens[a + 1 : b] for a, b in pairwise(marks)]
            inner = tokens[start + 1]
            if end == start + 2 and isinstance(inner, str) and (found := _RANGE.fullmatch(inner)):
                return start, end, [[item] for item in self._range(found)]
        return None

    def _range(self, found: re.Match[str]) -> list[str]:
        first, last = map(int, found.group(1, 2)) if found[1] else map(ord, found.group(3, 4))
        step = (abs(int(found[5] or 1)) or 1) * (1 if last >= first else -1)
        numbers = range(first, last + (1 if step > 0 else -1), step)
        if len(numbers) > MAX_BRACE_WORDS:
            self._spend(len(numbers))
        if not found[1]:
            return list(map(chr, numbers))
        padded = any(re.match(r"-?0.", end) for end in found.group(1, 2))
        width = max(map(len, found.group(1, 2))) if padded else 0
        return [str(number).zfill(width) for number in numbers]


def _tokens(parts: Sequence[Part]) -> _Tokens:
    tokens: _Tokens = []
    for part in parts:
        if isinstance(part, Text) and not part.quoted:
            tokens += filter(None, _PUNCTUATION.split(part.text))
        else:
            tokens.append(part)
    return tokens


def _parts(tokens: _Tokens) -> list[Part]:
    parts: list[Part] = []
    for is_text, run in groupby(tokens, lambda token: isinstance(token, str)):
        if is_text:
            parts.append(Text("".join(map(str, run)), False))
        else:
            parts += (token for token in run if not isinstance(token, str))
    return parts
