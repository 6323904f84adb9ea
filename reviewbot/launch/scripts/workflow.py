"""The job that the workflow starts for a point: its machine, its variables and its launcher."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.launch.effects.model import Script
from reviewbot.launch.effects.paths import WORKSPACE
from reviewbot.launch.shell.children import run_text
from reviewbot.launch.shell.context import Shell, World
from reviewbot.launch.shell.files import Disk, Folder
from reviewbot.launch.shell.interpreter import make_shell
from reviewbot.launch.shell.state import EXPORTED, State, Variable, Variables
from reviewbot.launch.unknown import unknown, without_marks
from reviewbot.yamlfile import YamlList, YamlMap

_HOST = {"GITHUB_WORKSPACE": WORKSPACE, "HOME": "/runner/home", "PATH": unknown("$PATH")}


class Launcher(NamedTuple):
    name: str
    path: str


@lru_cache(maxsize=256)
def launchers_of(project: Project, label: str) -> tuple[Launcher, ...]:
    """Those of the label's machines, the most common first. A launcher may be missing."""
    document = project.tree.yaml(project.runners_path)
    data = document.data if document and isinstance(document.data, Mapping) else {}
    labels = data.get("labels", data)
    machines = labels.get(label) if isinstance(labels, Mapping) else None
    if isinstance(machines, list) and machines:
        counted = Counter(str(machine).partition("_")[0] for machine in machines)
        names = [name for name, _ in counted.most_common()]
    else:
        wanted = label.rpartition(":")[2]
        names = [name for name in launcher_names(project) if f"{name}-".startswith(f"{wanted}-")]
        names = [wanted] if wanted in names or not names else names
    folder = project.path(project.policy.layout.launchers)
    return tuple(Launcher(name, f"{folder}/launch_{name}.sh") for name in names)


def distinct_launchers(project: Project, launchers: Iterable[Launcher]) -> list[Launcher]:
    """Of those that are links to one file, the first."""
    by_file: dict[str | None, Launcher] = {}
    for launcher in launchers:
        by_file.setdefault(project.tree.real_path(launcher.path), launcher)
    return list(by_file.values())


@lru_cache(maxsize=16)
def launcher_names(project: Project) -> list[str]:
    paths = project.tree.under(project.path(project.policy.layout.launchers))
    files = (posixpath.basename(path) for path in paths if path.endswith(".sh"))
    return [name[len("launch_") : -len(".sh")] for name in files if name.startswith("launch_")]


def job_variables(project: Project, point: Point, eval_only: bool) -> dict[str, str]:
    policy = project.policy.scripts
    workflow = policy.workflow
    values = {name: unknown(f"${name}") for name in policy.host_variables} | _HOST
    values |= workflow.constants | (workflow.agentic if point.agentic else {})
    values |= {workflow.renamed.get(name, name): text for name, text in _fields(point.fields, "")}
    values["EVAL_ONLY"] = values["RUN_EVAL"] = _text(eval_only)
    if point.multinode:
        values["IS_MULTINODE"] = "true"
        values["CONC_LIST"] = " ".join(map(str, point.concurrencies))
        values["CONC"] = str(point.concurrencies[0]) if point.agentic else ""
    elif isinstance(tp := point.fields.get("tp"), int):
        values["GPU_COUNT"] = str(tp * point.fields.get("pp", 1) * point.fields.get("pcp-size", 1))
    return values


def provided(values: Mapping[str, str]) -> Variables:
    """Exported variables that no file of the repository sets."""
    return {name: _provided(value) for name, value in values.items()}


def job_shell(project: Project, point: Point, world: World, values: Mapping[str, str]) -> Shell:
    disk = Disk([Folder(WORKSPACE, project.tree, project.root)])
    return make_shell(world, disk, State(provided(values), WORKSPACE), point.where)


def run_launcher(shell: Shell, project: Project, point: Point, launcher: Launcher) -> None:
    """As the workflow's step does, which exports a row's additional settings as shell text."""
    blocks = (point.row.get(name) for name in WORKER_BLOCKS)
    for block in (block for block in blocks if isinstance(block, YamlMap)):
        if isinstance(settings := block.get("additional-settings"), YamlList):
            for setting, where in zip(settings, settings.places, strict=True):
                run_text(shell, Script(without_marks(f"export {setting}"), where), "")
    shell.start(shell, ["bash", "./" + posixpath.relpath(launcher.path, project.root or ".")])


@lru_cache(maxsize=4096)
def _provided(value: str) -> Variable:
    return Variable(value, EXPORTED)


def _fields(fields: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        name = prefix + str(key).upper().replace("-", "_")
        if key in WORKER_BLOCKS and isinstance(value, Mapping):
            yield from _fields(value, f"{name}_")
        elif isinstance(value, Mapping):
            yield name, _text(value.get("name", ""))
            yield f"{name}_METADATA", _text(json.dumps(value, indent=2, default=str, skipkeys=True))
        elif not isinstance(value, list):
            yield name, _text(value)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else without_marks(str(value))
