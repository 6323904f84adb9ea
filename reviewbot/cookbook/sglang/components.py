"""Running a page's command generator, in a child process that holds no secrets."""

import hashlib
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json

from reviewbot.errors import Unreadable
from reviewbot.evidence.cache import recall, remember
from reviewbot.evidence.shapes import WrongShape, parsed
from reviewbot.evidence.sources import Source

# Of processor time; the wait is longer, for a machine that is very busy.
MAX_SECONDS = 60
MAX_WAIT_SECONDS = 300
MAX_MEMORY_BYTES = 512 * 1024 * 1024

_HERE = Path(__file__).parent
# A file, and a name that it exports.
Export = tuple[str, str]


@dataclass(frozen=True)
class Component:
    code: Export
    config: Export | None

    @property
    def paths(self) -> list[str]:
        return [export[0] for export in (self.code, self.config) if export]


@dataclass(frozen=True)
class Shown:
    command: str
    hardware: str
    selection: str


@dataclass(frozen=True)
class Offer:
    """Flags, a variable, a knob or a router's command in the Playground, and where it is shown."""

    text: str
    hardware: str
    checkpoint: str


@dataclass(frozen=True)
class Output:
    shown: tuple[Shown, ...] = ()
    offers: tuple[Offer, ...] = ()
    # Those of the config and of its cells that hold flags or variables.
    keys: tuple[str, ...] = ()


def output_of(source: Source, component: Component) -> Output:
    """Cached by content. The caller records in the ledger the part that it uses."""
    tree = source.unrecorded()
    digest = hashlib.sha256(repr([component, *map(tree.blob_id, component.paths)]).encode())
    for own in ("explore.js", "playground.js", "jsx.py", "child.py"):
        digest.update((_HERE / own).read_bytes())
    try:
        return parsed(recall("commands", digest.hexdigest()) or b"", Output)
    except WrongShape:
        pass
    tree.prefetch(component.paths)
    modules = {path: tree.text(path) for path in component.paths}
    if absent := [path for path, text in modules.items() if text is None]:
        raise Unreadable(f"the page imports `{absent[0]}`, which does not exist")
    generates = any(word in (modules[component.code[0]] or "") for word in ("sglang", "SGLang"))
    output = _evaluate(component, modules) if generates else Output()
    remember("commands", digest.hexdigest(), to_json(output))
    return output


def unread_keys(source: Source, component: Component) -> list[str]:
    """The config's keys with settings that neither its renderer nor its own code refers to."""
    code, config = (source.unrecorded().text(path) or "" for path in component.paths)
    read = {*re.findall(r"\w+", code), *re.findall(r"\.(\w+)", config)}
    return [key for key in output_of(source, component).keys if key not in read]


def _evaluate(component: Component, modules: dict[str, str | None]) -> Output:
    job = {
        "modules": modules,
        "component": component.code,
        "config": component.config,
        "seconds": MAX_SECONDS,
        "memory": MAX_MEMORY_BYTES,
    }
    failed = f"`{component.paths[-1]}` could not be evaluated"
    try:
        done = subprocess.run(
            # -P keeps the current folder, which may be a pull request's, off the import path.
            [sys.executable, "-P", "-m", "reviewbot.cookbook.sglang.child"],
            input=json.dumps(job).encode(),
            capture_output=True,
            env=_environment(),
            timeout=MAX_WAIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"{failed} within the limit of {MAX_WAIT_SECONDS} seconds") from None
    cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if "interrupted" in cause:
        raise Unreadable(f"{failed} within the limit of {MAX_SECONDS} seconds")
    if "out of memory" in cause or cause == "null":
        raise Unreadable(f"{failed} within the limit of {MAX_MEMORY_BYTES >> 20} MiB")
    try:
        return parsed(done.stdout, Output)
    except WrongShape as error:
        raise Unreadable(f"{failed}: {cause or error}") from None


def _environment() -> dict[str, str]:
    """Only what Python needs to start and to find this package."""
    needed = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "HOME", "SYSTEMROOT")
    return {name: os.environ[name] for name in needed if name in os.environ}
