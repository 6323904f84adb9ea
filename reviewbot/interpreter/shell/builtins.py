"""The commands that are part of the shell."""

from collections.abc import Callable, Sequence
from functools import partial

from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.shell import assignments, children, conditions, printing, reading
from reviewbot.interpreter.shell.arithmetic import number_of
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.processes import in_child
from reviewbot.interpreter.shell.simple_parser import DECLARERS
from reviewbot.interpreter.shell.state import Status, Variable, as_array
from reviewbot.interpreter.shell.values import Spread, integer
from reviewbot.interpreter.shell.variables import PROCESS_ID, lookup, scalar
from reviewbot.interpreter.shell.wrappers import leading_options
from reviewbot.paths import absolute, located
from reviewbot.unknown import choices, either, unknown

Builtin = Callable[[Shell, Sequence[str]], None]


def _ending(status: Status) -> Builtin:
    def end(shell: Shell, _: Sequence[str]) -> None:
        shell.state.status = status

    return end


def _leave(shell: Shell, argv: Sequence[str]) -> None:
    """`exit` and `return`."""
    if len(argv) > 1:
        status = integer(argv[1])
        shell.state.status = None if status is None else status % 256
    if argv[0] == "return" and len(shell.sources) <= 1 and not shell.callers:
        shell.state.status = 2
        return
    shell.leave(argv[0])


def _jump(shell: Shell, argv: Sequence[str]) -> None:
    """`break` and `continue`."""
    shell.state.status = 0
    if shell.loops:
        levels = max(integer(argv[1]) or 1, 1) if len(argv) > 1 else 1
        shell.leave(f"{argv[0]} {max(shell.loops - levels + 1, 1)}")


def _shift(shell: Shell, argv: Sequence[str]) -> None:
    state, count = shell.state, integer(argv[1]) if len(argv) > 1 else 1
    if count is None:
        state.arguments, state.status = (Spread(unknown(f"$@ after shift {argv[1]}")),), None
    elif 0 <= count <= len(state.arguments):
        state.arguments, state.status = state.arguments[count:], 0
    else:
        state.status = 1


def _set(shell: Shell, argv: Sequence[str]) -> None:
    state, words = shell.state, list(argv[1:])
    state.status = 0
    while words and words[0][:1] in ("-", "+") and words[0] != "--":
        option = words.pop(0)
        names = {children.OPTION_NAMES.get(letter, "") for letter in option[1:]}
        if "o" in option and words:
            names.add(words.pop(0))
        state.options = state.options | names if option[0] == "-" else state.options - names
    if words:
        state.arguments = tuple(words[1:] if words[0] == "--" else words)


def _shopt(shell: Shell, argv: Sequence[str]) -> None:
    state, names = shell.state, {word for word in argv[1:] if not word.startswith("-")}
    if "-s" in argv and names & {"lastpipe", "nocasematch"}:
        shell.report("opaque", f"the script under `{' '.join(argv)}`")
    if "-s" in argv or "-u" in argv:
        state.options = state.options | names if "-s" in argv else state.options - names
    shell.answer("-s" in argv or "-u" in argv or names <= state.options)


def _cd(shell: Shell, argv: Sequence[str]) -> None:
    """`cd`, `pushd` and `popd`. The folder is taken to exist."""
    state = shell.state
    stack = [*as_array(lookup(shell, "DIRSTACK").value).values()]
    operands = [word for word in argv[1:] if word not in ("-P", "-L", "--")]
    target = operands[0] if operands else scalar(shell, "HOME") or "/"
    if argv[0] != "cd":
        target = target if argv[0] == "pushd" else stack.pop() if stack else "."
        stack += [state.cwd] * (argv[0] == "pushd")
        state.variables["DIRSTACK"] = Variable(dict(enumerate(stack)))
    target = scalar(shell, "OLDPWD") or "." if target == "-" else target
    state.variables["OLDPWD"] = Variable(state.cwd)
    state.cwd = either(absolute(to, at) for to in choices(target) for at in choices(state.cwd))
    shell.handle(len(state.cwd))
    state.status = 0


def _pwd(shell: Shell, _: Sequence[str]) -> None:
    shell.write(shell.state.cwd + "\n")
    shell.state.status = 0


def _let(shell: Shell, argv: Sequence[str]) -> None:
    results = [0, *(number_of(shell, word) for word in argv[1:])]
    shell.answer(None if results[-1] is None else results[-1] != 0)


