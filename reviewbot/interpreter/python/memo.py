"""Following a program once for all the points that run it on the same inputs."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from reviewbot.effect import Effect
from reviewbot.interpreter.effects.model import Command, Script

_RUNS_KEPT = 4


class ProgramOutcome(NamedTuple):
    # What it does, and the commands that it starts.
    results: tuple[Effect | Command, ...]
    # None when that cannot be told.
    output: str | None
    # Apart from `PYTHONPATH`, which every run consults.
    reads_environment: bool


class _RememberedRun(NamedTuple):
    outcome: ProgramOutcome | None
    environment: Mapping[str, str] | None
    files: Mapping[str, Script | None]


def outcome_of(
    command: Command, follow: Callable[[Command], ProgramOutcome | None]
) -> ProgramOutcome | None:
    """What `follow` gives for the command, or gave for one that it could not tell from this."""
    setting = command.cwd, command.place, command.where, command.certain
    runs = _runs(command.argv, command.stdin, command.env.get("PYTHONPATH"), setting)
    run = next((each for each in runs if _fits(each, command)), None)
    if run is None:
        run = _followed(command, follow)
        # Reading a device uses it up, so its content cannot be compared beforehand.
        if not any(path.startswith("/dev/") for path in run.files):
            runs.appendleft(run)
    if run.outcome is None:
        return None
    return run.outcome._replace(results=tuple(_moved(r, command) for r in run.outcome.results))


@lru_cache(maxsize=256)
def _runs(*_: object) -> deque[_RememberedRun]:
    return deque(maxlen=_RUNS_KEPT)


def _fits(run: _RememberedRun, command: Command) -> bool:
    if run.environment is not None and [*run.environment.items()] != [*command.env.items()]:
        return False
    # In the order of the earlier run, so that no file is read which a new run would not read.
    return all(command.read(path) == script for path, script in run.files.items())


def _followed(
    command: Command, follow: Callable[[Command], ProgramOutcome | None]
) -> _RememberedRun:
    files: dict[str, Script | None] = {}

    def read(path: str) -> Script | None:
        files[path] = command.read(path)
        return files[path]

    outcome = follow(replace(command, via=(), read=read))
    return _RememberedRun(
        outcome, dict(command.env) if outcome and outcome.reads_environment else None, files
    )


def _moved(result: Effect | Command, command: Command) -> Effect | Command:
    """The result as if `command` had led to it."""
    via = (*command.via, *result.via)
    if isinstance(result, Command):
        return replace(result, via=via, read=command.read)
    return replace(result, via=via)
