"""Whether a recipe's workers fit the nodes that it asks for."""

from collections.abc import Iterator

from reviewbot.benchmarks.clusters import clusters_of, node_of
from reviewbot.benchmarks.project import Project
from reviewbot.engine.finding import Finding, fail
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.topology import gpus_of
from reviewbot.text import counted

from .agreement import blocks_by_role


def node_findings(resolution: Resolution, project: Project) -> Iterator[Finding]:
    """Roles may share nodes, so only the whole job is counted."""
    recipe, point = recipe_of(resolution), resolution.point
    if recipe is None or not recipe.has_roles or not (point.multinode or "tp" in point.fields):
        return
    blocks = blocks_by_role(point)
    # A recipe may use fewer of a node's GPUs than it has, but not more.
    machines = [node_of(project, point.runner), *clusters_of(project, point.runner).values()]
    sizes = [one.get("gpus-per-node") for one in machines if one]
    sizes.append(recipe.section("resources").get("gpus_per_node"))
    size = min((one for one in sizes if isinstance(one, int) and one > 0), default=None)
    # Without a count of its own, a role's nodes are worked out by the launcher.
    workers = [one for one in recipe.workers if one.nodes or one.block.get("nodes") == "colocate"]
    if size is None or {one.role for one in workers} != blocks.keys():
        return
    needs = {
        one: (one.workers.value if one.workers else blocks[one.role].get("num-worker", 1))
        * (one.gpus.value if one.gpus else gpus_of(blocks[one.role]))
        for one in workers
    }
    has = {one: one.nodes.value if one.nodes else 0 for one in workers}
    gpus, nodes = sum(needs.values()), sum(has.values())
    if gpus > nodes * size:
        short = max(workers, key=lambda one: needs[one] - has[one] * size)
        message = (
            f"The workers need {gpus} GPUs, but the recipe has {counted(nodes, 'node')} of {size}."
        )
        fix = f"Give the {short.role} role more nodes." if point.multinode else "Use fewer GPUs."
        yield fail("too-few-nodes", f"{gpus} {nodes} {size}", message, fix, short.block.at("nodes"))
    elif (stated := point.fields.get("num-nodes", nodes)) != nodes:
        message = f"The recipe runs on {counted(nodes, 'node')}, but `num-nodes` is `{stated}`."
        yield fail(
            "row-mismatch",
            f"num-nodes {stated} {nodes}",
            message,
            "Correct one of the two.",
            point.where,
        )
