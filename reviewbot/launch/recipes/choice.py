"""Which of a recipe's variants a point runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reviewbot.benchmarks.point import Point
from reviewbot.errors import BrokenFile
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.recipes.schema import Recipe, text_of
from reviewbot.launch.recipes.servers import launch_of
from reviewbot.launch.recipes.topology import (
    Mismatch,
    count_mismatch,
    gpus_of,
    parallelism_mismatches,
)
from reviewbot.launch.speculation import launch_speculation
from reviewbot.location import Location
from reviewbot.policy.model import Policy
from reviewbot.text import counted, listed

_POINT_VARIABLES = {
    "CONC": "conc",
    "KV_OFFLOADING": "kv-offloading",
    "TOTAL_CPU_DRAM_GB": "total-cpu-dram-gb",
}


@dataclass(frozen=True)
class Candidates:
    recipes: Sequence[Recipe]

    def at(self, conc: object) -> list[Recipe]:
        """In their order, those that state this concurrency or none."""
        stated = self._by_concurrency
        found = sorted([*stated.get(str(conc), ()), *stated.get(None, ())])
        return [self.recipes[index] for index in found]

    @cached_property
    def _by_concurrency(self) -> dict[str | None, list[int]]:
        found: dict[str | None, list[int]] = {}
        for index, recipe in enumerate(self.recipes):
            env = recipe.section("benchmark", "env")
            found.setdefault(text_of(env["CONC"]) if "CONC" in env else None, []).append(index)
        return found


def choose(offer: Candidates, point: Point, policy: Policy, at: Location) -> Recipe:
    """The only candidate that fits. Raises `BrokenFile`, saying why none or several do."""
    candidates = offer.recipes
    path = candidates[0].where.path
    if point.multinode:
        if len(candidates) == 1:
            return candidates[0]
        reason = f"a multi-node row must select one variant of `{path}`, not {_names(candidates)}"
        raise BrokenFile(reason, at)
    near = offer.at(point.fields.get("conc", 0))
    fitting = [one for one in near if next(_mismatches(one, point, policy), None) is None]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise BrokenFile(f"{_names(fitting)} of `{path}` all fit, and only one may", at)
    misses = {one: list(_mismatches(one, point, policy)) for one in candidates}
    # The reason names no concurrency of the point's, so that a row's points share one finding.
    offered = [each[0].found for each in misses.values() if [m.field for m in each] == ["conc"]]
    if offered:
        only = listed(dict.fromkeys(map(str, offered)))
        raise BrokenFile(f"`{path}` has no variant for this concurrency, only for {only}", at)
    nearest = min(candidates, key=lambda one: len(misses[one]))
    misses = {one: [m for m in each if m.field != "conc"] for one, each in misses.items()}
    shared = [miss for miss in misses[nearest] if all(miss in each for each in misses.values())]
    why = "; ".join(f"{miss} (line {miss.where.line})" for miss in shared or misses[nearest])
    if shared and len(candidates) > 1:
        raise BrokenFile(f"no variant of `{path}` fits: {why}", at)
    if len(candidates) == 1:
        name = f"`{nearest.variant}` of " if nearest.variant else ""
        raise BrokenFile(f"{name}`{path}` does not fit: {why}", at)
    among = f"none of the {counted(len(candidates), 'variant')} of `{path}` fits"
    raise BrokenFile(f"{among}. In the nearest, `{nearest.variant}`, {why}", at)


def _names(recipes: Sequence[Recipe]) -> str:
    return listed(f"`{recipe.variant}`" for recipe in recipes)


def _mismatches(recipe: Recipe, point: Point, policy: Policy) -> Iterator[Mismatch]:
    """Cheapest first."""
    env = recipe.section("benchmark", "env")
    for name, field in _POINT_VARIABLES.items():
        # Rows that state `gpus-per-worker` have no DRAM budget.
        if name == "TOTAL_CPU_DRAM_GB" and "gpus-per-worker" in point.row:
            continue
        wanted = str(point.fields.get(field, "none" if field == "kv-offloading" else 0))
        if name in env and text_of(env[name]) != wanted:
            yield Mismatch(field, wanted, text_of(env[name]), env.at(name))
    yield from _repeated_from_master(recipe, point)
    # Other scenarios, such as video, serve from a service and have no engine to compare.
    if "tp" not in point.fields:
        return
    benchmark = recipe.section("benchmark")
    agentic = text_of(benchmark.get("command")).rstrip().endswith(policy.recipes.agentic_client)
    if agentic != point.agentic:
        yield Mismatch("agentic client", point.agentic, agentic, benchmark.at("command"))
    roles = [worker.role for worker in recipe.workers]
    if roles != ["agg"]:
        yield Mismatch("roles", "agg", ", ".join(roles) or "none", recipe.data.at("roles"))
    else:
        yield from _worker_mismatches(recipe, point, policy)


def _repeated_from_master(recipe: Recipe, point: Point) -> Iterator[Mismatch]:
    model = recipe.section("model")
    for key, field, wanted in (
        ("path", "model", f"hf:{point.model}"),
        ("container", "image", point.image),
        ("precision", "precision", point.precision),
    ):
        if key in model and model[key] != wanted:
            yield Mismatch(field, wanted, model[key], model.at(key))


def _worker_mismatches(recipe: Recipe, point: Point, policy: Policy) -> Iterator[Mismatch]:
    (worker,), row = recipe.workers, point.fields
    if worker.engine != point.engine:
        yield Mismatch("engine", point.engine, worker.engine, worker.option("type")[1])
        return
    yield from count_mismatch("nodes", 1, worker.nodes)
    yield from count_mismatch("workers", 1, worker.workers)
    yield from count_mismatch("GPU count", gpus_of(row), worker.gpus)
    if row.get("pcp-size", 1) != 1:
        yield Mismatch("pcp-size", row["pcp-size"], 1, worker.where)
    launch = launch_of(worker, recipe, point, policy.recipes)
    settings = settings_of(launch, policy.flags)
    yield from parallelism_mismatches(row, worker, settings)
    if worker.engine == "sglang":
        replicas = str(row["tp"] if row.get("dp-attn") else 1)
        if (found := settings.value("data-parallel-size", "1")) != replicas:
            where = worker.args.at("data-parallel-size")
            yield Mismatch("data-parallel-size", replicas, found, where)
    label = row.get("spec-decoding", "none")
    if launch_speculation(launch, point.model_prefix, policy):
        if label == "none":
            yield Mismatch("spec-decoding", label, "mtp", worker.where)
    elif label not in ("none", recipe.section("benchmark", "env").get("SPEC_DECODING")):
        yield Mismatch("spec-decoding", label, "none", worker.where)
