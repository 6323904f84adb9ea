"""A recipe's text, and the srt-slurm checkout that runs it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.interpreter import Script
from reviewbot.launch.model import Gap, Pin
from reviewbot.launch.recipes.checkout import GITMODULES, submodule_pin
from reviewbot.launch.recipes.reference import Assignment, Reference


@dataclass(frozen=True)
class Staging:
    """How a job was prepared by something other than upstream's Python launcher."""

    # It replaces the recipe's.
    setup_script: Assignment | None
    # Files that were put into the container, by their path there.
    files: Mapping[str, Script]
    effects: tuple[Effect, ...]


@dataclass(frozen=True)
class Origin:
    """Where the recipe cannot be had, `gaps` says why."""

    path: str
    selector: str | None
    # The project's own file is read through its tree, which parses a blob once. Any other is text.
    is_own: bool = False
    text: str | None = None
    pin: Pin | None = None
    staging: Staging | None = None
    gaps: tuple[Gap, ...] = ()
    reads: frozenset[str] = frozenset()


def unread_origin(project: Project, reference: Reference) -> Origin:
    pin = submodule_pin(project)
    reads = {reference.path, project.path(project.policy.recipes.submodule)}
    reads.update([GITMODULES] if pin else [])
    return Origin(reference.path, reference.selector, pin=pin, reads=frozenset(reads))


def in_project(project: Project, origin: Origin, reference: Reference) -> Origin:
    if project.tree.is_file(origin.path):
        reads = origin.reads | {project.tree.real_path(origin.path) or origin.path}
        return replace(origin, is_own=True, reads=reads)
    if origin.gaps:
        return origin
    reason = f"the recipe `{origin.path}` does not exist"
    if reference.is_setting and not origin.pin:
        reason += ", and no launcher says which srt-slurm checkout would hold it"
    return replace(origin, gaps=(Gap("server", reason, reference.where, broken=True),))
