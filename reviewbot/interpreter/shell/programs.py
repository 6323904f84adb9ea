"""Outside programs: their effects, the files that those leave unknown, and their output."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from reviewbot.effect import Effect
from reviewbot.interpreter.effects.commands import effects_of
from reviewbot.interpreter.effects.model import Command, Script
from reviewbot.interpreter.python import python_output
from reviewbot.interpreter.shell.context import Input, Shell
from reviewbot.interpreter.shell.files import File, Mark
from reviewbot.interpreter.shell.patterns import Unsupported
from reviewbot.interpreter.shell.state import Environment
from reviewbot.interpreter.shell.values import is_wholly_unknown, variants
from reviewbot.paths import last_part
from reviewbot.unknown import OPEN, unknown

# What reading one Python program counts for.
_PYTHON_STEPS = 100


class Tool(NamedTuple):
    """A model of a program. It raises `Unsupported` before it changes anything, or not at all."""

    run: Callable[[Shell, Sequence[str]], None]
    changes_files: bool = False


def run_program(shell: Shell, argv: Sequence[str], tool: Tool | None = None) -> None:
    source = shell.descriptors.get(0)
    source = source if isinstance(source, Input) else None
    position = source.position if source else 0
    effects = _effects(shell, argv) if tool and tool.changes_files else None
    try:
        if not tool:
            raise Unsupported
        shell.state.status = 0
        tool.run(shell, argv)
        for effect in effects or ():
            shell.world.record(shell, effect)
    except Unsupported:
        if source:
            source.position = position
        output = _output(shell, argv) if shell.is_heard() else ""
        for effect in _effects(shell, argv) if effects is None else effects:
            shell.world.record(shell, effect)
            _forget(shell, effect)
        if output:
            shell.write(output)
        shell.state.status = None


def _effects(shell: Shell, argv: Sequence[str]) -> list[Effect]:
    if not shell.world.place():
        return []
    shell.spend(_PYTHON_STEPS if _is_python(argv) else 1)
    lists = variants(argv) if OPEN in "".join(argv) else [argv]
    effects = [effect for words in lists if words for effect in effects_of(_command(shell, words))]
    if shell.view.links:
        followed = shell.view.followed
        return [e if e.program == "ln" else replace(e, target=followed(e.target)) for e in effects]
    return effects


def _command(shell: Shell, argv: Sequence[str]) -> Command:
    def read(path: str) -> Script | None:
        found = shell.find(path)
        is_read = isinstance(found, File) and not is_wholly_unknown(found.text)
        return (
            Script(str(found.text), found.origin) if isinstance(found, File) and is_read else None
        )

    state, stdin = shell.state, _peek(shell)
    return Command(
        argv=tuple(map(str, argv)),
        cwd=str(state.cwd),
        env=Environment(state.variables, shell.ambient),
        stdin=None if stdin and is_wholly_unknown(stdin.text) else stdin,
        place=shell.world.place() or "client",
        where=shell.where,
        via=shell.chain(),
        certain=state.certain,
        read=read,
    )


def _peek(shell: Shell) -> Script | None:
    source = shell.descriptors.get(0)
    if not isinstance(source, Input):
        return None
    return Script(source.text[source.position :], source.origin)


def _is_python(argv: Sequence[str]) -> bool:
    return last_part(argv[0]).startswith("python")


def _output(shell: Shell, argv: Sequence[str]) -> str:
    if _is_python(argv) and shell.world.place():
        printed = python_output(_command(shell, argv))
        if printed is not None:
            return printed
    stdin = _peek(shell)
    piped = f"{stdin.text.strip()} | " if stdin and stdin.text else ""
    return unknown(f"$({piped}{' '.join(argv)})")


def _forget(shell: Shell, effect: Effect) -> None:
    if effect.kind in ("write", "patch"):
        path = shell.view.on_disk(effect.target)
        # Unpacking into a folder adds to it; what is known to be there is taken to stay.
        if shell.disk.find(shell.state.files, path) is not Mark.FOLDER:
            made_by = effect.detail.partition("\n")[0]
            shell.state.files[path] = File(unknown(f"the file from {made_by}"), certain=False)
