"""Programs that start another program."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from reviewbot.interpreter.effects.wrappers import WRAPPERS as SYNTAX
from reviewbot.interpreter.effects.wrappers import tunes_a_process
from reviewbot.interpreter.shell.children import fresh_state, started
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.programs import run_program
from reviewbot.interpreter.shell.state import EXPORTED, Variable
from reviewbot.interpreter.shell.values import Spread, masked, place_of, variants
from reviewbot.interpreter.shell.variables import NAME
from reviewbot.paths import absolute, last_part
from reviewbot.unknown import unknown

_TAKES_CODE = re.compile(r"-[a-z]*c|--command")


def leading_options(words: Sequence[str], valued: str) -> tuple[list[tuple[str, str]], list[str]]:
    """The options before the first operand, each with its value, and the words from there on."""
    takes_value = valued.split()
    options, index = [], 0
    while index < len(words) and words[index].startswith("-"):
        word = words[index]
        index += 1
        if word == "--":
            break
        name, equals, value = word.partition("=")
        if word[:2] in takes_value and name not in takes_value and word[1] != "-":
            name, value = word[:2], word[2:]
        elif name in takes_value and not equals and index < len(words):
            value, index = words[index], index + 1
        options.append((name, value))
    return options, list(words[index:])


def _wrapper(shell: Shell, argv: Sequence[str]) -> None:
    name = last_part(argv[0])
    if tunes_a_process(name, argv[1:]):
        run_program(shell, argv)
        return
    valued, operands = SYNTAX[name]
    words = [
        w
        for i, w in enumerate(argv)
        if i and not {"--mca", "-mca"} & {*argv[max(i - 2, 0) : i + 1]}
    ]
    options, rest = leading_options(words, valued)
    rest = rest[operands:]
    if name == "flock" and rest[:1] in (["-c"], ["--command"]):
        rest = ["bash", "-c", *rest[1:]]
    if rest and isinstance(rest[0], Spread) and len(heads := variants(rest[:1])) > 1:
        before = argv[: len(argv) - len(rest)]
        shell.branch([partial(_wrapper, shell, [*before, *head, *rest[1:]]) for head in heads])
    else:
        _start(shell, name, options, rest)


def _start(shell: Shell, name: str, options: list[tuple[str, str]], rest: list[str]) -> None:
    state = fresh_state(shell)
    for option, value in options:
        if option == "-x" and "=" in value:
            rest.insert(0, value)
        elif name == "env" and option in ("-i", "-", "--ignore-environment"):
            state.variables.clear()
        elif name == "env" and option in ("-u", "--unset"):
            state.variables.pop(value, None)
        elif name == "env" and option in ("-C", "--chdir"):
            state.cwd = absolute(value, state.cwd)
        elif name == "env" and option in ("-S", "--split-string"):
            rest = ["bash", "-c", f'{value} "$@"', "bash", *rest]
    while rest and "=" in masked(rest[0])[0] and NAME.fullmatch(rest[0].partition("=")[0]):
        word = rest.pop(0)
        variable, _, value = word.partition("=")
        state.variables[variable] = Variable(value, EXPORTED, place_of(word, word) or shell.where)
    if rest:
        started(shell, rest, state)
    else:
        shell.write(unknown(f"$({name})"))
        shell.state.status = None


def _su(shell: Shell, argv: Sequence[str]) -> None:
    """`su` and `script`, which hand the value of `-c` to a shell."""
    code = [argv[i + 1] for i, word in enumerate(argv[:-1]) if _TAKES_CODE.fullmatch(word)]
    started(shell, ["bash", "-c", code[0]] if code else ["bash"])


WRAPPERS: dict[str, Callable[[Shell, Sequence[str]], None]] = {
    # `exec` is a builtin here.
    **{name: _wrapper for name in SYNTAX if name != "exec"},
    **dict.fromkeys(("su", "script"), _su),
}
