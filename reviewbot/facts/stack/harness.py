"""Changes that a launch makes to the clients and the launcher, in the mounted project."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.facts.stack.files import RECORD
from reviewbot.launch.container import Container, is_removal
from reviewbot.paths import WORKSPACE, is_under, last_part
from reviewbot.patterns import fits, lies_in
from reviewbot.unknown import OPEN, PART

_WILDCARD = re.compile(r"[*?\[]")
_SCRIPTS = (".py", ".sh")
_COPIERS = ("cp", "mv", "install", "rsync", "ln")


def is_harness(path: str, project: Project) -> bool:
    """Of a repository path, whether or not it exists."""
    layout = project.policy.layout
    patterns = (*layout.harness, *layout.client_files, *layout.launcher_files)
    return project.matches(path, (*patterns, *project.policy.patches.harness_code))


def changes_harness(effect: Effect, container: Container) -> bool:
    if effect.kind not in ("write", "patch", "mount", "touch") or _is_leftover(effect, container):
        return False
    project = container.project
    if effect.target.startswith(OPEN):
        # The unknown folder may be the project's, if the rest names a file of it.
        rest = PART.sub("", effect.target, count=1).lstrip("/")
        return "/" in rest and project.path(rest) in _harness_files(project)
    path = _in_repository(effect.target, effect, container)
    if path is None:
        return False
    if OPEN in path or _WILDCARD.search(path):
        return _may_be_harness(PART.sub("*", path), project)
    if path != project.root and not project.tree.is_folder(path):
        return is_harness(path, project)
    return any(is_harness(one, project) for one in _within(path, effect, container))


def _is_leftover(effect: Effect, container: Container) -> bool:
    is_cache = is_removal(effect) and lies_in(effect.target, container.policy.caches)
    return is_cache or bool(RECORD.fullmatch(effect.target))


def _in_repository(path: str, effect: Effect, container: Container) -> str | None:
    if effect.place == "host" and is_under(path, WORKSPACE):
        return container.project.path(path.removeprefix(WORKSPACE).lstrip("/")).rstrip("/")
    return None if effect.place == "host" else container.repository_path(path)


def _may_be_harness(pattern: str, project: Project) -> bool:
    """Results have unknown names too, so outside the harness only a script's name counts."""
    if is_harness(_WILDCARD.split(pattern)[0], project):
        return True
    tried = [pattern, pattern.replace("/*/", "/")]
    return pattern.endswith(_SCRIPTS) and any(fits(one, tried) for one in _harness_files(project))


def _within(folder: str, effect: Effect, container: Container) -> Iterator[str]:
    """The repository paths that an effect on a whole folder may change."""
    project, prefix = container.project, f"{folder}/".lstrip("/")
    source = _in_repository(effect.source, effect, container)
    if effect.program in _COPIERS and source and project.tree.is_folder(source):
        # Whether the folder itself or its content is copied hangs on a trailing slash.
        for path in project.tree.under(source):
            inner = path.removeprefix(f"{source}/")
            yield from (f"{prefix}{inner}", f"{prefix}{last_part(source)}/{inner}")
    elif effect.program in _COPIERS and "." in last_part(effect.source):
        yield prefix + last_part(effect.source)
    elif folder != project.root or _replaces_project(effect, container):
        yield from (path for path in _harness_files(project) if path.startswith(prefix))


def _replaces_project(effect: Effect, container: Container) -> bool:
    """Launchers mount the project, stage it in /workspace, and hand it to programs for output."""
    if effect.target != container.project.policy.recipes.workspace_mount:
        return effect.kind == "patch"
    if effect.kind == "mount":
        return not (effect.source.startswith((OPEN, "$")) or effect.source == WORKSPACE)
    return effect.kind != "touch"


@lru_cache(maxsize=8)
def _harness_files(project: Project) -> Sequence[str]:
    return [path for path in project.tree.under(project.root) if is_harness(path, project)]
