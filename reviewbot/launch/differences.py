"""How two resolutions of one point differ."""

import json
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any, Literal

from reviewbot.benchmarks.point import Point
from reviewbot.launch.model import Launch, Resolution
from reviewbot.location import Location
from reviewbot.yamlfile import YamlMap

Kind = Literal[
    "point", "argument", "variable", "file", "effect", "client", "sidecar", "recipe", "unknown"
]

# What names or counts a job, rather than shaping its run.
_BOOKKEEPING = frozenset({"conc", "exp-name", "run-eval"})
_RECIPE_BOOKKEEPING = ("name", "benchmark.concurrencies", "benchmark.env.CONC")
# Compared as launches instead.
_RECIPE_LAUNCH_KEYS = frozenset(
    {"args", "env", "sglang_config", "vllm_config", "trtllm_config"}
    | {f"{role}_environment" for role in ("prefill", "decode", "aggregated")}
)
# Files whose meaning is in the resolution, so that an edit which changes nothing is no difference.
_INTERPRETED = (".sh", ".bash", ".slurm", ".yaml", ".yml")


@dataclass(frozen=True)
class Difference:
    """One setting at two commits. None is absent, and the empty string a flag without a value."""

    kind: Kind
    name: str
    before: str | None
    after: str | None
    where: Location | None
    # `prefill` or `decode`; empty for an aggregated server and for the point as a whole.
    role: str = ""


Values = dict[str, tuple[str, Location | None]]


def point_values(point: Point) -> Values:
    values: Values = {}
    for key, value in point.fields.items():
        if key not in _BOOKKEEPING:
            where = point.row.places.get(key) or point.entry.places.get(key) or point.where
            values |= _flattened(str(key), value, where)
    if "srt-recipe-dir" in point.entry:
        values["srt-recipe-dir"] = (
            _written(point.entry["srt-recipe-dir"]),
            point.entry.at("srt-recipe-dir"),
        )
    return values


def differences(before: Resolution, after: Resolution, changed: Set[str]) -> list[Difference]:
    """Everything that differs, each once. `changed` holds the paths that differ between them."""
    found = [*_compared("point", point_values(before.point), point_values(after.point))]
    broken = next((gap for gap in after.gaps if gap.broken), None)
    if broken and before.launches and not after.launches:
        # Listing each of its settings as removed would hide the cause.
        stopped = Difference("point", "server", "starts", "cannot start", broken.where)
        return [*found, stopped, *_opaque_differences(before, after, changed)]
    found += [
        *launch_differences(before, after),
        *_compared("effect", _effects(before), _effects(after)),
        *_compared("sidecar", _sidecars(before), _sidecars(after)),
        *_compared("recipe", _recipe(before), _recipe(after)),
        *_compared("client", _client(before), _client(after)),
        *_opaque_differences(before, after, changed),
    ]
    return list(dict.fromkeys(found))


def launch_differences(before: Resolution, after: Resolution) -> Iterator[Difference]:
    old, new = _by_slot(before), _by_slot(after)
    for slot in dict.fromkeys([*old, *new]):
        launcher, role, _ = slot
        role = "" if role == "agg" else role
        if slot in old and slot in new:
            yield from _one_launch(old[slot], new[slot], role)
        elif old and new:
            launch = new.get(slot) or old[slot]
            name = f"server under {launcher}" if launcher else "server"
            sides = (launch.engine if slot in side else None for side in (old, new))
            yield Difference("argument", name, next(sides), next(sides), launch.where, role)


def _by_slot(resolution: Resolution) -> dict[tuple[str, str, int], Launch]:
    slots: dict[tuple[str, str, int], Launch] = {}
    for launch in resolution.launches:
        earlier = sum(slot[:2] == (launch.launcher, launch.role) for slot in slots)
        slots[launch.launcher, launch.role, earlier] = launch
    return slots


def _one_launch(old: Launch, new: Launch, role: str) -> Iterator[Difference]:
    if old.image != new.image:
        yield Difference("point", "image", old.image, new.image, None, role)
    if old.argv != new.argv:
        yield from _compared("argument", _arguments(old), _arguments(new), role)
    if old.env != new.env:
        yield from _compared("variable", _variables(old), _variables(new), role)
    if old.files != new.files:
        yield from _compared("file", _files(old), _files(new), role)


def _compared(kind: Kind, old: Values, new: Values, role: str = "") -> Iterator[Difference]:
    for name in dict.fromkeys([*new, *old]):
        before, was_at = old.get(name, (None, None))
        after, is_at = new.get(name, (None, None))
        if before != after:
            yield Difference(kind, name, before, after, is_at or was_at, role)


