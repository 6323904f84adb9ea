"""Inline and helper Python, read with `ast` and never executed."""

from collections.abc import Iterator

from reviewbot.launch.effects import installers
from reviewbot.launch.effects.model import Command, Effect


def python_effects(command: Command) -> Iterator[Effect | Command]:
    if command.argv[1:3] == ("-m", "pip"):
        environment = installers.environment_of(command.argv[0], command)
        yield from installers.pip_with(command, command.argv[3:], environment)
    else:
        yield command.effect("opaque", "Python code")


def python_output(command: Command) -> str | None:
    """What the command prints, or None when that cannot be told."""
    return None
