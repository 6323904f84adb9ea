"""What a recipe's own settings change in the server's container before the engine starts."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.launch.container import Container
from reviewbot.launch.flags.settings import config_paths
from reviewbot.launch.model import Launch
from reviewbot.launch.recipes.schema import Recipe, items, section, text_of
from reviewbot.launch.recipes.srun import mount
from reviewbot.paths import absolute
from reviewbot.patterns import lies_in
from reviewbot.policy.recipes import RecipesPolicy
from reviewbot.unknown import PART, without_marks
from reviewbot.watched import whole


def container_effects(recipe: Recipe, policy: RecipesPolicy) -> Iterator[Effect]:
    mounts = whole(recipe.section("container_mounts"))
    for host, inside in mounts.items():
        yield mount(f"{text_of(host)}:{text_of(inside)}", mounts.at(host))
    for written, where in items(recipe.data, "extra_mount"):
        yield mount(text_of(written), where)
    # Read even where it installs nothing, since it is then understood to be idle.
    install = list(_dynamo_install(recipe, policy))
    if recipe.section("dynamo").get("install", True) and recipe.frontend == "dynamo":
        yield from install


def paths_in(value: object) -> list[str]:
    """The keys and values, at any depth, that may hold a path."""
    found, pending = [], [value]
    for each in pending:
        if isinstance(each, str):
            if "/" in each:
                found.append(each)
        elif isinstance(each, dict):
            pending += chain.from_iterable(each.items())
        elif isinstance(each, list):
            pending += each
    return found


def named_files(project: Project, text: str, source: str) -> Iterator[str]:
    """The repository's files that settings point at, such as kernel tunings or a chat template."""
    policy = project.policy.recipes
    mounts = {"/configs": project.path(policy.setup_folder), policy.workspace_mount: project.root}
    paths = rf"(?<![\w./-])({'|'.join(map(re.escape, mounts))})/([^\s\"':;,\\]+)"
    for folder, name in set(re.findall(paths, text)):
        path = posixpath.normpath(posixpath.join(mounts[folder], name))
        # Neither the client's own script nor a folder that holds the recipes is a setting.
        is_client = project.matches(path, project.policy.layout.client_files)
        if not is_client and path != "." and not source.startswith(f"{path}/"):
            yield path
            yield from project.tree.under(path)


def with_config_files(
    launch: Launch, project: Project, effects: Sequence[Effect]
) -> tuple[Launch, set[str]]:
    """With the text of its `--config` files, and the repository paths that were looked for."""
    container, files, reads = Container(project, effects, (), launch.engine), {}, set()
    for name in config_paths(launch, project.policy.flags):
        inside = absolute(name, launch.cwd)
        if (path := container.repository_path(inside)) is None:
            continue
        reads |= {path, project.tree.real_path(path) or path}
        # What the launch may have changed by then is no longer the repository's text.
        changes = (e.target for e in container.effects if _may_change(e, launch))
        text = project.tree.text(path)
        if text is not None and not lies_in(inside, tuple(PART.sub("*", one) for one in changes)):
            files[name] = without_marks(text)
    return replace(launch, files=files) if files else launch, reads


def _may_change(effect: Effect, server: Launch) -> bool:
    is_handed_on = effect.kind == "touch" and effect.where != server.where
    return is_handed_on or effect.kind in ("write", "patch", "mount")


def _dynamo_install(recipe: Recipe, policy: RecipesPolicy) -> Iterator[Effect]:
    dynamo = recipe.section("dynamo")
    source = section(dynamo, "source")
    repository = source.get("git") or policy.dynamo_repository
    requirement, where = f"ai-dynamo=={policy.dynamo_default_version}", dynamo.where
    # Least decisive first: a commit or a wheel makes srt-slurm ignore `version`.
    for block, key, template in (
        (dynamo, "version", "ai-dynamo=={value}"),
        (source, "pypi", "ai-dynamo=={value}"),
        (dynamo, "wheel", "ai-dynamo=={value}"),
        (source, "wheel", "ai-dynamo=={value}"),
        (dynamo, "top_of_tree", "ai-dynamo @ git+{repository}@HEAD"),
        (source, "git", "ai-dynamo @ git+{repository}@HEAD"),
        (dynamo, "hash", "ai-dynamo @ git+{repository}@{value}"),
        (source, "rev", "ai-dynamo @ git+{repository}@{value}"),
        (source, "sha", "ai-dynamo @ git+{repository}@{value}"),
    ):
        if block.get(key):
            requirement = template.format(repository=repository, value=block[key])
            where = block.at(key)
    yield Effect("install", "server", requirement, "", where)
    for block, key in ((dynamo, "cargo_patches"), (source, "patches")):
        if block.get(key):
            yield Effect("patch", "server", "ai-dynamo", text_of(block[key]), block.at(key))
