"""From a point that names a recipe to what it would run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from reviewbot.benchmarks.clusters import clusters_of
from reviewbot.benchmarks.point import SCENARIOS, Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.identity import Identity
from reviewbot.launch.model import Gap, Launch, Resolution, gap_of
from reviewbot.launch.recipes.assembly import Assembly
from reviewbot.launch.recipes.choice import Candidates, choose
from reviewbot.launch.recipes.fragments import completed, refuse_bound_keys, shared_block_path
from reviewbot.launch.recipes.job import job_of, staged_job
from reviewbot.launch.recipes.origin import Origin, in_project, unread_origin
from reviewbot.launch.recipes.reference import Reference, find_reference
from reviewbot.launch.recipes.schema import Recipe
from reviewbot.launch.recipes.variants import Variant, parse_recipe_file, recipe_file
from reviewbot.launch.unlisted import unlisted_key, unlisted_keys, unlisted_values
from reviewbot.patterns import fits
from reviewbot.watched import Key, Watched, unasked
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
    reads = origin.reads.union([shared] if shared else [], [project.runners_path])
    pins = (origin.pin,) if origin.pin else ()
    known = Resolution(point, origin.path, pins=pins, gaps=origin.gaps, reads=reads)
    # A `CONFIG_FILE` recipe says by itself what it runs.
    if not reference.is_setting and (gap := next(_unlisted_kinds(project, point), None)):
        return replace(known, gaps=(gap,))
    if origin.text is None and not origin.is_own:
        return known
    try:
        own = project.tree.yaml(origin.path) if origin.is_own else None
        file = (
            recipe_file(Identity(own), origin.path)
            if own
            else parse_recipe_file(origin.text or "", origin.path)
        )
        variants = file.select(origin.selector, reference.where)
        kind = (shared, point.multinode, reference.is_fragment)
        candidates = _candidates(Identity(variants), project, *kind)
        chosen = choose(candidates, point, project.policy, reference.where)
        known = replace(known, variant=chosen.variant, recipe=chosen.data)
        if gap := next(_unlisted_engines(project, chosen), None):
            return replace(known, gaps=(gap,))
        data = Watched(chosen.data)
        recipe = replace(chosen, data=data)
        records = {} if origin.staging else clusters_of(project, point.runner)
        for name, record in (records or {"": YamlMap(point.where)}).items():
            job = (
                staged_job(project, point)
                if origin.staging
                else job_of(project, point, record, eval_only)
            )
            part = Assembly(project, outside, point, origin, recipe, job, eval_only).resolution()
            known = _joined(known, part, name if len(records) > 1 else "")
        if has_eval_recipe(project, point):
            known = replace(known, eval_launches=None)
        return _with_unlisted_keys(known, project, data, file.stray_keys)
    except Unreadable as error:
        return stopped(known, error, reference)


@lru_cache(maxsize=256)
def _candidates(
    variants: Identity[Sequence[Variant]],
    project: Project,
    shared: str | None,
    multinode: bool,
    is_fragment: bool,
) -> Candidates:
    """Once for all the points that choose among the same variants."""
    for variant in variants.of if is_fragment else ():
        refuse_bound_keys(variant, project, multinode)
    return Candidates([completed(variant, project, shared) for variant in variants.of])


def stopped(known: Resolution, error: Unreadable, reference: Reference) -> Resolution:
    """What has been read stays, so that an edit to any of it is seen."""
    gaps = (*known.gaps, gap_of(error, reference.where))
    reads = known.reads.union([error.where.path] if error.where else [])
    return replace(known, launches=(), eval_launches=None, gaps=gaps, reads=reads)


def _unlisted_kinds(project: Project, point: Point) -> Iterator[Gap]:
    if point.scenario not in SCENARIOS:
        reason = f"no rule says how the scenario `{point.scenario}` is launched and measured"
        where = point.entry["scenarios"].at(point.scenario)
        yield Gap("server", reason, where, unlisted="")
    if point.framework not in project.policy.layout.engines:
        reason = f"no rule says how the framework `{point.framework}` is launched"
        entry = "its engine under `layout.engines`"
        yield Gap("server", reason, point.entry.at("framework"), unlisted=entry)


def _unlisted_engines(project: Project, recipe: Recipe) -> Iterator[Gap]:
    for worker in recipe.workers:
        if worker.engine not in project.policy.recipes.commands:
            reason = f"no rule says how the engine `{worker.engine}` is launched"
            entry = "it under `recipes.commands` and `flags.engines`"
            yield Gap("server", reason, worker.option("type")[1], unlisted=entry)


def _joined(known: Resolution, part: Resolution, cluster: str) -> Resolution:
    """With what the point does on one more cluster."""

    def added(earlier: Sequence[Launch], more: Sequence[Launch]) -> tuple[Launch, ...]:
        return (*earlier, *(replace(one, launcher=cluster) if cluster else one for one in more))

    before = known.eval_launches if known.launches else ()
    evaluated = (
        None if before is None or not part.eval_launches else added(before, part.eval_launches)
    )
    return replace(
        known,
        launches=added(known.launches, part.launches),
        eval_launches=evaluated,
        clients=known.clients + tuple(one for one in part.clients if one not in known.clients),
        sidecars=known.sidecars or part.sidecars,
        effects=tuple(dict.fromkeys(known.effects + part.effects)),
        gaps=tuple(dict.fromkeys(known.gaps + part.gaps)),
        reads=known.reads | part.reads,
        data_files=known.data_files | part.data_files,
        clusters=known.clusters + part.clusters,
        unlisted=tuple(dict.fromkeys(known.unlisted + part.unlisted)),
    )


def _with_unlisted_keys(
    known: Resolution, project: Project, data: Watched, stray: list[Key]
) -> Resolution:
    """Last, when every reader has had its turn."""
    policy = project.policy
    gaps, unlisted = (
        [*known.gaps],
        [*known.unlisted, *unlisted_values(data, "recipe", policy.coverage)],
    )
    for key in unlisted_keys([*stray, *unasked(data)], "recipe", policy.coverage):
        found = unlisted_key(key, "recipe")
        if key.value and fits(str(key.path[-1]), policy.recipes.code_keys):
            found = replace(found, reason=f"`{key.path[-1]}` may run code, which is not read")
            gaps.append(Gap("effects", found.reason, found.where, unlisted=found.entry))
        unlisted.append(found)
    return replace(known, gaps=tuple(gaps), unlisted=tuple(unlisted))