def _command(shell: Shell, argv: Sequence[str]) -> None:
    """`command`, `builtin`, `exec`, `type` and `which`."""
    options, words = leading_options(argv[1:], "-a" if argv[0] == "exec" else "")
    shell.state.status = 0
    letters = {letter for name, _ in options for letter in name}
    if argv[0] in ("type", "which") or {"v", "V"} & letters:
        is_plain = argv[0] != "type" or {"p", "P"} & letters
        own = {word for word in words if word in shell.state.functions or word in BUILTINS}
        paths = (w if w in own else children.on_path(shell, w) or located(w) for w in words)
        shell.write("".join(f"{path}\n" for path in paths) if is_plain else unknown(" ".join(argv)))
        shell.answer(own.issuperset(words) or None)
    elif words:
        shell.spend(len(argv) // 10)
        shell.start(shell, words)
        if argv[0] == "exec":
            shell.state.traps = {}
            shell.leave("exit")


def _trap(shell: Shell, argv: Sequence[str]) -> None:
    code, *events = [word for word in argv[1:] if word != "--"] or ["-"]
    names = {"EXIT" if event == "0" else event.upper().removeprefix("SIG") for event in events}
    state = shell.state
    state.traps = {**state.traps, **dict.fromkeys(sorted(names), "" if code == "-" else code)}
    if code != "-" and names & {"DEBUG", "RETURN"}:
        shell.branch([partial(children.run_text, shell, Script(code, None), ""), lambda: None])
    elif code != "-" and "ERR" in names:
        _run_handler(shell, code)
    shell.state.status = 0


def _kill(shell: Shell, argv: Sequence[str]) -> None:
    """A script that signals itself may run any of its handlers."""
    if PROCESS_ID in argv:
        for event, code in shell.state.traps.items():
            if event != "EXIT":
                _run_handler(shell, code)
    shell.state.status = None


def _run_handler(shell: Shell, code: str) -> None:
    """For its effects alone: a handler usually cleans up and exits."""
    state = shell.state.copy()
    state.certain = False
    run = partial(children.run_text, shell, Script(code, None), "")
    failure = shell.failure
    shell.branch([partial(in_child, shell, run, state), lambda: None])
    shell.failure = failure


def _rebinding(shell: Shell, argv: Sequence[str]) -> None:
    """Builtins that can make a later word mean another command."""
    is_alias = argv[0] == "alias" and "expand_aliases" in shell.state.options
    if is_alias or argv[0] == "enable" or "-p" in argv[:2]:
        shell.report("opaque", f"the commands after `{' '.join(argv)}`")
    shell.state.status = None


def _query(shell: Shell, argv: Sequence[str]) -> None:
    shell.write(unknown(f"$({' '.join(argv)})"))
    shell.state.status = None


def _ulimit(shell: Shell, argv: Sequence[str]) -> None:
    """Given a value, it changes how every later program runs."""
    if all(word.startswith("-") for word in argv[1:]):
        _query(shell, argv)
    else:
        shell.report("run", "ulimit", " ".join(argv[1:]))
        shell.state.status = None


BUILTINS: dict[str, Builtin] = {
    **dict.fromkeys((":", "true", "disown", "unalias"), _ending(0)),
    **dict.fromkeys((".", "source"), children.source),
    **dict.fromkeys(("[", "test"), conditions.test),
    **dict.fromkeys(("alias", "enable", "hash"), _rebinding),
    **dict.fromkeys(("break", "continue"), _jump),
    **dict.fromkeys(("builtin", "command", "exec", "type", "which"), _command),
    **dict.fromkeys(("caller", "compgen", "dirs", "jobs", "times", "umask"), _query),
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("exit", "return"), _leave),
    **dict.fromkeys(("mapfile", "readarray"), reading.mapfile),
    **dict.fromkeys(DECLARERS, lambda shell, argv: assignments.declare(shell, argv[0], argv[1:])),
    "echo": printing.echo,
    "eval": children.evaluate,
    "false": _ending(1),
    "getopts": reading.getopts,
    "kill": _kill,
    "let": _let,
    "printf": printing.printf,
    "pwd": _pwd,
    "read": reading.read,
    "set": _set,
    "shift": _shift,
    "shopt": _shopt,
    "trap": _trap,
    "ulimit": _ulimit,
    "unset": assignments.unset,
    "wait": _ending(None),
}
