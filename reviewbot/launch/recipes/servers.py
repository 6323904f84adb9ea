"""A role of a recipe as the engine process that srt-slurm starts for it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from reviewbot.benchmarks.point import Point
from reviewbot.launch.model import Launch
from reviewbot.launch.recipes.reference import Assignment, additional_settings
from reviewbot.launch.recipes.schema import Recipe, Worker, items, text_of, variables
from reviewbot.location import Location
from reviewbot.policy.recipes import RecipesPolicy
from reviewbot.yamlfile import YamlList, YamlMap

Word = tuple[str, Location]

_IMAGE_KEYS = ("container", "container_image", "nginx_container")
_METRICS_OPTIONS = ("publish_metrics", "publish_events_and_metrics")


def launch_of(worker: Worker, recipe: Recipe, point: Point, policy: RecipesPolicy) -> Launch:
    """Addresses, ports and ranks are left out: srt-slurm assigns them on the cluster."""
    words = [*_command(worker, recipe, point, policy), *_arguments(worker)]
    env: dict[str, str] = {}
    env_at: dict[str, Location] = {}
    for block in (worker.env, recipe.section("environment")):
        env |= variables(block)
        env_at |= {str(name): block.at(name) for name in block if block[name] is not None}
    argv, argv_at = zip(*words, strict=True)
    image = container_of(worker, recipe, point)[0]
    return Launch(worker.role, worker.engine, image, argv, env, worker.where, argv_at, env_at)


def with_passed_through(launch: Launch, worker: Worker, recipe: Recipe) -> Launch:
    """Add what reaches the engine without the launcher looking at it, and so escapes injection."""
    extra = items(worker.block, "extra_args")
    env, env_at = dict(launch.env), dict(launch.env_at)
    for name, (value, where) in _exported_by_slurm(recipe).items():
        if name not in env:
            env[name], env_at[name] = value, where
    argv = (*launch.argv, *(text_of(word) for word, _ in extra))
    argv_at = (*launch.argv_at, *(where for _, where in extra))
    return replace(launch, argv=argv, argv_at=argv_at, env=env, env_at=env_at)


@lru_cache(maxsize=2048)
def written_launch(worker: Worker) -> Launch:
    """Only the role's own arguments, which are the same for every point that tries it."""
    words = list(_arguments(worker))
    argv, argv_at = tuple(word for word, _ in words), tuple(where for _, where in words)
    return Launch(worker.role, worker.engine, "", argv, {}, worker.where, argv_at)


def container_of(worker: Worker, recipe: Recipe, point: Point) -> Word:
    """The image that a role runs in. A bare name is a cluster's alias for the master's image."""
    for block, key in (
        (recipe.section("srun_options"), "container-image"),
        (worker.block, "container"),
        (recipe.section("model"), "container"),
    ):
        if is_image(block.get(key)):
            return block[key], block.at(key)
    own = additional_settings(point).get(f"{worker.role.upper()}_IMAGE")
    return own or (point.image, point.entry.at("image"))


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


def flag_words(args: YamlMap) -> Iterator[Word]:
    """Sorted by name. True is a bare flag, false and null are nothing, a list is several words."""
    for key in sorted(args, key=str):
        value, where = args[key], args.at(key)
        if value is None or value is False:
            continue
        yield f"--{key}", where
        if isinstance(value, YamlList):
            yield from zip(map(text_of, value), value.places, strict=True)
        elif value is not True:
            yield text_of(value), where


def _command(worker: Worker, recipe: Recipe, point: Point, policy: RecipesPolicy) -> Iterator[Word]:
    commands = policy.commands.get(worker.engine)
    # With a sidecar, Dynamo runs beside the engine's own server instead of around the engine.
    wrapped = recipe.frontend == "dynamo" and not recipe.section("dynamo").get("sidecar")
    start = ((wrapped and commands.dynamo) or commands.native) if commands else (worker.engine,)
    yield from ((word, worker.where) for word in start)
    model = recipe.section("model")
    if (path := str(model.get("path"))).startswith("hf:"):
        yield path.removeprefix("hf:"), model.at("path")
    else:
        yield point.model, point.entry.at("model")
    for option in _METRICS_OPTIONS:
        if worker.options.get(option) is True:
            yield f"--{option.replace('_', '-')}", worker.options.at(option)
    if worker.engine == "vllm" and recipe.frontend != "vllm":
        yield from _connector(worker, policy, "nixl" if wrapped else None)


def _connector(worker: Worker, policy: RecipesPolicy, default: str | None) -> Iterator[Word]:
    block = worker.options if worker.args.get("connector") is None else worker.args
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
        args = YamlMap(worker.args.where)
        for key, value in worker.args.items():
            if (worker.engine, key) != ("vllm", "connector"):
                args.put(key, value, worker.args.at(key))
        yield from flag_words(args)


def _exported_by_slurm(recipe: Recipe) -> dict[str, Assignment]:
    """`export: ALL,NAME=value` reaches the engine like any other variable."""
    exported = {}
    for options in (recipe.section("sbatch_directives"), recipe.section("srun_options")):
        for assignment in str(options.get("export", "")).split(","):
            name, equals, value = assignment.partition("=")
            if equals:
                exported[name] = Assignment(value, options.at("export"))
    return exported
