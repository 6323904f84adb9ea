"""The time and the peak memory of one whole process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import click

from reviewbot.policy.load import shipped_policy

REVIEWBOT = str(Path(sys.executable).with_name("reviewbot"))
# All that need no other repository.
OFFLINE = ("--offline", "--only", ",".join(shipped_policy().checks.keys() - {"recipe-match"}))


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float


def measured(*args: object, repeats: int = 1, env: Mapping[str, str] | None = None) -> Cost:
    """The median times and the highest peak, each run with an empty cache."""
    costs = [_once(list(map(str, args)), env or {}) for _ in range(repeats)]
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.processor_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )


def _once(args: list[str], env: Mapping[str, str]) -> Cost:
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as errors:
        # An installed reviewbot has its bytecode, so an editable one must be allowed to write it.
        whole = {**os.environ, **env, "REVIEWBOT_CACHE": cache, "PYTHONDONTWRITEBYTECODE": ""}
        started = time.perf_counter()
        process = subprocess.Popen(
            [REVIEWBOT, *args], stdout=subprocess.DEVNULL, stderr=errors, env=whole
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, 0
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            errors.seek(0)
            raise click.ClickException(f"no verdict from {args[0]}: {errors.read().decode()}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes)
