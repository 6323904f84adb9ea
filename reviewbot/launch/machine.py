"""What surrounds a script, on a host or in a container, and what its commands start."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from reviewbot.interpreter import EXPORTED, Shell, Variable, Variables, Written, place_of
from reviewbot.location import Location
from reviewbot.paths import last_part
from reviewbot.policy.scripts import ScriptsPolicy
from reviewbot.unknown import OPEN, unknown

JOB = {name: unknown(f"${name}") for name in ("SLURM_JOB_ID", "SLURM_JOBID", "SLURMD_NODENAME")}
_PLACERS = ("numactl", "taskset", "nice", "chrt")
_PLACEMENT = re.compile(r"-.*|[\d,-]+|0x\w+|all")


def provided(values: Mapping[str, str]) -> Variables:
    """Exported variables that no file of the repository sets."""
    return {name: _provided(value) for name, value in values.items()}


def image_variables(policy: ScriptsPolicy) -> Variables:
    names = ("PATH", *policy.image_variables)
    return provided({name: unknown(f"${name}") for name in names} | {"HOME": "/root"})


def intercept_common(shell: Shell, argv: Sequence[str]) -> bool:
    """The part of `World.intercept` that is the same on every machine."""
    program = last_part(argv[0])
    if program == "deactivate":
        _deactivate(shell)
    elif program in _PLACERS:
        # The wrapper is no word of the server's, but it does change how the server runs.
        shell.report("run", program, " ".join(takewhile(_PLACEMENT.fullmatch, argv[1:])))
    return program == "deactivate"


def _deactivate(shell: Shell) -> None:
    """What the function of that name in a virtual environment's `activate` does."""
    variables = shell.state.variables
    if (environment := variables.pop("VIRTUAL_ENV", None)) and (path := variables.get("PATH")):
        rest = str(path.value).replace(f"{environment.value}/bin:", "", 1)
        variables["PATH"] = path._replace(value=rest)
    shell.state.status = 0


@lru_cache(maxsize=4096)
def _provided(value: str) -> Variable:
    return Variable(value, EXPORTED)


def command_names(argv: Sequence[str]) -> tuple[str, str]:
    """What the command runs, without and with its first argument."""
    name, rest = last_part(argv[0]), list(argv[1:6])
    if name == "uv" and rest[:1] == ["run"]:
        return command_names([word for word in argv[2:] if not word.startswith("--")] or ["uv"])
    if name.startswith("python") or OPEN in name:
        while rest and rest[0].startswith("-") and rest[0][:2] not in ("-m", "-c"):
            rest = rest[2:] if rest[0] in ("-W", "-X") else rest[1:]
        if rest and rest[0].startswith("-m"):
            name, *rest = [rest[0][2:], *rest[1:]] if rest[0][2:] else rest[1:] or [""]
        elif rest:
            name, rest = last_part(rest[0]), rest[1:]
    return name, f"{name} {rest[0] if rest else ''}"


def engine_started(argv: Sequence[str], policy: ScriptsPolicy) -> str | None:
    """The engine whose server the command starts, if any."""
    program, with_argument = command_names(argv)
    return policy.servers.get(with_argument) or policy.servers.get(program)


def word_places(shell: Shell, argv: Sequence[str]) -> tuple[Location, ...]:
    """A value that no file wrote, such as the workflow's, stands with the word before it."""
    places, place = [], shell.where
    for word in argv:
        found = place_of(word, word) if isinstance(word, Written) and word else None
        if not found and word.startswith("-"):
            found = next(
                filter(
                    None, (place_of(word, code) for code in shell.evaluated[:2] if word in code)
                ),
                None,
            )
        places.append(place := found or place)
    return tuple(places)
