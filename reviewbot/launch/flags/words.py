"""Cutting a command into its flags."""

import json
import posixpath
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from reviewbot.launch.flags.model import Doubt
from reviewbot.launch.flags.spelling import Spelling
from reviewbot.location import Location
from reviewbot.text import shortened
from reviewbot.unknown import OPEN, expressions, is_known

_FLAG = re.compile(f"--?[A-Za-z{OPEN}]")
_LEVEL = re.compile(r"-O(\d)")


class Flag(NamedTuple):
    name: str
    spelling: str
    # None when the flag stands alone.
    written: str | None
    where: Location


def split_flags(
    argv: Sequence[str], word_at: Callable[[int], Location], spelling: Spelling
) -> tuple[list[Flag], list[Doubt]]:
    """The flags in order, a positional model among them, and the words that could be any flag."""
    flags: list[Flag] = []
    doubts: list[Doubt] = []
    index = first = _first_argument(argv)
    while index < len(argv):
        word, where = argv[index], word_at(index)
        index += 1
        if _starts_flag(word):
            flag, index = _flag(argv, index, where, spelling)
            flags.append(flag)
        elif word.startswith((OPEN, "-" + OPEN, "--")) and not is_known(word):
            if index == first + 1 and word.startswith(OPEN) and not _names_model(argv):
                flags.append(Flag("model", "", word, where))
            else:
                made_by = shortened(expressions(word)[0], 60)
                doubts.append(Doubt(f"`{made_by}` is unknown and could be any flag", where))
        elif (index == first + 1 or "/" in word) and all(flag.name != "model" for flag in flags):
            flags.append(Flag("model", "", word, where))
    return flags, doubts


@lru_cache(maxsize=4096)
def _starts_flag(word: str) -> bool:
    return bool(_FLAG.match(word)) and is_known(word.partition("=")[0])


def _first_argument(argv: Sequence[str]) -> int:
    """The index after `python3 -u -m module`, `vllm serve` and the like."""
    if not argv or argv[0].startswith("-"):
        return 0
    index = 1
    if posixpath.basename(argv[0]).startswith("python"):
        while index < len(argv) and argv[index].startswith("-"):
            index += 2 if argv[index] in ("-W", "-X") else 1
        index += 1
    return index + 1 if "serve" in argv[index : index + 1] else index


def _names_model(argv: Sequence[str]) -> bool:
    return any(word.partition("=")[0] in ("--model", "--model-path") for word in argv)


def _flag(argv: Sequence[str], index: int, where: Location, spelling: Spelling) -> tuple[Flag, int]:
    """The flag before `index`, and the index after its values."""
    word = argv[index - 1]
    written, equals, value = (f"-O={word[2]}" if _LEVEL.fullmatch(word) else word).partition("=")
    name = spelling.name(written)
    if equals:
        return Flag(name, written, value, where), index
    end = index
    while end < len(argv) and _is_value(argv[end], name, end - index, spelling):
        end += 1
    values = argv[index:end]
    if len(values) > 1:
        items = [int(item) if item.isdecimal() and len(item) < 19 else item for item in values]
        values = [json.dumps(items, ensure_ascii=False)]
    return Flag(name, written, values[0] if values else None, where), end


@lru_cache(maxsize=4096)
def _is_value(word: str, name: str, position: int, spelling: Spelling) -> bool:
    if _FLAG.match(word):
        return False
    if position:
        return word.isdecimal() or (is_known(word) and bool(spelling.lists.match(name)))
    if "." not in name and spelling.switches.match(name):
        # The patterns are wide, so a known word that is no model still counts as a value.
        return is_known(word) and "/" not in word
    return True
