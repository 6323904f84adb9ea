"""Ways in which a recipe, a row or a cluster changes how a point is measured."""

from collections.abc import Iterator, Mapping

from reviewbot.benchmarks.point import Point
from reviewbot.launch.model import Unlisted
from reviewbot.launch.recipes.job import SlurmJob, job_options
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import Recipe, assignments, text_of
from reviewbot.launch.recipes.servers import is_image
from reviewbot.launch.recipes.srun import srun_of
from reviewbot.patterns import fits
from reviewbot.policy.model import Policy
from reviewbot.text import shortened
from reviewbot.unknown import spelled

# With these, a client runs other code than the harness's. For a server, `engine-patches` judges.
_CODE_PATHS = ("PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "LD_PRELOAD", "PATH")


def is_harness_client(recipe: Recipe, policy: Policy) -> bool:
    command = " ".join(text_of(recipe.section("benchmark").get("command")).split())
    return fits(command, policy.coverage.commands)


def other_client(recipe: Recipe, point: Point, policy: Policy) -> Iterator[Unlisted]:
    benchmark = recipe.section("benchmark")
    if (command := benchmark.get("command")) and not is_harness_client(recipe, policy):
        reason = f"`{shortened(text_of(command))}` replaces the harness's client"
        entry = "it under `coverage.commands`"
        yield Unlisted(reason, entry, benchmark.at("command"), text_of(command))
    if is_image(image := benchmark.get("container_image")) and image != point.image:
        reason = f"The client runs in `{image}`, which is not the entry's image"
        yield Unlisted(reason, "", benchmark.at("container_image"))


def client_variables(recipe: Recipe, job: SlurmJob, policy: Policy) -> dict[str, Assignment]:
    """What the cluster, the row and the recipe give the client, besides `benchmark.env`."""
    exported = srun_of(job_options(recipe, job), policy.coverage).exported
    return {**job.chosen, **exported, **assignments(recipe.section("environment"))}


def steering_variables(
    recipe: Recipe, point: Point, job: SlurmJob, policy: Policy
) -> Iterator[Unlisted]:
    """Those that the launcher owns or that the client reads, unless the value is the usual one."""
    own = assignments(recipe.section("benchmark", "env"))
    usual = {**job.bound, **{name: one.value for name, one in job.defaults.items()}}
    recipes = policy.recipes
    owned = (*recipes.workflow_variables, *recipes.multi_node_variables, *recipes.bound_versions)
    for name, one in (*client_variables(recipe, job, policy).items(), *own.items()):
        is_own = own.get(name) is one
        if is_own and name in recipes.multi_node_variables:
            # It chooses the variant, and `consistency` compares it with the row.
            continue
        if is_own if name in _CODE_PATHS else fits(name, policy.coverage.client_variables):
            reason = "changes how the point is measured"
        elif fits(name, owned):
            reason = "replaces what the launcher takes from the master config"
        else:
            continue
        if _number(one.value) == _number(usual.get(name)) or _is_harmless(name, one, policy):
            continue
        reason = f"`{name}={shortened(spelled(one.value))}` {reason}"
        entry = f"the value under `{name}` in `coverage.client-variables`"
        # Configs of one model are measured alike, so a value that one has is no news in another.
        yield Unlisted(reason, entry, one.where, one.value, point.model_prefix)


def _is_harmless(name: str, given: Assignment, policy: Policy) -> bool:
    table: Mapping[str, tuple[str, ...]] = policy.coverage.client_variables
    harmless = [
        value for pattern, values in table.items() if fits(name, [pattern]) for value in values
    ]
    return fits(given.value, harmless) or _number(given.value) in map(_number, harmless)


def _number(text: str | None) -> object:
    """So that `0.1` is `0.10`."""
    try:
        return float(text or "")
    except ValueError:
        return text
