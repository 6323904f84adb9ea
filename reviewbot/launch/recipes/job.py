"""What every container of a point's job starts with, whatever its recipe says."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.launch.job import job_variables
from reviewbot.launch.recipes.cluster import Cluster, read_cluster
from reviewbot.launch.recipes.container_shell import Setup
from reviewbot.launch.recipes.reference import Assignment, additional_settings
from reviewbot.launch.recipes.schema import Recipe
from reviewbot.launch.recipes.setup import run_code
from reviewbot.location import Location
from reviewbot.patterns import fits
from reviewbot.unknown import either, unknown, without_marks
from reviewbot.yamlfile import YamlMap

# The container has its own.
_OF_THE_HOST = ("HOME", "PATH")


@dataclass(frozen=True)
class SlurmJob:
    cluster: Cluster
    # What the workflow and the launcher set, and what the harness's files export over that.
    bound: Mapping[str, str]
    defaults: Mapping[str, Assignment]
    # What the cluster and the row set over those.
    chosen: Mapping[str, Assignment]
    # The harness's files and the cluster's preamble.
    runs: tuple[Setup, ...]

    @property
    def variables(self) -> dict[str, Assignment]:
        return {**self.defaults, **self.chosen}

    def environment(self, *layers: Mapping[str, Assignment]) -> dict[str, str]:
        """All that a process sees, which has these layers of its own."""
        filled, given = self.cluster.filled, (item for layer in layers for item in layer.items())
        return self._inherited | {name: filled(one.value) for name, one in given}

    @cached_property
    def _inherited(self) -> dict[str, str]:
        filled = self.cluster.filled
        return {**self.bound, **{name: filled(one.value) for name, one in self.variables.items()}}


def job_of(project: Project, point: Point, record: YamlMap, eval_only: bool) -> SlurmJob:
    policy, cluster = project.policy.recipes, read_cluster(record, project, point)
    given = job_variables(project, point, eval_only)
    bound = {name: unknown(f"${name}") for name in policy.launcher_variables}
    bound |= {name: value for name, value in given.items() if name not in _OF_THE_HOST}
    paths = [policy.runtime_settings] + [policy.multi_node_runtime_settings] * point.multinode
    runs = [_sourced(project, project.path(path), bound) for path in paths]
    defaults = {name: one for run in runs for name, one in run.exported.items()}
    settings = additional_settings(point).items()
    chosen = cluster.variables | {
        name: one for name, one in settings if not fits(name, policy.launcher_settings)
    }
    job = SlurmJob(cluster, bound, defaults, chosen, tuple(runs))
    if cluster.preamble is None:
        return job
    first = run_code(project, cluster.preamble, job.environment())
    return SlurmJob(cluster, bound, defaults, {**chosen, **first.exported}, (*runs, first))


def staged_job(project: Project, point: Point) -> SlurmJob:
    """Under a launcher script, which is itself read for what it gives the job."""
    return SlurmJob(read_cluster(YamlMap(point.where), project, point), {}, {}, {}, ())


def job_options(recipe: Recipe, job: SlurmJob) -> tuple[YamlMap, ...]:
    """The layers of Slurm's options that every step has: a server, a service or the client."""
    return (*job.cluster.srun, recipe.section("sbatch_directives"), recipe.section("srun_options"))


def bound_versions(project: Project, point: Point, code: str) -> Iterator[tuple[str, str]]:
    """For a script of this name, or a preamble that calls it."""
    words = [word.rpartition("/")[2].rstrip(";\"'") for word in code.split()]
    for name, rule in project.policy.recipes.bound_versions.items():
        component = point.fields.get(rule.field)
        if isinstance(component, Mapping) and (version := component.get("version")):
            is_listed = any(fits(word, rule.scripts) for word in words)
            yield name, str(version) if is_listed else either([str(version), ""])


def _sourced(project: Project, path: str, bound: Mapping[str, str]) -> Setup:
    """It runs on the host, so only its variables reach a container."""
    text = without_marks(project.tree.text(path) or "")
    run = run_code(project, Assignment(text, Location(path, 1)) if text else None, bound)
    return Setup(True, (), run.gaps, run.reads | {path}, run.exported, asked=run.asked)
