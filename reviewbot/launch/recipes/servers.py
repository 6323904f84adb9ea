"""A role of a recipe as the engine process that srt-slurm starts for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from reviewbot.benchmarks.point import Point
from reviewbot.launch.model import Launch
from reviewbot.launch.recipes.reference import Assignment, additional_settings
from reviewbot.launch.recipes.schema import Recipe, Worker, assignments, items, section, text_of
from reviewbot.location import Location
from reviewbot.policy.recipes import RecipesPolicy
from reviewbot.watched import whole
from reviewbot.yamlfile import YamlList, YamlMap

Word = tuple[str, Location]

_IMAGE_KEYS = ("container", "container_image", "nginx_container")
_METRICS_OPTIONS = ("publish_metrics", "publish_events_and_metrics")


def launch_of(worker: Worker, recipe: Recipe, point: Point, policy: RecipesPolicy) -> Launch:
    """Addresses, ports and ranks are left out: srt-slurm assigns them on the cluster."""
    argv, argv_at = zip(*_command(worker, recipe, point, policy), *_arguments(worker), strict=True)
    image = container_of(worker, recipe, point)[0]
    given = assignments(worker.env) | assignments(recipe.section("environment"))
    env = {name: one.value for name, one in given.items()}
    env_at = {name: one.where for name, one in given.items()}
    return Launch(worker.role, worker.engine, image, argv, env, worker.where, argv_at, env_at)


def under(launch: Launch, inherited: Mapping[str, Assignment]) -> Launch:
    """With these variables, where it does not set them itself."""
    env = {name: value for name, (value, _) in inherited.items()} | dict(launch.env)
    env_at = {name: where for name, (_, where) in inherited.items()} | dict(launch.env_at)
    return replace(launch, env=env, env_at=env_at)


def with_extra_arguments(launch: Launch, worker: Worker) -> Launch:
    """The launcher does not look at these, so they escape injection."""
    if not (extra := items(worker.block, "extra_args")):
        return launch
    argv = (*launch.argv, *(text_of(word) for word, _ in extra))
    return replace(launch, argv=argv, argv_at=(*launch.argv_at, *(where for _, where in extra)))


def container_of(worker: Worker, recipe: Recipe, point: Point) -> Word:
    """The image that a role runs in. A bare name is a cluster's alias for the master's image."""
    named: list[tuple[Any, Location]] = [
        (block.get(key), block.at(key))
        for block, key in (
            (section(worker.block, "srun_options"), "container-image"),
            (recipe.section("srun_options"), "container-image"),
            (worker.block, "container"),
            (recipe.section("model"), "container"),
        )
    ]
    settings = additional_settings(point)
    own = settings.get(f"{worker.role.upper()}_IMAGE") or settings.get("IMAGE")
    fallback = own or (point.image, point.entry.at("image"))
    return next((one for one in named if is_image(one[0])), fallback)


def named_images(recipe: Recipe, point: Point) -> dict[str, Location]:
    """The images of the roles, the frontend, the client and the services."""
    images = dict(container_of(worker, recipe, point) for worker in recipe.workers)
    services = (service for service, _ in items(recipe.data, "services"))
    for block in (recipe.section("frontend"), recipe.section("benchmark"), *services):
        for key in _IMAGE_KEYS:
            if is_image(block.get(key)):
                images[block[key]] = block.at(key)
    return images


def is_image(name: object) -> bool:
    return isinstance(name, str) and ("/" in name or ":" in name)


def flag_words(args: YamlMap, but: str | None = None) -> Iterator[Word]:
    """Sorted by name. True is a bare flag, false and null are nothing, a list is several words."""
    values = dict(whole(args).items())
    for key in sorted(values, key=str):
        value, where = values[key], args.at(key)
        if value is None or value is False or (but and key == but):
            continue
        yield f"--{key}", where
        # Several mappings, such as ATOM's connectors, are one JSON value.
        if isinstance(value, YamlList) and not any(isinstance(one, YamlMap) for one in value[1:]):
            yield from zip(map(text_of, value), value.places, strict=True)
        elif value is not True:
            yield text_of(value), where


def _command(worker: Worker, recipe: Recipe, point: Point, policy: RecipesPolicy) -> Iterator[Word]:
    commands = policy.commands.get(worker.engine)
    # With a sidecar, Dynamo runs beside the engine's own server instead of around the engine.
    wrapped = recipe.frontend == "dynamo" and not recipe.section("dynamo").get("sidecar")
    start = ((wrapped and commands.dynamo) or commands.native) if commands else (worker.engine,)
    binary, where = worker.option("vllm_serve_binary")
    if binary and worker.engine == "vllm" and not wrapped:
        yield text_of(binary), where
        start = start[1:]
    yield from ((word, worker.where) for word in start)
    model = recipe.section("model")
    if (path := str(model.get("path"))).startswith("hf:"):
        yield path.removeprefix("hf:"), model.at("path")
    else:
        yield additional_settings(point).get("MODEL") or (point.model, point.entry.at("model"))
    for option in _METRICS_OPTIONS:
        is_on, where = worker.option(option)
        if is_on is True:
            yield f"--{option.replace('_', '-')}", where
    # Without a router, only the role's own connector is kept, and only since schema 2.
    is_own = recipe.has_roles and worker.args.get("connector") is not None
    if worker.engine == "vllm" and (recipe.frontend != "vllm" or is_own):
        yield from _connector(worker, policy, "nixl" if wrapped else None)


def _connector(worker: Worker, policy: RecipesPolicy, default: str | None) -> Iterator[Word]:
    blocks = (worker.args,) if worker.args.get("connector") is not None else worker.engines
    block = next((block for block in blocks if "connector" in block), blocks[-1])
    name = block.get("connector", default)
    if name and name not in ("null", "none") and "kv-transfer-config" not in worker.args:
        where = block.at("connector")
        yield "--kv-transfer-config", where
        yield policy.connectors.get(str(name).lower(), text_of(name)), where


def _arguments(worker: Worker) -> Iterator[Word]:
    if worker.engine == "trtllm":
        # These reach the engine as a YAML file, in which false and null are settings too.
        for key in sorted(worker.args, key=str):
            yield f"--{key}", worker.args.at(key)
            yield text_of(worker.args[key]), worker.args.at(key)
    else:
        yield from flag_words(worker.args, but="connector" if worker.engine == "vllm" else None)
