"""How two resolutions of one point differ."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from reviewbot.benchmarks.point import Point
from reviewbot.launch.model import Launch, Process, Resolution, numbered
from reviewbot.location import Location
from reviewbot.yamlfile import YamlList, YamlMap

Kind = Literal[
    "point", "argument", "variable", "file", "effect", "client", "sidecar", "recipe", "cluster",
    "unknown",
]  # fmt: skip

# What names or counts a job, rather than shaping its run.
_BOOKKEEPING = frozenset({"conc", "exp-name", "run-eval"})
_RECIPE_BOOKKEEPING = ("name", "benchmark.concurrencies", "benchmark.env.CONC")
# Compared as launches instead.
_RECIPE_LAUNCH_KEYS = frozenset(
    {"args", "env", "sglang_config", "vllm_config", "trtllm_config"}
    | {f"{role}_environment" for role in ("prefill", "decode", "aggregated")}
)
# Files whose meaning is in the resolution, so that an edit which changes nothing is no difference.
_INTERPRETED = (".sh", ".bash", ".slurm", ".yaml", ".yml", ".gitmodules")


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


class Key(NamedTuple):
    """Which setting a `Difference` is of."""

    kind: Kind
    role: str
    name: str


Values = dict[str, tuple[str, Location | None]]
# A variable's name, with its value before and after.
_Change = tuple[str, str | None, str | None]


def point_values(point: Point) -> Values:
    values: Values = {}
    for key, value in point.fields.items():
        if key not in _BOOKKEEPING:
            where = point.row.places.get(key) or point.entry.places.get(key) or point.where
            values |= _flattened(str(key), value, where)
    for key, value in point.entry.items():
        if value and key not in (*point.fields, "scenarios", "seq-len-configs"):
            values |= _flattened(str(key), value, point.entry.at(key))
    return values


def settings(resolution: Resolution) -> dict[Key, str]:
    """What a point runs under its most common launcher, by the names that differences have."""
    parts: list[tuple[Kind, str, Values]] = [("point", "", point_values(resolution.point))]
    firsts: dict[str, Launch] = {}
    for launch in resolution.launches:
        firsts.setdefault("" if launch.role == "agg" else launch.role, launch)
    for role, launch in firsts.items():
        parts += [("argument", role, _arguments(launch)), ("variable", role, _variables(launch))]
        parts.append(("file", role, _files(launch)))
    for program, processes in _by_program(resolution.sidecars).items():
        first, *others = {process.argv: process for process in processes}.values()
        parts.append(("sidecar", "", _sidecar(program, first)))
        for number, process in enumerate(others, 2):
            parts.append(("sidecar", "", _sidecar(f"{program} ({number})", process)))
    served = tuple(effect for effect in resolution.effects if effect.place == "server")
    parts.append(("recipe", "", _recipe(resolution)))
    parts.append(("effect", "", _effects(replace(resolution, effects=served))))
    return {
        Key(kind, role, name): value
        for kind, role, values in parts
        for name, (value, _) in values.items()
    }


def differences(before: Resolution, after: Resolution, changed: Set[str]) -> list[Difference]:
    """Everything that differs, each once. `changed` holds the paths that differ between them."""
    found = [*_compared("point", point_values(before.point), point_values(after.point))]
    lost = [gap for gap in after.gaps if gap.broken or gap.unlisted is not None]
    if lost and before.launches and not after.launches:
        # Listing each of its settings as removed would hide the cause.
        now = "cannot start" if lost[0].broken else "is not known"
        stopped = Difference("point", "server", "starts", now, lost[0].where)
        return [*found, stopped, *_opaque_differences(before, after, changed)]
    of_servers = list(launch_differences(before, after))
    # A script's processes inherit the variables that it exports for the server.
    told = {(each.name, each.before, each.after) for each in of_servers if each.kind == "variable"}
    found += [
        *of_servers,
        *_compared("effect", _effects(before), _effects(after)),
        *_sidecar_differences(before, after, told),
        *_compared("recipe", _recipe(before), _recipe(after)),
        *_compared("cluster", _clusters(before), _clusters(after)),
        *_client_differences(before, after, told),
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
        if effect.place != "host" or effect.is_tuning:
            name = f"{effect.kind} {effect.target}"
            earlier = values.get(name, ("", None))[0]
            if effect.detail != earlier:
                values[name] = ("\n".join(filter(None, [earlier, effect.detail])), effect.where)
            values.setdefault(name, ("", effect.where))
    for pin in resolution.pins:
        name = f"checkout {pin.repository}"
        earlier = f"{values[name][0]}, or " if name in values else ""
        values[name] = (earlier + (pin.ref or ""), pin.where)
    return values


def _sidecar_differences(
    before: Resolution, after: Resolution, told: Set[_Change]
) -> Iterator[Difference]:
    if before.sidecars == after.sidecars:
        return
    old, new = _by_program(before.sidecars), _by_program(after.sidecars)
    for program in dict.fromkeys([*new, *old]):
        for then, now in _unlike(old.get(program, ()), new.get(program, ())):
            yield from _compared("sidecar", _sidecar(program, then), _sidecar(program, now))
            # A recipe's own keys hold the variables of its sidecars.
            if then and now and (before.recipe is None or after.recipe is None):
                yield from _own_variables("sidecar", f"{program} ", then, now, told)


def _client_differences(
    before: Resolution, after: Resolution, told: Set[_Change]
) -> Iterator[Difference]:
    # A recipe's `benchmark` block says the same, without the list of concurrencies.
    old, new = (side.clients if side.recipe is None else () for side in (before, after))
    for then, now in _unlike(old, new):
        yield from _compared("client", _words(then), _words(now))
        if then and now:
            yield from _own_variables("client", "", then, now, told)


def _unlike(
    old: Sequence[Process], new: Sequence[Process]
) -> Iterator[tuple[Process | None, Process | None]]:
    """In order, the processes that the other side does not run just so."""
    before, after = numbered(old), numbered(new)
    return zip_longest(
        (each for key, each in before.items() if key not in after),
        (each for key, each in after.items() if key not in before),
    )


def _by_program(processes: Sequence[Process]) -> dict[str, list[Process]]:
    grouped: dict[str, list[Process]] = {}
    for process in processes:
        grouped.setdefault(_words(process)["command"][0], []).append(process)
    return grouped


def _words(process: Process | None) -> Values:
    return _options(process.argv, [process.where] * len(process.argv)) if process else {}


def _sidecar(program: str, process: Process | None) -> Values:
    if process is None:
        return {}
    options = {f"{program} {k}": value for k, value in _words(process).items() if k != "command"}
    return {program: ("", process.where), **options}


def _own_variables(
    kind: Kind, prefix: str, old: Process, new: Process, told: Set[_Change]
) -> Iterator[Difference]:
    for name in sorted({*old.env, *new.env}):
        before, after = old.env.get(name), new.env.get(name)
        if before != after and (name, before, after) not in told:
            yield Difference(kind, prefix + name, before, after, new.where)


def _recipe(resolution: Resolution) -> Values:
    values = _flattened("", resolution.recipe or {}, None, _is_in_launch)
    return {name: value for name, value in values.items() if name not in _RECIPE_BOOKKEEPING}


def _clusters(resolution: Resolution) -> Values:
    values: Values = {}
    for cluster in resolution.clusters:
        for name, (value, where) in _flattened("", cluster, None).items():
            values[name] = (f"{values[name][0]}, or {value}" if name in values else value, where)
    return values


def _is_in_launch(name: str) -> bool:
    keys = name.split(".")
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
    for path in sorted(((before.unread | after.unread) & changed) - {*touched}):
        yield Difference(
            "unknown", f"`{path}` may run, and is not read", None, None, Location(path)
        )
    old, new = ({gap.reason for gap in side.gaps} for side in (before, after))
    for gap in (*after.gaps, *before.gaps):
        # What is missing or lies elsewhere is the same on both sides if it is named the same.
        is_settled = gap.reason in old & new and (gap.external or gap.broken or not touched)
        if not is_settled:
            yield Difference("unknown", gap.reason, None, None, gap.where)


def _flattened(
    name: str, value: Any, where: Location | None, is_left_out: Callable[[str], bool] | None = None
) -> Values:
    if is_left_out and is_left_out(name):
        return {}
    if isinstance(value, YamlList) and value and all(isinstance(one, Mapping) for one in value):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        return {name: (_written(value), where)}
    values: Values = {}
    for key, item in value.items():
        at = value.at(key) if isinstance(value, YamlMap) else where
        values |= _flattened(f"{name}.{key}" if name else str(key), item, at, is_left_out)
    return values


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)
