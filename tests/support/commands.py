"""One command's effects, without the shell interpreter."""

import shlex

from reviewbot.interpreter.effects.commands import effects_of
from reviewbot.interpreter.effects.model import Command, Script
from reviewbot.location import Location
from reviewbot.unknown import spelled


def command_of(line, stdin=None, files=None, env=None):
    """`line` is split as a shell would, unless it is a list. It runs in /job."""

    def read(path):
        text = (files or {}).get(path)
        return None if text is None else Script(text, Location(path.lstrip("/"), 1))

    return Command(
        argv=tuple(shlex.split(line) if isinstance(line, str) else line),
        cwd="/job",
        env=env or {},
        stdin=None if stdin is None else Script(stdin, Location("run.sh", 11)),
        place="server",
        where=Location("run.sh", 10),
        via=(),
        certain=True,
        read=read,
    )


def effects(line, **surroundings):
    return list(effects_of(command_of(line, **surroundings)))


def summary(line, **surroundings):
    """Each distinct effect as `kind target`."""
    found = effects(line, **surroundings)
    return list(dict.fromkeys(f"{each.kind} {spelled(each.target)}" for each in found))
