"""Fragments: recipes that leave the model, the image and the client to the launcher."""

from collections.abc import Iterator

from reviewbot.benchmarks.point import FIXED_LENGTH, Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.launch.recipes.schema import Recipe, items, section
from reviewbot.launch.recipes.variants import Variant
from reviewbot.location import Location
from reviewbot.patterns import fits
from reviewbot.yamlfile import YamlList, YamlMap, overlay


def shared_block_path(project: Project, point: Point) -> str | None:
    blocks = project.policy.recipes.shared_blocks
    if point.agentic:
        return project.path(blocks.agentic)
    if point.scenario == FIXED_LENGTH:
        return project.path(blocks.fixed_multi if point.multinode else blocks.fixed_single)
    return project.path(blocks.other[point.scenario]) if point.scenario in blocks.other else None


def completed(variant: Variant, project: Project, shared_path: str | None) -> Recipe:
    """The variant laid over its shared block, if it has one."""
    if shared_path is None:
        return Recipe(variant.name, variant.data, variant.where)
    shared = project.tree.yaml(shared_path)
    if shared is None or not isinstance(shared.data, YamlMap):
        raise BrokenFile("this shared block is missing or not a mapping", Location(shared_path))
    data = overlay(shared.data, variant.data)
    if "services" in shared.data and "services" in variant.data:
        data.put("services", _merged_services(shared.data, variant.data), data.at("services"))
    data.where = variant.data.where
    return Recipe(variant.name, data, variant.where)


def refuse_bound_keys(variant: Variant, project: Project, multinode: bool) -> None:
    """Raise `BrokenFile` if a fragment sets what the launcher binds from the point."""
    policy = project.policy.recipes
    owned = policy.workflow_variables + (policy.multi_node_variables if multinode else ())
    for path, block, bound in (
        ("model.", section(variant.data, "model"), ("path", "container", "precision")),
        ("benchmark.env.", section(variant.data, "benchmark", "env"), owned),
        *(("", env, tuple(policy.bound_versions)) for env in _environments(variant.data)),
    ):
        for key in block:
            if fits(str(key), bound):
                reason = f"a fragment may not set `{path}{key}`: the launcher binds it"
                raise BrokenFile(reason, block.at(key))


def _environments(value: object) -> Iterator[YamlMap]:
    if isinstance(value, YamlMap):
        for key, inner in value.items():
            is_found = key in ("env", "environment") and isinstance(inner, YamlMap)
            yield from [inner] if is_found else _environments(inner)
    elif isinstance(value, list):
        yield from (env for item in value for env in _environments(item))


def _merged_services(shared: YamlMap, own: YamlMap) -> YamlList:
    """A fragment's service completes the shared one of its name."""
    merged = YamlList(own.at("services"))
    for service, where in (*items(shared, "services"), *items(own, "services")):
        names = [
            each.get("name") if isinstance(each, YamlMap) else None for each in (*merged, service)
        ]
        if names[-1] and (index := names.index(names[-1])) < len(merged):
            merged[index] = overlay(merged[index], service)
            merged[index].where = service.where
        else:
            merged.append(service)
            merged.places.append(where)
    return merged
