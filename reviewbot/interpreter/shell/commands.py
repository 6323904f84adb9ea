"""Simple commands: expanding their words and finding what to run."""

from collections.abc import Sequence
from functools import partial

from reviewbot.interpreter.shell import children, programs
from reviewbot.interpreter.shell.assignments import assign, declare
from reviewbot.interpreter.shell.builtins import BUILTINS
from reviewbot.interpreter.shell.context import Action, Shell
from reviewbot.interpreter.shell.expansion import fields_of
from reviewbot.interpreter.shell.redirection import redirected
from reviewbot.interpreter.shell.simple_parser import DECLARERS
from reviewbot.interpreter.shell.state import EXPORTED, UNSET, State, Variables
from reviewbot.interpreter.shell.syntax import AssignmentWord, Function, Simple
from reviewbot.interpreter.shell.tools.catalogue import TOOLS
from reviewbot.interpreter.shell.values import variants
from reviewbot.interpreter.shell.wrappers import WRAPPERS
from reviewbot.paths import as_called, last_part
from reviewbot.unknown import OPEN, unknown

_STARTERS = {**children.SHELLS, **WRAPPERS}


def run_simple(shell: Shell, node: Simple) -> None:
    shell.substituted = 0
    where, words = shell.where, node.words
    if not words:
        _run_wordless(shell, node)
    elif words[0].constant in DECLARERS and words[0].constant not in shell.state.functions:
        operands: list[str | AssignmentWord] = []
        for word in words[1:]:
            operands += [word.assignment] if word.assignment else fields_of(shell, [word])
        _with_redirections(shell, node, lambda: declare(shell, words[0].constant or "", operands))
    elif not (argv := fields_of(shell, words)):
        _run_wordless(shell, node)
    elif not node.assignments and not node.redirections:
        execute(shell, argv)
    else:
        variables = shell.state.variables
        hidden = {each.name: variables.get(each.name, UNSET) for each in node.assignments}
        for assignment in node.assignments:
            assign(shell, assignment, EXPORTED)
        redirected(shell, node.redirections, partial(execute, shell, argv), argv == ["exec"])
        _restore(shell.state, hidden)
    shell.where = where
    if shell.state.status:
        shell.stop_if_failed()


def execute(shell: Shell, argv: Sequence[str]) -> None:
    definitions = shell.state.functions.get(argv[0])
    if definitions is None:
        start(shell, argv)
    else:
        calls = (partial(_call, f) if f else start for f in definitions)
        shell.branch([partial(call, shell, argv) for call in calls])


def start(shell: Shell, argv: Sequence[str]) -> None:
    """Run a builtin or a program, passing over functions."""
    if (called := as_called(argv[0])) != argv[0]:
        argv = [called, *argv[1:]]
    if builtin := BUILTINS.get(argv[0]):
        builtin(shell, argv)
    elif OPEN in argv[0] and len(made := variants(argv[:1])) > 1:
        # With and without `sudo` is the same command.
        heads = dict.fromkeys(tuple(head[1:] if head[:1] == ["sudo"] else head) for head in made)
        commands = filter(None, ([*head, *argv[1:]] for head in heads))
        shell.branch([partial(execute, shell, words) for words in commands])
    elif not children.run_executable(shell, argv) and not shell.world.intercept(shell, argv):
        name = last_part(argv[0])
        if starter := _STARTERS.get(name):
            starter(shell, argv)
        elif name in ("echo", "printf", "test", "[", "true", "false", "pwd"):
            BUILTINS[name](shell, [name, *argv[1:]])
        else:
            programs.run_program(shell, argv, TOOLS.get(name))


def _run_wordless(shell: Shell, node: Simple) -> None:
    def copy_input() -> None:
        # This is what `$(< file)` means.
        if not node.assignments and [each.operator for each in node.redirections] == ["<"]:
            content = shell.read_input()
            shell.write(content.text, content.origin)

    for assignment in node.assignments:
        assign(shell, assignment)
    if node.redirections:
        redirected(shell, node.redirections, copy_input)
    shell.state.status = shell.substituted


def _with_redirections(shell: Shell, node: Simple, action: Action) -> None:
    if node.redirections:
        redirected(shell, node.redirections, action)
    else:
        action()


def _call(function: Function, shell: Shell, argv: Sequence[str]) -> None:
    state = shell.state
    if function.name in shell.callers and not state.certain and OPEN in "".join(argv):
        # It walks something of the machine, such as a tree of processes, to an unknown depth.
        shell.report("opaque", f"the recursion of `{function.name}` on unknown input")
        shell.write(unknown(f"$({' '.join(argv)})"))
        state.status = None
        return
    arguments, hidden = state.arguments, state.hidden
    kept = shell.via, shell.callers, shell.sources, shell.loops, shell.where
    shell.via, shell.callers, shell.loops = shell.deeper(), (function.name, *shell.callers), 0
    shell.sources = (shell.defined_in.get(function.name, shell.name), *shell.sources)
    state.arguments, state.hidden = tuple(argv[1:]), {}

    def unwind(end: State) -> None:
        _restore(end, end.hidden)
        end.arguments, end.hidden = arguments, hidden.copy()

    try:
        children.run_returnable(shell, partial(shell.run, function.body), unwind)
    finally:
        shell.via, shell.callers, shell.sources, shell.loops, shell.where = kept
    shell.world.returned(shell, function)


def _restore(state: State, hidden: Variables) -> None:
    for name, variable in hidden.items():
        if variable is UNSET:
            state.variables.pop(name, None)
        else:
            state.variables[name] = variable
