"""What surrounds a script, on a host or in a container."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from reviewbot.interpreter import EXPORTED, Shell, Variable, Variables
from reviewbot.paths import last_part
from reviewbot.policy.scripts import ScriptsPolicy
from reviewbot.unknown import unknown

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
