"""A script that prepares a server's container, and so all of whose effects count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from reviewbot.benchmarks.project import Project
from reviewbot.launch.effects.model import Effect, Place, Script
from reviewbot.launch.machine import JOB, image_variables, intercept_common, provided
from reviewbot.launch.model import Gap
from reviewbot.launch.shell.children import run_script
from reviewbot.launch.shell.context import Shell
from reviewbot.launch.shell.files import Disk, File, Folder, Overlay
from reviewbot.launch.shell.interpreter import follow, make_shell
from reviewbot.launch.shell.state import State
from reviewbot.launch.shell.syntax import Function
from reviewbot.launch.unknown import spelled
from reviewbot.location import Location
from reviewbot.text import shortened

__all__ = ["Folder", "Setup", "run_setup_script"]


@dataclass(frozen=True)
class Setup:
    found: bool
    effects: tuple[Effect, ...] = ()
    gaps: tuple[Gap, ...] = ()
    reads: frozenset[str] = frozenset()


class _ServerContainer:
    def __init__(self) -> None:
        self.effects: dict[Effect, None] = {}

    def intercept(self, shell: Shell, argv: Sequence[str]) -> bool:
        return intercept_common(shell, argv)

    def place(self) -> Place:
        return "server"

    def record(self, shell: Shell, effect: Effect) -> None:
        self.effects[effect] = None

    def returned(self, shell: Shell, function: Function) -> None:
        pass


def run_setup_script(
    project: Project,
    candidates: Sequence[str],
    folders: Sequence[Folder],
    *,
    env: Mapping[str, str],
    via: tuple[Location, ...],
    files: Mapping[str, Script],
) -> Setup:
    """Run the first of `candidates` that exists. All paths are the container's."""
    world, disk = _ServerContainer(), Disk(folders)
    overlay: Overlay = {path: File(file.text, file.origin) for path, file in files.items()}
    path = next((path for path in candidates if isinstance(disk.find(overlay, path), File)), None)
    if path is None:
        return Setup(False, reads=frozenset(disk.reads))
    variables = image_variables(project.policy.scripts) | provided({**JOB, **env})
    shell = make_shell(world, disk, State(variables, "/", overlay), via[-1])
    shell.via = via
    gaps = []
    if error := follow(shell, partial(run_script, shell, [path])):
        gaps.append(Gap("effects", error.reason, error.where))
    elif shell.failure:
        message, where = shell.failure
        gaps.append(Gap("effects", f"the setup script fails: {shortened(spelled(message))}", where))
    return Setup(True, tuple(world.effects), tuple(gaps), frozenset(disk.reads))
