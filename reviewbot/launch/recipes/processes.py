"""What a recipe runs beside the engine: the benchmark client, the frontend and services."""

import shlex
from collections.abc import Iterator, Mapping

from reviewbot.errors import BrokenFile
from reviewbot.launch.model import Process
from reviewbot.launch.recipes.schema import Recipe, items, section, text_of, variables
from reviewbot.launch.recipes.servers import flag_words
from reviewbot.yamlfile import YamlMap

# A point is one concurrency, so the list of them is no part of what it runs.
_NOT_ARGUMENTS = ("type", "env", "concurrencies", "use_chat_template")


def client_of(recipe: Recipe, bound: Mapping[str, str]) -> Process | None:
    """The client, with the variables that the launcher has `bound`. None when there is none."""
    benchmark = recipe.section("benchmark")
    kind = str(benchmark.get("type", "manual"))
    env = {**variables(section(benchmark, "env")), **bound}
    if kind == "custom" and benchmark.get("command"):
        return Process(_command(benchmark), benchmark.at("command"), env)
    if kind in ("manual", "custom"):
        return None
    argv = [kind]
    for key in sorted(benchmark, key=str):
        if key not in _NOT_ARGUMENTS and benchmark[key] is not None:
            argv += [f"--{str(key).replace('_', '-')}", text_of(benchmark[key])]
    switch = text_of(benchmark.get("use_chat_template", True))
    if kind == "sa-bench" and switch.lower() in ("true", "yes", "on", "1"):
        argv.append("--use-chat-template")
    return Process(tuple(argv), benchmark.at("use_chat_template"), env)


def sidecars_of(recipe: Recipe) -> Iterator[Process]:
    frontend = recipe.section("frontend")
    if recipe.frontend != "none":
        words = (word for word, _ in flag_words(section(frontend, "args")))
        env = variables(section(frontend, "env"))
        yield Process((f"{recipe.frontend}-frontend", *words), frontend.where, env)
    dynamo = recipe.section("dynamo")
    if dynamo.get("sidecar"):
        arguments = (text_of(word) for word, _ in items(dynamo, "sidecar_args"))
        yield Process(("dynamo-sidecar", *arguments), dynamo.at("sidecar"))
    for service in services_of(recipe):
        name = str(service.get("type") or service.get("name"))
        command = _command(service) if service.get("command") else (name,)
        extra = (text_of(word) for word, _ in items(service, "args"))
        yield Process((*command, *extra), service.where, variables(section(service, "env")))


def services_of(recipe: Recipe) -> Iterator[YamlMap]:
    """The services that are switched on. Each runs in a container of its own."""
    for service, where in items(recipe.data, "services"):
        if not isinstance(service, YamlMap):
            raise BrokenFile("a service must be a mapping", where)
        if service.get("enabled") is not False:
            yield service


def _command(block: YamlMap) -> tuple[str, ...]:
    command = block["command"]
    if isinstance(command, list):
        return tuple(map(text_of, command))
    try:
        return tuple(shlex.split(str(command)))
    except ValueError:
        # Valid bash, such as a heredoc, can be more than `shlex` understands.
        return ("bash", "-c", str(command))
