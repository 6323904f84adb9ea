"""The code that srt-slurm runs in a container before its command."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from reviewbot.benchmarks.project import Project
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import Tree
from reviewbot.interpreter import EVERY_NAME, Script
from reviewbot.launch.model import Gap
from reviewbot.launch.recipes.checkout import described, open_checkout
from reviewbot.launch.recipes.container_shell import Folder, Setup, run_in_container
from reviewbot.launch.recipes.origin import Origin
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.unknown import spelled

SETUP_MOUNT = "/configs"
# Each way through a script that reads other variables has to be tried for each point.
_MOST_PATHS = 16

# What a launcher script put into the container, and None without one.
_Copied = tuple[tuple[str, Script], ...] | None
_Seen = tuple[tuple[str, str], ...]


def run_code(project: Project, code: Assignment | None, env: Mapping[str, str]) -> Setup:
    """A preamble or a command, as it is written in a recipe or a cluster."""
    return _run(project, None, code, (), env, None) if code else Setup()


def run_setup(
    project: Project, outside: Outside, origin: Origin, script: Assignment, env: Mapping[str, str]
) -> Setup:
    policy, name = project.policy.recipes, f"the setup script `{spelled(script.value)}`"
    copied = tuple(origin.staging.files.items()) if origin.staging else None
    folders = (SETUP_MOUNT, f"{SETUP_MOUNT}/patches")
    candidates = tuple(posixpath.normpath(f"{folder}/{script.value}") for folder in folders)

    def run(checkout: Tree | None) -> Setup:
        return _run(project, checkout, script, candidates, env, copied)

    setup = run(None)
    if setup.found and not setup.gaps:
        return setup
    absent = f"{name} is not in `{project.path(policy.setup_folder)}`"
    if origin.pin is None:
        gap = Gap("effects", f"{absent}, and no srt-slurm checkout is pinned", script.where)
        return setup if setup.found else replace(setup, gaps=(gap,))
    checkout, gaps = open_checkout(origin.pin, outside, policy, name, "effects")
    if setup.found:
        # What it could not read may be a helper that ships with srt-slurm.
        return run(checkout) if checkout and not gaps else setup
    if checkout is None:
        return replace(setup, gaps=gaps)
    setup = run(checkout)
    if setup.found:
        return replace(setup, gaps=setup.gaps + gaps)
    # Under a launcher script, srt-slurm prints a warning and carries on.
    if origin.staging:
        return replace(setup, gaps=gaps)
    reason = f"{absent} or in {described(origin.pin, policy)}"
    return replace(setup, gaps=(Gap("effects", reason, script.where, broken=True),))


def _run(
    project: Project,
    checkout: Tree | None,
    code: Assignment,
    candidates: tuple[str, ...],
    env: Mapping[str, str],
    copied: _Copied,
) -> Setup:
    """Code is interpreted once for each set of values that it reads."""
    earlier = _runs(project, checkout, code, candidates, copied)

    def seen(asked: frozenset[str]) -> _Seen:
        return tuple(item for item in env.items() if item[0] in asked or EVERY_NAME in asked)

    for asked, by_values in earlier.items():
        if setup := by_values.get(seen(asked)):
            return setup
    setup = _interpreted(project, checkout, code, candidates, env, copied)
    if len(earlier) < _MOST_PATHS or setup.asked in earlier:
        earlier.setdefault(setup.asked, {})[seen(setup.asked)] = setup
    return setup


@lru_cache(maxsize=512)
def _runs(*_: object) -> dict[frozenset[str], dict[_Seen, Setup]]:
    return {}


def _interpreted(
    project: Project,
    checkout: Tree | None,
    code: Assignment,
    candidates: tuple[str, ...],
    env: Mapping[str, str],
    copied: _Copied,
) -> Setup:
    policy = project.policy.recipes
    shipped = Folder(SETUP_MOUNT, checkout or project.tree, "configs", f"{policy.repository}:")
    folders = [
        *([shipped] if checkout else []),
        Folder(SETUP_MOUNT, project.tree, project.path(policy.setup_folder)),
        Folder(policy.workspace_mount, project.tree, project.root),
    ]
    cwd = policy.workspace_mount if copied is None else "/"
    return run_in_container(
        project, code, candidates, folders, env=env, cwd=cwd, files=dict(copied or ())
    )