def _arguments(launch: Launch) -> Values:
    return _options(launch.argv, [launch.word_at(i) for i in range(len(launch.argv))])


def _options(argv: tuple[str, ...], places: list[Location]) -> Values:
    """Each option with its values. The order of different options is no difference."""
    groups: dict[str, list[list[str]]] = {"command": [[]]}
    at: dict[str, Location | None] = {"command": places[0] if places else None}
    current = groups["command"][0]
    for word, where in zip(argv, places, strict=True):
        if word.startswith("-") and word != "-m" and not word[1:2].isdigit():
            name, equals, value = word.partition("=")
            current = [value] if equals else []
            groups.setdefault(name, []).append(current)
            at[name] = where
        else:
            current.append(word)
    return {
        name: (", then ".join(" ".join(words) for words in uses), at[name])
        for name, uses in groups.items()
    }


def _variables(launch: Launch) -> Values:
    return {name: (launch.env[name], launch.variable_at(name)) for name in sorted(launch.env)}


def _files(launch: Launch) -> Values:
    """Line by line, so that the report names the setting instead of quoting the file."""
    values: Values = {}
    for name, text in sorted(launch.files.items()):
        parents: list[tuple[int, str]] = []
        for line in filter(str.strip, text.splitlines()):
            indent = len(line) - len(line.lstrip())
            key, _, value = line.strip().partition(":")
            parents = [*(parent for parent in parents if parent[0] < indent), (indent, key)]
            path = f"{name}: {'.'.join(key for _, key in parents)}"
            earlier = f"{values[path][0]}, then " if path in values else ""
            values[path] = (earlier + value.strip(), launch.where)
    return values


def _effects(resolution: Resolution) -> Values:
    values: Values = {}
    for effect in dict.fromkeys(resolution.effects):
        if effect.place != "host":
            name = f"{effect.kind} {effect.target}"
            earlier = values.get(name, ("", None))[0]
            if effect.detail != earlier:
                values[name] = ("\n".join(filter(None, [earlier, effect.detail])), effect.where)
            values.setdefault(name, ("", effect.where))
    for pin in resolution.pins:
        values[f"checkout {pin.repository}"] = (pin.ref or "", pin.where)
    return values


def _sidecars(resolution: Resolution) -> Values:
    values: Values = {}
    for process in resolution.sidecars:
        options = _options(process.argv, [process.where] * len(process.argv))
        program = options.pop("command")[0]
        values[program] = ("", process.where)
        values |= {f"{program} {name}": value for name, value in options.items()}
    return values


def _client(resolution: Resolution) -> Values:
    # A recipe's `benchmark` block says the same, without the list of concurrencies.
    if resolution.recipe is not None or not resolution.clients:
        return {}
    client = resolution.clients[0]
    server_env = resolution.launches[0].env if resolution.launches else {}
    own_env = {k: (v, client.where) for k, v in client.env.items() if server_env.get(k) != v}
    return _options(client.argv, [client.where] * len(client.argv)) | dict(sorted(own_env.items()))


def _recipe(resolution: Resolution) -> Values:
    return {
        name: value
        for name, value in _flattened("", resolution.recipe or {}, None).items()
        if name not in _RECIPE_BOOKKEEPING and not _is_in_launch(name.split("."))
    }


def _is_in_launch(keys: list[str]) -> bool:
    if keys[0] in ("roles", "backend"):
        return not _RECIPE_LAUNCH_KEYS.isdisjoint(keys[1:3])
    return keys[0] == "environment"


def _opaque_differences(
    before: Resolution, after: Resolution, changed: Set[str]
) -> Iterator[Difference]:
    touched = sorted((before.reads | after.reads) & changed)
    for path in touched:
        if path in before.reads and path in after.reads:
            if not path.endswith(_INTERPRETED) or path in after.data_files:
                yield Difference("file", path, "as it was", "edited", Location(path))
        elif path in before.data_files | after.data_files:
            was, now = ("present" if path in side.reads else None for side in (before, after))
            yield Difference("file", path, was, now, Location(path))
    old, new = ({gap.reason for gap in side.gaps} for side in (before, after))
    for gap in (*after.gaps, *before.gaps):
        # What is missing or lies elsewhere is the same on both sides if it is named the same.
        is_settled = gap.reason in old & new and (gap.external or gap.broken or not touched)
        if not is_settled:
            yield Difference("unknown", gap.reason, None, None, gap.where)


def _flattened(name: str, value: Any, where: Location | None) -> Values:
    if not isinstance(value, Mapping):
        return {name: (_written(value), where)}
    values: Values = {}
    for key, item in value.items():
        at = value.at(key) if isinstance(value, YamlMap) else where
        values |= _flattened(f"{name}.{key}" if name else str(key), item, at)
    return values


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)
