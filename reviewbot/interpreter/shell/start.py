"""The way in: a shell that knows every construct, and running it within the limits."""

from collections.abc import Callable, Mapping
from typing import Any

from reviewbot.interpreter.shell import (
    commands,
    conditions,
    flow,
    loops,
    processes,
    redirection,
    syntax,
)
from reviewbot.interpreter.shell.context import Action, Shell, World
from reviewbot.interpreter.shell.files import Disk
from reviewbot.interpreter.shell.limits import Unfollowable
from reviewbot.interpreter.shell.state import State
from reviewbot.location import Location

_RUNNERS: Mapping[type, Callable[[Shell, Any], None]] = {
    syntax.AndOr: flow.run_and_or,
    syntax.Arithmetic: conditions.run_arithmetic,
    syntax.Block: flow.run_block,
    syntax.Case: flow.run_case,
    syntax.For: loops.run_for,
    syntax.Function: flow.define,
    syntax.If: flow.run_if,
    syntax.Not: flow.run_not,
    syntax.Pipeline: processes.run_pipeline,
    syntax.Redirected: redirection.run_redirected,
    syntax.Simple: commands.run_simple,
    syntax.Subshell: processes.run_subshell,
    syntax.Test: conditions.run_test,
    syntax.While: loops.run_while,
}


def make_shell(world: World, disk: Disk, state: State, where: Location) -> Shell:
    return Shell(_RUNNERS, commands.start, world, disk, state, where)


def follow(shell: Shell, action: Action) -> Unfollowable | None:
    """Run `action` as a process of its own. The result says why it could not be followed."""
    try:
        processes.in_child(shell, action)
    except Unfollowable as error:
        return Unfollowable(error.reason, error.where or shell.where)
    except RecursionError:
        return Unfollowable("the script passes the limit on nesting", shell.where)
    return None
