"""A recipe's services. Each runs in a container of its own."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reviewbot.benchmarks.point import VIDEO, Point
from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.errors import BrokenFile
from reviewbot.launch.model import Process, Unlisted
from reviewbot.launch.recipes.container import named_files
from reviewbot.launch.recipes.container_shell import Setup
from reviewbot.launch.recipes.job import SlurmJob, bound_versions, job_options
from reviewbot.launch.recipes.processes import command_of
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import (
    Recipe,
    assignments,
    code_at,
    items,
    section,
    text_of,
    variables,
)
from reviewbot.launch.recipes.servers import Word, is_image
from reviewbot.launch.recipes.setup import run_code
from reviewbot.launch.recipes.srun import Srun, srun_of
from reviewbot.paths import last_part
from reviewbot.patterns import fits
from reviewbot.text import shortened
from reviewbot.unknown import unknown
from reviewbot.watched import whole
from reviewbot.yamlfile import YamlMap

# Not bash's `${name}`.
_PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+(?:_[a-z]+)+)\}")


@dataclass(frozen=True)
class Service:
    block: YamlMap
    # Its command, then its `args`.
    words: tuple[Word, ...]
    image: Word
    env: Mapping[str, Assignment]
    srun: Srun
    # Its preamble, and the build of its source.
    runs: tuple[Setup, ...]

    @property
    def process(self) -> Process:
        argv = tuple(word for word, _ in self.words)
        return Process(argv, self.block.where, variables(section(self.block, "env")))


def services_of(project: Project, point: Point, recipe: Recipe, job: SlurmJob) -> Iterator[Service]:
    """Those that are switched on."""
    for block, where in items(recipe.data, "services"):
        if not isinstance(block, YamlMap):
            raise BrokenFile("a service must be a mapping", where)
        if block.get("enabled") is False:
            whole(block)
        else:
            yield _service(project, point, recipe, job, block)


def run_command(service: Service, project: Project, point: Point, job: SlurmJob) -> Setup:
    """What the service's own command does to its container."""
    if not service.block.get("command") or _is_harness(service, project, point):
        return Setup()
    code = Assignment(shlex.join(service.process.argv), service.block.at("command"))
    return run_code(project, code, job.environment(service.env))


def unlisted_parts(service: Service, project: Project, point: Point) -> Iterator[Unlisted]:
    policy, block = project.policy.coverage, service.block
    command = " ".join(service.process.argv)
    if block.get("command") and not _is_harness(service, project, point):
        is_own = any(named_files(project, command, ""))
        if is_own or not any(fits(last_part(word), policy.services) for word in command.split()):
            what = "this repository's own code" if is_own else "a program that is not known"
            reason = f"A service runs {what}: `{shortened(command)}`"
            entry = "" if is_own else "the program under `coverage.services`"
            yield Unlisted(reason, entry, block.at("command"), command)
    image, where = service.image
    if image != point.image and not fits(image, policy.service_images):
        reason = f"A service runs in `{image}`, which is not the entry's image"
        yield Unlisted(reason, "it under `coverage.service-images`", where)


def _is_harness(service: Service, project: Project, point: Point) -> bool:
    """Under another name, the harness's command would start whatever follows it unread."""
    policy, command = project.policy, " ".join(command_of(service.block))
    is_video = point.scenario == VIDEO and service.block.get("name") == policy.recipes.video_service
    return is_video and fits(command, policy.coverage.commands)


def _service(
    project: Project, point: Point, recipe: Recipe, job: SlurmJob, block: YamlMap
) -> Service:
    values = {"model_path": point.model, "model_id": point.model}
    if gpus := point.fields.get("gpus"):
        values["gpus_per_node"] = str(gpus)

    def filled(text: str) -> str:
        return _PLACEHOLDER.sub(lambda name: values.get(name[1]) or unknown(name[0]), text)

    kind = str(block.get("type") or block.get("name"))
    command = command_of(block) if block.get("command") else (kind,)
    words = [(word, block.at("command")) for word in command]
    words += [(text_of(word), where) for word, where in items(block, "args")]
    layers = (*job_options(recipe, job), section(block, "srun_options"))
    srun = srun_of(layers, project.policy.coverage)
    own = text_of(block.get("container"))
    image = (
        (own, block.at("container")) if is_image(own) else (point.image, point.entry.at("image"))
    )
    env, runs = assignments(section(block, "env")), [Setup(effects=tuple(_source(block)))]
    for code in filter(None, (code_at(block, "build_command"), code_at(block, "preamble"))):
        seen = job.environment(env) | dict(bound_versions(project, point, code.value))
        runs.append(run_code(project, code._replace(value=filled(code.value)), seen))
        env |= runs[-1].exported
    words = [(filled(word), where) for word, where in words]
    return Service(block, tuple(words), srun.image or image, env, srun, tuple(runs))


def _source(block: YamlMap) -> Iterator[Effect]:
    source = section(block, "source")
    ref = [source.get(key) for key in ("sha", "rev")]
    if address := source.get("git"):
        target = f"git+{address}@{ref[0] or ref[1] or 'HEAD'}"
        yield Effect("install", "server", target, "", source.at("git"))
