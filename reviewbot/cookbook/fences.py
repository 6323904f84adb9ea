"""Server and router commands in a block of example shell.

Examples are not programs: they have placeholders, prompts, and comments where a line continues.
So they are read leniently, rather than by the interpreter that reads benchmark scripts.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reviewbot.cookbook.model import CommandWords, Placed, placed
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy

_TOKEN = re.compile(
    r"""
      (?P<skip>   \\[ \t]*(?:\#[^\n]*)?\n | \#[^\n]*\\[ \t]*\n(?=\s*-) | \#[^\n]* | [ \t]+ )
    | (?P<joined> \n(?=(?:[ \t]*(?:\#[^\n]*)?\n)*+[ \t]*--\w) )
    | (?P<end>    [\n;|&] )
    | (?P<word>   (?: '[^']*+' | "(?:[^"\\]|\\.)*+" | \\\S | [^\s;|&\\] )++ )
    """,
    re.VERBOSE | re.DOTALL,
)
_PART = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\(.)|([^'"\\]+|.)""", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}]*))?\})")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_REDIRECTION = re.compile(r"\d?>")
_VLLM_IMAGE = re.compile(r"(?:[\w.]+/)*vllm/vllm-openai[\w-]*(?:[:@].*)?")
_SHELL = re.compile(r"(?:\S*/)?(?:ba)?sh")
_ENGINE_MODULES = {
    "vllm": ("vllm.entrypoints.openai.api_server", "dynamo.vllm"),
    "sglang": ("sglang.launch_server", "dynamo.sglang"),
}

MAX_VALUE_LENGTH = 10_000


@dataclass(frozen=True)
class Example:
    # Each starts with the engine and `serve`, or with a router's name in the policy.
    servers: list[CommandWords]
    # What the block leaves exported.
    exported: dict[str, Placed]


def read_example(
    text: str,
    start: Location,
    engine: str,
    policy: CookbookPolicy,
    exported: Mapping[str, Placed] | None = None,
) -> Example:
    """`start` is the place of the first line; without a line, every word gets the file alone."""
    example = Example([], dict(exported or {}))
    assigned = dict(example.exported)
    for words in simple_commands(text, start, assigned):
        if words[0][0] == "export" or all(_ASSIGNMENT.fullmatch(word) for word, _ in words):
            assigned.update(assignments(words))
            if words[0][0] == "export":
                example.exported.update(assignments(words))
        elif words[0][0] == "unset":
            for name, _ in words[1:]:
                example.exported.pop(name, None)
        else:
            example.servers.extend(_servers(words, engine, policy, example.exported))
    return example


def simple_commands(
    text: str, start: Location, assigned: Mapping[str, Placed]
) -> Iterator[list[Placed]]:
    words: list[Placed] = []
    line = start.line
    for token in _TOKEN.finditer(text + "\n"):
        if token.lastgroup == "word":
            words.append((_unquoted(token[0], assigned), Location(start.path, line)))
        elif token.lastgroup == "end" and words:
            yield words
            words = []
        line += token[0].count("\n") if line else 0


def router_named(word: str, policy: CookbookPolicy) -> str | None:
    name = word.rpartition("/")[2] if word.startswith(("/", "./")) else word
    return next((own for own, others in policy.routers.items() if name in (own, *others)), None)


def assignments(words: list[Placed]) -> dict[str, Placed]:
    found = ((_ASSIGNMENT.fullmatch(word.removeprefix("--env=")), at) for word, at in words)
    return {match[1]: (match[2], at) for match, at in found if match}


def _unquoted(word: str, assigned: Mapping[str, Placed]) -> str:
    def value(variable: re.Match[str]) -> str:
        name = variable[1] or variable[2]
        return assigned[name][0] if name in assigned else variable[3] or variable[0]

    parts = []
    for single, double, escaped, bare in _PART.findall(word):
        expandable = re.sub(r'\\(["\\$])|\\\n', r"\1", double) + bare
        parts.append(single + escaped + _VARIABLE.sub(value, expandable))
    return "".join(parts)[:MAX_VALUE_LENGTH]


def _servers(
    words: list[Placed], engine: str, policy: CookbookPolicy, exported: Mapping[str, Placed]
) -> list[CommandWords]:
    texts = [word for word, _ in words]
    # A container gets only the variables that its own command names.
    inherited = {} if "docker" in texts[:2] else exported
    for index, (word, where) in enumerate(words):
        following, program = texts[index + 1 : index + 2], [engine, "serve"]
        if word == engine and following == ["serve"]:
            rest = words[index + 2 :]
        elif word in _ENGINE_MODULES[engine] or (engine == "vllm" and _runs_image(texts, index)):
            rest = words[index + 1 :]
        elif (router := router_named(word, policy)) and "install" not in texts[:index]:
            program, rest = [router], words[index + 1 :]
        elif word in ("-c", "-lc") and following and any(map(_SHELL.fullmatch, texts[:index])):
            env = {**inherited, **assignments(words[:index])}
            return read_example(following[0], words[index + 1][1], engine, policy, env).servers
        else:
            continue
        ends = (n for n, (text, _) in enumerate(rest) if _REDIRECTION.match(text))
        args = placed(program, where) + rest[: next(ends, None)]
        return [CommandWords(args, {**inherited, **assignments(words[:index])})]
    return []


def _runs_image(texts: list[str], index: int) -> bool:
    """The official images start `vllm serve` themselves, so its arguments follow their name."""
    rest = texts[index + 1 :]
    return (
        bool(_VLLM_IMAGE.fullmatch(texts[index]) and rest)
        and "run" in texts[:index]
        and rest[0] not in ("vllm", "-c", "-lc")
        and not _SHELL.fullmatch(rest[0])
    )
