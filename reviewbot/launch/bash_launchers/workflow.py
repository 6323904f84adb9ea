"""The job that the workflow starts for a point: its machine and its launcher."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.interpreter import Disk, Folder, Script, Shell, State, World, make_shell, run_text
from reviewbot.launch.machine import provided
from reviewbot.paths import WORKSPACE
from reviewbot.unknown import without_marks
from reviewbot.yamlfile import YamlList, YamlMap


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
