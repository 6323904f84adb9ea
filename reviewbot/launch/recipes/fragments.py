"""Fragments: recipes that leave the model, the image and the client to the launcher."""

from functools import lru_cache

from reviewbot.benchmarks.point import FIXED_LENGTH, Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.launch.recipes.schema import Recipe, section
from reviewbot.launch.recipes.variants import Variant
from reviewbot.location import Location
from reviewbot.yamlfile import YamlMap, overlay


def shared_block_path(project: Project, point: Point) -> str | None:
    blocks = project.policy.recipes.shared_blocks
    if point.agentic:
        return project.path(blocks.agentic)
    if point.scenario == FIXED_LENGTH:
        return project.path(blocks.fixed_multi if point.multinode else blocks.fixed_single)
    return project.path(blocks.other[point.scenario]) if point.scenario in blocks.other else None


@lru_cache(maxsize=4096)
def completed(variant: Variant, project: Project, shared_path: str | None) -> Recipe:
    """The variant laid over its shared block, if it has one."""
    if shared_path is None:
        return Recipe(variant.name, variant.data, variant.where)
    shared = project.tree.yaml(shared_path)
    if shared is None or not isinstance(shared.data, YamlMap):
        raise BrokenFile("this shared block is missing or not a mapping", Location(shared_path))
    data = overlay(shared.data, variant.data)
    data.where = variant.data.where
    return Recipe(variant.name, data, variant.where)


def refuse_bound_keys(variant: Variant, project: Project) -> None:
    """Raise `BrokenFile` if a fragment sets what the launcher binds from the point."""
    for keys, bound in (
        (("model",), ("path", "container", "precision")),
        (("benchmark", "env"), project.policy.recipes.workflow_variables),
    ):
        block = section(variant.data, *keys)
        for key in bound:
            if key in block:
                name = ".".join((*keys, key))
                reason = f"a fragment may not set `{name}`: the launcher binds it"
                raise BrokenFile(reason, block.at(key))
