"""What a recipe's own settings change in the server's container before the engine starts."""

import posixpath
import re
from collections.abc import Iterator

from reviewbot.benchmarks.project import Project
from reviewbot.launch.effects.model import Effect
from reviewbot.launch.model import Gap
from reviewbot.launch.recipes.schema import Recipe, items, section, text_of
from reviewbot.location import Location
from reviewbot.patterns import fits
from reviewbot.policy.recipes import RecipesPolicy


def container_effects(recipe: Recipe, policy: RecipesPolicy) -> Iterator[Effect]:
    yield from _mounts(recipe)
    options = recipe.section("srun_options")
    if prolog := options.get("task-prolog"):
        where = options.at("task-prolog")
        yield Effect("opaque", "server", f"srun --task-prolog {prolog}", "", where)
    if recipe.frontend == "dynamo" and recipe.section("dynamo").get("install", True):
        yield from _dynamo_install(recipe, policy)


def unread_code(recipe: Recipe, policy: RecipesPolicy) -> Iterator[Gap]:
    """Keys that reviewbot does not know, but whose names say that they run something."""
    roles = (block for worker in recipe.workers for block in (worker.block, worker.options))
    for block in (recipe.data, *roles):
        for key, value in block.items():
            if value and key != "setup_script" and fits(str(key), policy.code_keys):
                reason = f"`{key}` may run code in the server's container, and is not understood"
                yield Gap("effects", reason, block.at(key))


def named_files(project: Project, recipe: Recipe) -> Iterator[str]:
    """The repository's files that settings point at, such as kernel tunings or a chat template."""
    policy = project.policy.recipes
    mounts = {"/configs": project.path(policy.setup_folder), policy.workspace_mount: project.root}
    paths = rf"(?<![\w./-])({'|'.join(map(re.escape, mounts))})/([^\s\"':;,\\]+)"
    for mount, name in set(re.findall(paths, text_of(recipe.data))):
        path = posixpath.normpath(posixpath.join(mounts[mount], name))
        # Neither the client's own script nor a folder that holds the recipes is a setting.
        is_client = project.matches(path, project.policy.layout.client_files)
        if not is_client and path != "." and not recipe.where.path.startswith(f"{path}/"):
            yield path
            yield from project.tree.under(path)


def _mounts(recipe: Recipe) -> Iterator[Effect]:
    mounts = recipe.section("container_mounts")
    for host, inside in mounts.items():
        yield _mount(f"{text_of(host)}:{text_of(inside)}", mounts.at(host))
    for mount, where in items(recipe.data, "extra_mount"):
        yield _mount(text_of(mount), where)
    for options in (recipe.section("sbatch_directives"), recipe.section("srun_options")):
        for mount in filter(None, str(options.get("container-mounts") or "").split(",")):
            yield _mount(mount, options.at("container-mounts"))


def _mount(written: str, where: Location) -> Effect:
    """From `host[:container[:flags]]`."""
    host, _, rest = written.partition(":")
    return Effect("mount", "server", rest.partition(":")[0] or host, host, where, source=host)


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
