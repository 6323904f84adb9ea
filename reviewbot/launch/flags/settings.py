"""The settings of a launch, however they were spelled."""

import json
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from reviewbot.identity import Identity
from reviewbot.launch.flags.checkpoints import hub_id, is_hub_id
from reviewbot.launch.flags.model import Doubt, Setting, Settings
from reviewbot.launch.flags.spelling import Spelling
from reviewbot.launch.flags.values import json_pairs, variable_value, yaml_pairs
from reviewbot.launch.flags.words import Flag, split_flags
from reviewbot.launch.model import Launch, per_launch
from reviewbot.location import Location
from reviewbot.policy.flags import FlagsPolicy
from reviewbot.unknown import OPEN, spelled


def settings_of(launch: Launch, policy: FlagsPolicy, model: str = "") -> Settings:
    """Every flag, JSON key and variable of `launch` under its canonical name.

    `model` is the hub id that a local model folder stands for, when the caller knows it.
    """
    spelling = spelling_of(Identity(policy), launch.engine)
    return _with_hub_id(launch, spelling, model) if model else _as_given(launch, spelling)


def config_paths(launch: Launch, policy: FlagsPolicy) -> Iterator[str]:
    """The files that hold further flags, as the command names them."""
    spelling = spelling_of(Identity(policy), launch.engine)
    for word, following in pairwise((*launch.argv, "")):
        flag, _, value = word.partition("=")
        if flag.startswith("-") and spelling.name(flag) in spelling.engine.config_files:
            yield value or following


@lru_cache(maxsize=64)
def spelling_of(policy: Identity[FlagsPolicy], engine: str) -> Spelling:
    return Spelling(policy.of, engine)


@per_launch
def _as_given(launch: Launch, spelling: Spelling) -> Settings:
    places = launch.argv_at + (launch.where,) * (len(launch.argv) - len(launch.argv_at))
    given = _arguments(launch.argv, places, tuple(launch.files.items()), spelling)
    env, env_at = tuple(launch.env.items()), tuple(launch.env_at.items())
    return given.overlaid(_variables(env, env_at, launch.where, spelling))


@per_launch
def _with_hub_id(launch: Launch, spelling: Spelling, model: str) -> Settings:
    settings = _as_given(launch, spelling)
    local = settings.value("model")
    if not local or is_hub_id(local):
        return settings
    copies = (settings[name] for name in spelling.checkpoints if settings.value(name) == local)
    return settings.overlaid(replace(setting, value=model) for setting in copies)


# A point's launchers and its evals mostly start the same command.
@lru_cache(maxsize=32_768)
def _arguments(
    argv: tuple[str, ...],
    places: tuple[Location, ...],
    files: tuple[tuple[str, str], ...],
    spelling: Spelling,
) -> Settings:
    flags, doubts = split_flags(argv, places.__getitem__, spelling)
    found: dict[str, Setting] = {}
    for flag in flags:
        if flag.name in spelling.engine.config_files:
            found |= _by_name(_from_file(flag, dict(files), spelling, doubts))
    given = _by_name(
        setting
        for flag in _in_force(flags)
        if flag.name not in spelling.engine.config_files
        for setting in _from_flag(flag, spelling, doubts)
    )
    found = _folded(found, spelling) | _folded(given, spelling)
    for name in spelling.checkpoints:
        if name in found:
            found[name] = replace(found[name], value=hub_id(found[name].value))
    return Settings(found, tuple(doubts))


def _by_name(settings: Iterable[Setting]) -> dict[str, Setting]:
    return {setting.name: setting for setting in settings}


def _in_force(flags: list[Flag]) -> list[Flag]:
    """The last of each flag. Dotted keys replace a whole JSON value, wherever they stand."""
    dotted = {flag.name.partition(".")[0] for flag in flags if "." in flag.name}
    last: dict[str, Flag] = {}
    for flag in flags:
        if flag.name not in dotted:
            last.pop(flag.name, None)
            last[flag.name] = flag
    return list(last.values())


def _from_flag(flag: Flag, spelling: Spelling, doubts: list[Doubt]) -> tuple[Setting, ...]:
    settings, doubt = _meaning(flag, spelling)
    if doubt:
        doubts.append(doubt)
    return settings


# The points of a config share most of their flags.
@lru_cache(maxsize=16_384)
def _meaning(flag: Flag, spelling: Spelling) -> tuple[tuple[Setting, ...], Doubt | None]:
    doubt = None
    name, text = flag.name, "true" if flag.written is None else flag.written
    if name.endswith("+"):
        name, text = name[:-1], json.dumps(text.split(","), ensure_ascii=False)
    if text.lstrip().startswith(("{", OPEN)):
        pairs = json_pairs(text)
        if pairs is None and not text.startswith(OPEN):
            # Some flags take a Python literal, which YAML's flow style also reads.
            pairs = yaml_pairs(text)
        if pairs is not None:
            keys = ((f"{name}.{path}", f"{flag.spelling} {path}", value) for path, value in pairs)
            return tuple(
                Setting(key, spelling.value(key, value), written, value, flag.where)
                for key, written, value in keys
            ), None
        reason = f"the value of `{flag.spelling or name}` cannot be read"
        doubt = Doubt(reason, flag.where, name.partition(".")[0])
    value = spelling.value(name, text)
    if name.startswith("no-") and value in ("true", "false"):
        name, value = spelling.name(name[3:]), "false" if value == "true" else "true"
    return (Setting(name, value, flag.spelling, flag.written or "", flag.where),), doubt


def _from_file(
    flag: Flag, files: Mapping[str, str], spelling: Spelling, doubts: list[Doubt]
) -> Iterator[Setting]:
    path = flag.written or ""
    text = files.get(path, files.get(posixpath.basename(path)))
    pairs = None if text is None else yaml_pairs(text)
    if pairs is None:
        reason = f"the file `{spelled(path)}` of `{flag.spelling}` cannot be read"
        doubts.append(Doubt(reason, flag.where))
    for key, value in pairs or ():
        yield from _from_flag(Flag(spelling.name(key), key, value, flag.where), spelling, doubts)


def _folded(found: dict[str, Setting], spelling: Spelling) -> dict[str, Setting]:
    for name, fold in spelling.engine.folds.items():
        if (setting := found.pop(name, None)) is None:
            continue
        if setting.value not in fold.implied:
            to = fold.to or name
            found[to] = replace(setting, name=to, value=spelling.value(to, setting.value))
        if setting.value not in fold.off:
            found |= {to: replace(setting, name=to, value=v) for to, v in fold.also.items()}
    return found


@lru_cache(maxsize=32_768)
def _variables(
    env: tuple[tuple[str, str], ...],
    env_at: tuple[tuple[str, Location], ...],
    where: Location,
    spelling: Spelling,
) -> tuple[Setting, ...]:
    """Those with an old prefix come last, since the engine copies them over the new names."""
    old, places = tuple(spelling.engine.variable_prefixes), dict(env_at)
    ordered = sorted(env, key=lambda pair: pair[0].startswith(old))
    return tuple(_variable(name, text, places.get(name, where), spelling) for name, text in ordered)


# The points of a config share most of their variables.
@lru_cache(maxsize=16_384)
def _variable(name: str, text: str, where: Location, spelling: Spelling) -> Setting:
    # A flag and a lower-case variable could otherwise share a name.
    key = spelling.renamed(name) or (name if name.isupper() else f"${name}")
    return Setting(key, variable_value(text), name, text, where, "variable")
