"""What a recipe runs beside the engine: the benchmark client and the frontend."""

import shlex
from collections.abc import Iterator, Mapping

from reviewbot.launch.model import Process
from reviewbot.launch.recipes.schema import Recipe, items, section, text_of, variables
from reviewbot.launch.recipes.servers import flag_words
from reviewbot.watched import whole
from reviewbot.yamlfile import YamlMap

# A point is one concurrency, so the list of them is no part of what it runs.
_NOT_ARGUMENTS = ("type", "env", "concurrencies", "use_chat_template")


def client_of(recipe: Recipe, inherited: Mapping[str, str]) -> Process | None:
    benchmark = recipe.section("benchmark")
    kind = str(benchmark.get("type", "manual"))
    env = {**inherited, **variables(section(benchmark, "env"))}
    if kind == "custom" and benchmark.get("command"):
        return Process(command_of(benchmark), benchmark.at("command"), env)
    if kind in ("manual", "custom"):
        return None
    argv = [kind]
    for key in sorted(whole(benchmark), key=str):
        if key not in _NOT_ARGUMENTS and benchmark[key] is not None:
            argv += [f"--{str(key).replace('_', '-')}", text_of(benchmark[key])]
    switch = text_of(benchmark.get("use_chat_template", True))
    if kind == "sa-bench" and switch.lower() in ("true", "yes", "on", "1"):
        argv.append("--use-chat-template")
    return Process(tuple(argv), benchmark.at("use_chat_template"), env)


def sidecars_of(recipe: Recipe) -> Iterator[Process]:
    frontend = recipe.section("frontend")
    words = [word for word, _ in flag_words(section(frontend, "args"))]
    env = variables(section(frontend, "env"))
    if recipe.frontend != "none":
        yield Process((f"{recipe.frontend}-frontend", *words), frontend.where, env)
    dynamo = recipe.section("dynamo")
    arguments = [text_of(word) for word, _ in items(dynamo, "sidecar_args")]
    if dynamo.get("sidecar"):
        yield Process(("dynamo-sidecar", *arguments), dynamo.at("sidecar"))


def command_of(block: YamlMap) -> tuple[str, ...]:
    command = block["command"]
    if isinstance(command, list):
        return tuple(map(text_of, command))
    try:
        return tuple(shlex.split(str(command)))
    except ValueError:
        # Valid bash, such as a heredoc, can be more than `shlex` understands.
        return ("bash", "-c", str(command))
