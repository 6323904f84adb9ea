"""Programs whose output follows from their arguments."""

from collections.abc import Sequence

from reviewbot.interpreter.shell.arithmetic import calculate
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.limits import check_count
from reviewbot.interpreter.shell.patterns import Unsupported
from reviewbot.interpreter.shell.state import Environment
from reviewbot.interpreter.shell.tools.common import known, number, options, write_lines
from reviewbot.interpreter.shell.values import mapped
from reviewbot.paths import absolute, last_part, split_last


def basename(shell: Shell, argv: Sequence[str]) -> None:
    path, suffix, *_ = (*options(argv).operands, "", "")
    name = mapped(lambda each: last_part(each).removesuffix(suffix), path, "basename")
    write_lines(shell, [name])


def dirname(shell: Shell, argv: Sequence[str]) -> None:
    paths = options(argv).operands
    write_lines(
        shell, [mapped(lambda p: split_last(p)[0] or ".", path, "dirname") for path in paths]
    )


def realpath(shell: Shell, argv: Sequence[str]) -> None:
    """Only for what is known to exist: a path of the machine may be a link to anywhere."""
    words = options(argv, "-e -f -m -s")
    if not words.options and last_part(argv[0]) == "readlink":
        raise Unsupported
    if not all(map(shell.find, words.operands)):
        raise Unsupported
    paths = (absolute(path, shell.state.cwd) for path in words.operands)
    write_lines(shell, [shell.view.followed(path) for path in paths])


def seq(shell: Shell, argv: Sequence[str]) -> None:
    words = options(argv, valued="-s")
    if not 1 <= len(numbers := [number(word) for word in words.operands]) <= 3:
        raise Unsupported
    first = numbers[0] if len(numbers) > 1 else 1
    step = numbers[1] if len(numbers) == 3 else 1
    if step <= 0:
        raise Unsupported
    count = (numbers[-1] - first) // step + 1
    check_count(count)
    separator = words.value("-s") if words.has("-s") else "\n"
    shell.handle(count * len(separator))
    shell.handle_words(count)
    if count > 0:
        write_lines(shell, [separator.join(map(str, range(first, numbers[-1] + 1, step)))])


def expr(shell: Shell, argv: Sequence[str]) -> None:
    if not all(word in ("+", "-", "*", "/", "%") or word.isdigit() for word in argv[1:]):
        raise Unsupported
    result = calculate(shell, " ".join(word.lstrip("0") or "0" for word in argv[1:]))
    write_lines(shell, [result])
    shell.answer(result != "0")


def printenv(shell: Shell, argv: Sequence[str]) -> None:
    if len(argv) != 2 or argv[1].startswith(shell.ambient):
        raise Unsupported
    value = Environment(shell.state.variables).get(known(argv[1]))
    write_lines(shell, [] if value is None else [value])
    shell.answer(value is not None)
