"""A video point's server, which one of its services starts."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.launch.machine import engine_started
from reviewbot.launch.model import Launch, Unlisted
from reviewbot.launch.recipes.container_shell import Setup
from reviewbot.launch.recipes.job import SlurmJob
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import Recipe, assignments
from reviewbot.launch.recipes.servers import under
from reviewbot.launch.recipes.services import Service
from reviewbot.launch.recipes.setup import run_code
from reviewbot.text import shortened
from reviewbot.unknown import spelled


def video_servers(
    services: Sequence[Service], project: Project, point: Point, recipe: Recipe, job: SlurmJob
) -> tuple[list[Launch], Setup, list[Unlisted]]:
    """With what a command that wraps the server does, and a hold if none is seen to start."""
    name = project.policy.recipes.video_service
    service = next((one for one in services if one.block.get("name") == name), None)
    if service is None:
        raise BrokenFile(f"a video recipe needs the service `{name}`", recipe.where)
    written = _written(service, point, recipe, job)
    if engine_started(written.argv, project.policy.scripts):
        return [written], Setup(), []
    command = shlex.join(written.argv)
    env = {name: job.cluster.filled(value) for name, value in written.env.items()}
    run = run_code(project, Assignment(command, written.where), job.environment() | env)
    if run.servers:
        return [_wrapped(server, written) for server in run.servers], run, []
    reason = f"`{shortened(spelled(command))}` starts no server that is known"
    hold = Unlisted(reason, "the server under `scripts.servers`", written.where, command)
    return [written], run, [hold]


def _written(service: Service, point: Point, recipe: Recipe, job: SlurmJob) -> Launch:
    words = [word for word, _ in service.words]
    if "--" not in words[:-1]:
        reason = "the video service's `args` must hold `--` and then the engine's command"
        raise BrokenFile(reason, service.block.at("args"))
    argv, argv_at = zip(*service.words[words.index("--") + 1 :], strict=True)
    launch = Launch("agg", point.engine, service.image[0], argv, {}, argv_at[0], argv_at)
    shared = assignments(recipe.section("environment"))
    return under(launch, {**job.variables, **service.srun.exported, **shared, **service.env})


def _wrapped(server: Launch, wrapper: Launch) -> Launch:
    """Without the variables that only the image or the workflow provides."""
    places = {**wrapper.env_at, **server.env_at}
    env = {name: value for name, value in server.env.items() if name in places}
    return replace(server, engine=wrapper.engine, image=wrapper.image, env=env, env_at=places)
