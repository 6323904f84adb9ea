"""`read`, `mapfile` and `getopts`."""

import re
from collections.abc import Iterable, Sequence

from reviewbot.interpreter.effects.options import parse_options
from reviewbot.interpreter.shell.assignments import set_named
from reviewbot.interpreter.shell.context import Input, Shell
from reviewbot.interpreter.shell.expansion import BLANKS, split_fields
from reviewbot.interpreter.shell.state import Array
from reviewbot.interpreter.shell.values import Spread, integer, is_wholly_unknown, masked
from reviewbot.interpreter.shell.variables import scalar, store
from reviewbot.unknown import OPEN, unknown


def read(shell: Shell, argv: Sequence[str]) -> None:
    words = parse_options(argv[1:], "-a -d -n -N -p -t -u -i")
    source = _source(shell, words.value("-u"))
    rest = source.text[source.position :]
    shell.handle(len(rest) // 10)
    array, names = words.value("-a"), words.operands or ("REPLY",)
    if is_wholly_unknown(rest) or words.has("-n", "-N"):
        for index, name in enumerate([array] if array else names):
            value = unknown(f"field {index + 1} of {rest}")
            store(shell, name, {0: Spread(value)} if array else value)
        shell.state.status = None
        return
    hidden, table = masked(rest)
    line, end, _ = hidden.partition((words.value("-d")[:1] or "\0") if words.has("-d") else "\n")
    source.position += len(line.translate(table)) + len(end)
    line = line if words.has("-r") else re.sub(r"\\(.)", r"\1", line)
    separators = scalar(shell, "IFS") or "" if array or words.operands else ""
    line = line.strip("".join(c for c in separators if c in BLANKS)).translate(table)
    if array:
        fields = split_fields(line, separators)
        fields = fields[: len(fields) - (not fields[-1])]
        shell.handle_words(len(fields))
        store(shell, array, _array_of(fields))
    else:
        _set_fields(shell, names, line, separators)
    shell.answer(bool(end))


def mapfile(shell: Shell, argv: Sequence[str]) -> None:
    words = parse_options(argv[1:], "-d -n -O -s -u -C -c")
    text = _source(shell, words.value("-u")).rest().text
    if words.has("-C"):
        shell.report("opaque", "the callback of mapfile", words.value("-C"))
    end = (words.value("-d")[:1] or "\0") if words.has("-d") else "\n"
    hidden, table = masked(unknown(" ".join(argv)) if words.has("-n", "-O", "-s") else text)
    *ended, last = hidden.split(end)
    lines = [line if words.has("-t") else line + end for line in ended] + [last] * bool(last)
    shell.handle_words(len(lines))
    items = (line.translate(table) for line in lines)
    name = words.operands[0] if words.operands else "MAPFILE"
    store(shell, name, _array_of(items))
    shell.state.status = 0


def getopts(shell: Shell, argv: Sequence[str]) -> None:
    """Options that are bundled or unknown leave the outcome unknown."""
    letters, name, *words = (*argv[1:], "", "")[: max(len(argv) - 1, 2)]
    index = integer(scalar(shell, "OPTIND") or "1")
    rest = (words or list(shell.state.arguments))[(index or 1) - 1 :]
    word = rest[0] if rest else ""
    if (
        index is None
        or OPEN in word
        or (len(word) > 2 and f"{word[1]}:" not in letters and word[0] == "-")
    ):
        for variable in (name, "OPTARG", "OPTIND"):
            store(shell, variable, unknown(f"getopts {letters}"))
        shell.state.status = None
        return
    is_option = word.startswith("-") and word not in ("-", "--")
    takes_next = is_option and f"{word[1]}:" in letters and len(word) == 2
    store(shell, name, word[1] if is_option and word[1] in letters else "?")
    store(shell, "OPTARG", "".join(rest[1:2]) if takes_next else word[2:])
    store(shell, "OPTIND", str(index + (is_option or word == "--") + takes_next))
    shell.answer(is_option)


def _array_of(items: Iterable[str]) -> Array:
    return dict(enumerate(Spread(item) if is_wholly_unknown(item) else item for item in items))


def _source(shell: Shell, descriptor: str) -> Input:
    source = shell.descriptors.get(integer(descriptor) or 0)
    return source if isinstance(source, Input) else Input(unknown("standard input"))


def _set_fields(shell: Shell, names: Sequence[str], line: str, separators: str) -> None:
    fields = split_fields(line, separators, len(names) - 1) if len(names) > 1 else [line]
    if len(last := split_fields(fields[-1], separators)) == 2 and not last[1]:
        fields[-1] = last[0]
    missing = unknown(f"a field of {line}") if OPEN in line else ""
    for index, name in enumerate(names):
        set_named(shell, name, fields[index] if index < len(fields) else missing)
