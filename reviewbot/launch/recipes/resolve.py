"""From a point that names a recipe to what it would run."""

from dataclasses import replace

from reviewbot.benchmarks.point import FIXED_LENGTH, Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile, Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.launch.model import Gap, Launch, Resolution, gap_of
from reviewbot.launch.recipes.choice import choose, drafts
from reviewbot.launch.recipes.container import container_effects, named_files, unread_code
from reviewbot.launch.recipes.fragments import completed, refuse_bound_keys, shared_block_path
from reviewbot.launch.recipes.injection import golden_to_inject, with_golden
from reviewbot.launch.recipes.origin import Origin, in_project, unread_origin
from reviewbot.launch.recipes.processes import client_of, sidecars_of
from reviewbot.launch.recipes.reference import (
    Reference,
    additional_settings,
    find_reference,
)
from reviewbot.launch.recipes.schema import Recipe
from reviewbot.launch.recipes.servers import launch_of, with_passed_through
from reviewbot.launch.recipes.setup import run_setups
from reviewbot.launch.recipes.variants import parse_recipe_file
from reviewbot.yamlfile import YamlMap


def recipe_of(resolution: Resolution) -> Recipe | None:
    """The variant that a resolved point runs."""
    data = resolution.recipe
    if not (isinstance(data, YamlMap) and resolution.launches):
        return None
    return Recipe(resolution.variant, data, data.where)


def uses_recipe(project: Project, point: Point) -> bool:
    return find_reference(project, point) is not None


def has_eval_recipe(project: Project, point: Point) -> bool:
    """Whether the point's evals run another recipe than its benchmark."""
    return find_reference(project, point, eval_only=True) != find_reference(project, point)


def resolve_recipe(
    project: Project, point: Point, outside: Outside, reference: Reference, eval_only: bool
) -> Resolution:
    origin = in_project(project, unread_origin(project, reference), reference)
    return resolve_from(project, point, outside, reference, origin, eval_only)


def resolve_from(
    project: Project,
    point: Point,
    outside: Outside,
    reference: Reference,
    origin: Origin,
    eval_only: bool,
) -> Resolution:
    """What cannot be worked out is a gap of the result, never an exception."""
    shared = shared_block_path(project, point) if reference.is_fragment else None
    pins, reads = (
        (origin.pin,) if origin.pin else (),
        origin.reads.union([shared] if shared else []),
    )
    known = Resolution(point, origin.path, pins=pins, gaps=origin.gaps, reads=reads)
    if origin.text is None:
        return known
    try:
        recipe = _chosen(project, known.point, reference, origin, shared)
        known = replace(known, variant=recipe.variant, recipe=recipe.data)
        known = _with_launches(known, project, recipe, eval_only)
        known = _with_processes(known, project, recipe)
        return _with_effects(known, project, outside, origin, recipe)
    except Unreadable as error:
        return stopped(known, error, reference)


def stopped(known: Resolution, error: Unreadable, reference: Reference) -> Resolution:
    """What has been read stays, so that an edit to any of it is seen."""
    gaps = (*known.gaps, gap_of(error, reference.where))
    reads = known.reads.union([error.where.path] if error.where else [])
    return replace(known, launches=(), gaps=gaps, reads=reads)


def _chosen(
    project: Project, point: Point, reference: Reference, origin: Origin, shared: str | None
) -> Recipe:
    file = parse_recipe_file(origin.text or "", origin.path)
    variants = file.select(origin.selector, reference.where)
    if reference.is_fragment:
        for variant in variants:
            refuse_bound_keys(variant, project)
    candidates = [completed(variant, project, shared) for variant in variants]
    return choose(candidates, point, project.policy, reference.where)


def _with_launches(
    known: Resolution, project: Project, recipe: Recipe, eval_only: bool
) -> Resolution:
    point, policy, reads = known.point, project.policy, known.reads
    launches: list[Launch] = [launch_of(w, recipe, point, policy.recipes) for w in recipe.workers]
    if not launches and (point.agentic or point.scenario == FIXED_LENGTH):
        raise BrokenFile("the recipe has no role with workers", recipe.where)
    if recipe.has_roles:
        golden = None if eval_only else golden_to_inject(project, point, recipe)
        reads |= golden.reads if golden else frozenset()
        launches = [
            with_golden(launch, worker, point, golden, policy)
            for launch, worker in zip(launches, recipe.workers, strict=True)
        ]
    launches = [
        with_passed_through(launch, worker, recipe)
        for launch, worker in zip(launches, recipe.workers, strict=True)
    ]
    return replace(known, launches=tuple(launches), reads=reads)


def _with_processes(known: Resolution, project: Project, recipe: Recipe) -> Resolution:
    point, bound = known.point, {}
    if point.scenario == FIXED_LENGTH and not point.multinode and "srt-recipe-dir" in point.entry:
        drafting = any(drafts(worker, point, project.policy) for worker in recipe.workers)
        bound["USE_CHAT_TEMPLATE"] = "true" if drafting else "false"
    known = replace(known, sidecars=tuple(sidecars_of(recipe)))
    if client := client_of(recipe, bound):
        return replace(known, clients=(client,))
    gap = Gap("client", "the recipe runs no benchmark", recipe.data.at("benchmark"))
    return replace(known, gaps=(*known.gaps, gap))


def _with_effects(
    known: Resolution, project: Project, outside: Outside, origin: Origin, recipe: Recipe
) -> Resolution:
    staging, policy = origin.staging, project.policy.recipes
    asked = additional_settings(known.point).get("SRTCTL_SETUP_SCRIPT")
    requested = staging.setup_script if staging else asked if asked and asked.value else None
    effects = list(staging.effects if staging else ())
    data_files = frozenset(named_files(project, recipe))
    gaps, reads = list[Gap](), {*known.reads, *data_files}
    for setup in run_setups(project, outside, origin, recipe, known.launches, requested):
        effects += setup.effects
        gaps += setup.gaps
        reads |= setup.reads
    return replace(
        known,
        effects=tuple(dict.fromkeys([*effects, *container_effects(recipe, policy)])),
        gaps=tuple(dict.fromkeys([*known.gaps, *gaps, *unread_code(recipe, policy)])),
        reads=frozenset(reads),
        data_files=data_files,
    )
