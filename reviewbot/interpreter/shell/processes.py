"""Subshells, pipes and command substitution."""

from functools import partial

from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.shell.context import Action, Input, Left, Shell
from reviewbot.interpreter.shell.files import File
from reviewbot.interpreter.shell.parser import parse
from reviewbot.interpreter.shell.state import State, Status, Variable
from reviewbot.interpreter.shell.syntax import Node, Pipeline, Subshell
from reviewbot.unknown import OPEN, choices, either, unknown


def in_child(shell: Shell, action: Action, state: State | None = None) -> None:
    """Run `action` in another process, which starts from `state` or from a copy of this one's."""
    outer, since = shell.state, len(shell.parked)
    kept = shell.descriptors, shell.loops, shell.where
    shell.state = state or outer.copy()
    shell.state.traps, shell.loops = {}, 0
    ends = _ends(shell, action, since)
    if trap := ends[0].traps.get("EXIT"):
        shell.state, status = ends[0], ends[0].status
        shell.state.traps = {}
        ends[0] = _ends(shell, lambda: shell.run(parse(trap, None)), since)[0]
        ends[0].status = status
    shell.descriptors, shell.loops, shell.where = kept
    shell.adopt(outer, ends)


def _ends(shell: Shell, action: Action, since: int) -> list[State]:
    """Every state in which the process may end, the one that got furthest first."""
    try:
        action()
        ends = [shell.state]
    except Left:
        ends = []
    if len(shell.parked) > since:
        left = shell.parked[since:][::-1]
        del shell.parked[since:]
        if not ends and shell.message and all(each.state.status for each in left):
            shell.failure = shell.failure or (shell.message, left[0].where)
        ends += [each.state for each in left]
    return ends or [shell.state]


def captured(shell: Shell, action: Action) -> Script:
    """What `action` prints."""
    shell.pipes += 1
    pipe, descriptors = f"pipe:{shell.pipes}", shell.descriptors
    shell.descriptors = {**descriptors, 1: pipe}
    shell.state.files[pipe] = File("")
    try:
        action()
    finally:
        shell.descriptors = descriptors
    output = shell.state.files.pop(pipe, None)
    return Script(output.text, output.origin) if isinstance(output, File) else Script("", None)


def substitute(shell: Shell, body: Node) -> str:
    """`$(body)`."""

    def run() -> None:
        shell.state.options -= {"errexit"}
        shell.run(body)

    failure = shell.failure
    text = captured(shell, partial(in_child, shell, run)).text
    shell.substituted, shell.failure = shell.state.status, failure
    text = text.rstrip("\n")
    if OPEN in text and "\n" in text:
        return either(choice.rstrip("\n") for choice in choices(text))
    return text


def substitute_process(shell: Shell, sign: str, body: Node) -> str:
    """The path that `<(body)` or `>(body)` stands for."""
    run = partial(in_child, shell, partial(shell.run, body))
    if sign == ">":
        fed(shell, Script(unknown("the input of a process substitution"), None), run)
        return "/dev/null"
    output = captured(shell, run)
    path = f"/dev/fd/{63 + shell.pipes}"
    shell.state.files[shell.on_disk(path)] = File(output.text, output.origin)
    return path


def fed(shell: Shell, text: Script, action: Action) -> None:
    """Run `action` with `text` as its standard input."""
    descriptors = shell.descriptors
    shell.descriptors = {**descriptors, 0: Input(text.text, text.origin)}
    try:
        action()
    finally:
        shell.descriptors = descriptors


def run_subshell(shell: Shell, node: Subshell) -> None:
    background = shell.background
    shell.background |= node.background
    in_child(shell, partial(shell.run, node.body))
    shell.background = background
    if node.background:
        shell.state.status = 0
    shell.stop_if_failed()


def run_pipeline(shell: Shell, node: Pipeline) -> None:
    statuses: list[Status] = []
    output = None
    for stage in node.stages:
        run: Action = partial(in_child, shell, partial(shell.run, stage))
        run = partial(fed, shell, output, run) if output else run
        if stage is node.stages[-1]:
            run()
        else:
            output = captured(shell, run)
        statuses.append(shell.state.status)
    if "pipefail" in shell.state.options:
        failed = [status for status in statuses if status]
        shell.state.status = failed[-1] if failed else None if None in statuses else 0
    shell.state.variables["PIPESTATUS"] = Variable(dict(enumerate(map(status_text, statuses))))
    shell.stop_if_failed()


def status_text(status: Status) -> str:
    return unknown("$?") if status is None else str(status)
