"""The processes of a chosen variant on one cluster, and what is done to their containers first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from reviewbot.benchmarks.golden import Golden
from reviewbot.benchmarks.point import FIXED_LENGTH, VIDEO, Point
from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.errors import BrokenFile
from reviewbot.evidence.outside import Outside
from reviewbot.launch.job import EVAL_SWITCHES
from reviewbot.launch.model import Gap, Launch, Process, Resolution, Unlisted
from reviewbot.launch.recipes.container import (
    container_effects,
    named_files,
    paths_in,
    with_config_files,
)
from reviewbot.launch.recipes.container_shell import Setup
from reviewbot.launch.recipes.injection import golden_to_inject, with_golden
from reviewbot.launch.recipes.job import SlurmJob, bound_versions, job_options
from reviewbot.launch.recipes.measurement import (
    client_variables,
    is_harness_client,
    other_client,
    steering_variables,
)
from reviewbot.launch.recipes.origin import Origin
from reviewbot.launch.recipes.processes import client_of, sidecars_of
from reviewbot.launch.recipes.reference import Assignment, additional_settings
from reviewbot.launch.recipes.schema import (
    Recipe,
    Worker,
    assignments,
    code_at,
    section,
    variables,
)
from reviewbot.launch.recipes.servers import launch_of, under, with_extra_arguments
from reviewbot.launch.recipes.services import (
    Service,
    run_command,
    services_of,
    unlisted_parts,
)
from reviewbot.launch.recipes.setup import SETUP_MOUNT, run_code, run_setup
from reviewbot.launch.recipes.srun import Srun, srun_of
from reviewbot.launch.recipes.video import video_servers
from reviewbot.launch.recipes.weights import covered_weights, other_checkpoints
from reviewbot.launch.speculation import launch_speculation
from reviewbot.paths import is_under
from reviewbot.unknown import is_known


@dataclass(frozen=True)
class Assembly:
    project: Project
    outside: Outside
    point: Point
    origin: Origin
    recipe: Recipe
    job: SlurmJob
    eval_only: bool

    def resolution(self) -> Resolution:
        project, point, recipe, job = self.project, self.point, self.recipe, self.job
        services = list(services_of(project, point, recipe, job))
        sruns = [self._srun(worker) for worker in recipe.workers]
        written = [launch_of(one, recipe, point, project.policy.recipes) for one in recipe.workers]
        golden = self._golden(written)
        launches = self._launches(written, sruns, golden)
        curves = golden.reads if golden else frozenset()
        wrapper, unknown_servers = Setup(), list[Unlisted]()
        if point.scenario == VIDEO:
            video, wrapper, unknown_servers = video_servers(services, project, point, recipe, job)
            launches += video
        elif not launches:
            raise BrokenFile("the recipe has no role with workers", recipe.where)
        launches = [self._on_cluster(launch) for launch in launches]
        runs = [*job.runs, *self._setups(launches), *(run for s in services for run in s.runs)]
        runs += [wrapper, *(run_command(service, project, point, job) for service in services)]
        runs += self._startup_files(services)
        own_sruns, sruns = sruns, [*sruns, *(service.srun for service in services)]
        effects = [
            *(self.origin.staging.effects if self.origin.staging else ()),
            *job.cluster.mounts,
            *(effect for run in runs for effect in run.effects),
            *(effect for srun in sruns for effect in srun.effects),
            *container_effects(recipe, project.policy.recipes),
        ]
        client = self._client(written)
        no_client = Gap("client", "the recipe runs no benchmark", recipe.data.at("benchmark"))
        settings = " ".join([*paths_in(recipe.data), *(one.value for one in job.chosen.values())])
        files = job.cluster.files.union(named_files(project, settings, recipe.where.path))
        for index, launch in enumerate(() if self.origin.staging else launches):
            launches[index], read = with_config_files(launch, project, effects)
            files |= read
        servers = [] if unknown_servers else launches
        evaluated = None
        if client and not (self.eval_only or self.origin.staging or point.scenario == VIDEO):
            plain = map(
                self._on_cluster, self._launches(written, own_sruns, None) if golden else ()
            )
            evaluated = _for_evals(launches, plain if golden else launches, runs, client)
        return Resolution(
            point,
            launches=tuple(launches),
            clients=(client,) if client else (),
            sidecars=(*sidecars_of(recipe), *(service.process for service in services)),
            effects=tuple(effects),
            gaps=(*(gap for run in runs for gap in run.gaps), *(() if client else [no_client])),
            reads=files.union(curves, *(run.reads for run in runs)),
            data_files=files,
            clusters=(job.cluster.used,) if job.cluster.used else (),
            unlisted=(*unknown_servers, *self._unlisted(services, sruns, effects, servers)),
            eval_launches=evaluated,
        )

    def _srun(self, worker: Worker) -> Srun:
        layers = (*job_options(self.recipe, self.job), section(worker.block, "srun_options"))
        return srun_of(layers, self.project.policy.coverage)

    def _golden(self, written: Sequence[Launch]) -> Golden | None:
        if self.eval_only or not self.recipe.has_roles:
            return None
        mode = (
            self.job.environment().get("THINKING_MODE") or self.project.policy.golden.thinking_mode
        )
        return golden_to_inject(self.project, self.point, written, mode)

    def _launches(
        self, written: Sequence[Launch], sruns: Sequence[Srun], golden: Golden | None
    ) -> list[Launch]:
        launches, recipe = [], self.recipe
        for worker, launch, srun in zip(recipe.workers, written, sruns, strict=True):
            if recipe.has_roles:
                launch = with_golden(launch, self.point, golden, self.project.policy)
            launch = under(with_extra_arguments(launch, worker), self.job.variables | srun.exported)
            launches.append(replace(launch, image=srun.image.value) if srun.image else launch)
        return launches

    def _on_cluster(self, launch: Launch) -> Launch:
        filled, workspace = self.job.cluster.filled, self.project.policy.recipes.workspace_mount
        if not is_known("".join((*launch.argv, *launch.env.values()))):
            env = {name: filled(value) for name, value in launch.env.items()}
            launch = replace(launch, argv=tuple(map(filled, launch.argv)), env=env)
        return replace(launch, cwd=launch.cwd or ("" if self.origin.staging else workspace))

    def _setups(self, launches: Sequence[Launch]) -> Iterator[Setup]:
        """A script that is asked for at submission replaces the recipe's."""
        staging, recipe = self.origin.staging, self.recipe
        asked = additional_settings(self.point).get("SRTCTL_SETUP_SCRIPT")
        requested = staging.setup_script if staging else asked if asked and asked.value else None
        shared = code_at(recipe.data, "setup_script")
        own = {worker.role: code_at(worker.block, "setup_script") for worker in recipe.workers}
        for launch in launches:
            if script := requested or own.get(launch.role) or shared:
                yield self._setup(script, dict(launch.env))
        env = variables(recipe.section("frontend", "env"))
        if env and not staging and (script := requested or shared):
            # Not every frontend runs the script, so it may well fail there.
            env = variables(recipe.section("environment")) | env
            yield replace(self._setup(script, env), gaps=())

    def _setup(self, script: Assignment, env: dict[str, str]) -> Setup:
        versions = (
            () if self.origin.staging else bound_versions(self.project, self.point, script.value)
        )
        env = self.job.environment() | dict(versions) | env
        return run_setup(self.project, self.outside, self.origin, script, env)

    def _startup_files(self, services: Sequence[Service]) -> Iterator[Setup]:
        """Bash runs `BASH_ENV` first. A server's own is judged with its other variables."""
        frontend = assignments(self.recipe.section("frontend", "env"))
        for env in (frontend, *(service.srun.exported | dict(service.env) for service in services)):
            if path := env.get("BASH_ENV"):
                code = path._replace(value='. "$BASH_ENV"')
                yield run_code(self.project, code, self.job.environment(env))

    def _client(self, written: Sequence[Launch]) -> Process | None:
        point, recipe, policy = self.point, self.recipe, self.project.policy
        given = client_variables(recipe, self.job, policy)
        inherited = {name: one.value for name, one in given.items()}
        is_shared = recipe.section("benchmark").at("command").path != recipe.where.path
        is_usual = is_harness_client(recipe, policy) or (is_shared and not point.multinode)
        if point.scenario == FIXED_LENGTH and "srt-recipe-dir" in point.entry and is_usual:
            is_chat = point.multinode or any(
                launch_speculation(one, point.model_prefix, policy) for one in written
            )
            inherited[policy.chat.variable] = "true" if is_chat else "false"
        return client_of(recipe, inherited)

    def _unlisted(
        self,
        services: Sequence[Service],
        sruns: Sequence[Srun],
        effects: Sequence[Effect],
        servers: Sequence[Launch],
    ) -> Iterator[Unlisted]:
        project, point = self.project, self.point
        yield from self.job.cluster.unlisted
        yield from (one for srun in sruns for one in srun.unlisted)
        yield from (one for each in services for one in unlisted_parts(each, project, point))
        yield from other_client(self.recipe, point, project.policy)
        if self.origin.staging:
            return
        yield from steering_variables(self.recipe, point, self.job, project.policy)
        yield from covered_weights(effects, servers, self.job.cluster, project.policy)
        for server in servers:
            yield from other_checkpoints(server, point, effects, project.policy)
        for effect in effects:
            if effect.kind == "mount" and _hides_files(effect.target, project):
                reason = f"A mount over `{effect.target}` hides the repository's own files"
                yield Unlisted(reason, "", effect.where, effect.source)


def _for_evals(
    benchmarked: Sequence[Launch], plain: Iterable[Launch], runs: Sequence[Setup], client: Process
) -> tuple[Launch, ...] | None:
    """Evals lack the simulation. None if any code could notice that, or that it runs for evals."""
    pairs = list(zip(benchmarked, plain, strict=True))
    telling = {name for one, other in pairs for name, _ in one.env.items() ^ other.env.items()}
    telling.update(EVAL_SWITCHES)
    if any(run.may_read(telling) for run in runs) or not client.env.keys().isdisjoint(
        EVAL_SWITCHES
    ):
        return None
    return tuple(other if one is other else replace(other, files=one.files) for one, other in pairs)


def _hides_files(target: str, project: Project) -> bool:
    policy = project.policy.recipes
    folders = {SETUP_MOUNT: project.path(policy.setup_folder), policy.workspace_mount: project.root}
    for mount, folder in folders.items():
        path = (folder + target.removeprefix(mount)).strip("/")
        if is_under(target, mount) and (project.tree.is_file(path) or project.tree.is_folder(path)):
            return True
    return False
