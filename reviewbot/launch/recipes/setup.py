"""The script that srt-slurm runs in every worker's container before the engine."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from reviewbot.benchmarks.project import Project
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import Tree
from reviewbot.launch.effects.model import Script
from reviewbot.launch.model import Gap, Launch
from reviewbot.launch.recipes.checkout import described, open_checkout
from reviewbot.launch.recipes.origin import Origin
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import Recipe, text_of
from reviewbot.launch.unknown import spelled

if TYPE_CHECKING:
    from reviewbot.launch.recipes.container_shell import Setup


def run_setups(
    project: Project,
    outside: Outside,
    origin: Origin,
    recipe: Recipe,
    launches: Sequence[Launch],
    requested: Assignment | None,
) -> Iterator["Setup"]:
    """Each role's run. A script `requested` at submission replaces the recipe's."""
    for worker, launch in zip(recipe.workers, launches, strict=True):
        named = (
            Assignment(text_of(block["setup_script"]), block.at("setup_script"))
            for block in (worker.block, recipe.data)
            if block.get("setup_script")
        )
        if script := requested or next(named, None):
            yield _find_and_run(project, outside, origin, script, launch)


def _find_and_run(
    project: Project, outside: Outside, origin: Origin, script: Assignment, launch: Launch
) -> "Setup":
    policy, name = project.policy.recipes, f"the setup script `{spelled(script.value)}`"
    env = tuple(launch.env.items())
    copied = tuple(origin.staging.files.items()) if origin.staging else ()
    setup = _run(project, None, script, env, copied)
    if setup.found and not setup.gaps:
        return setup
    absent = f"{name} is not in `{project.path(policy.setup_folder)}`"
    if origin.pin is None:
        gap = Gap("effects", f"{absent}, and no srt-slurm checkout is pinned", script.where)
        return setup if setup.found else replace(setup, gaps=(gap,))
    checkout, gaps = open_checkout(origin.pin, outside, policy, name, "effects")
    if setup.found:
        # What it could not read may be a helper that ships with srt-slurm.
        return _run(project, checkout, script, env, copied) if checkout and not gaps else setup
    if checkout is None:
        return replace(setup, gaps=gaps)
    setup = _run(project, checkout, script, env, copied)
    if setup.found:
        return replace(setup, gaps=setup.gaps + gaps)
    # Under a launcher script, srt-slurm prints a warning and carries on.
    if origin.staging:
        return replace(setup, gaps=gaps)
    reason = f"{absent} or in {described(origin.pin, policy)}"
    return replace(setup, gaps=(Gap("effects", reason, script.where, broken=True),))


@lru_cache(maxsize=512)
def _run(
    project: Project,
    checkout: Tree | None,
    script: Assignment,
    env: tuple[tuple[str, str], ...],
    copied: tuple[tuple[str, Script], ...],
) -> "Setup":
    # Imported here so that a recipe without a setup script does not load the interpreter.
    from reviewbot.launch.recipes.container_shell import Folder, run_setup_script

    policy = project.policy.recipes
    shipped = [Folder("/configs", checkout, "configs", f"{policy.repository}:")] if checkout else []
    folders = [
        *shipped,
        Folder("/configs", project.tree, project.path(policy.setup_folder)),
        Folder(policy.workspace_mount, project.tree, project.root),
    ]
    candidates = [
        posixpath.normpath(f"{folder}/{script.value}")
        for folder in ("/configs", "/configs/patches")
    ]
    return run_setup_script(
        project, candidates, folders, env=dict(env), via=(script.where,), files=dict(copied)
    )
