"""The settings of a launch, however they were spelled."""

import json
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Generic, TypeVar

from reviewbot.launch.flags.checkpoints import hub_id, is_hub_id
from reviewbot.launch.flags.model import Doubt, Setting, Settings
from reviewbot.launch.flags.spelling import Spelling
from reviewbot.launch.flags.values import json_pairs, variable_value, yaml_pairs
from reviewbot.launch.flags.words import Flag, split_flags
from reviewbot.launch.model import Launch
from reviewbot.launch.unknown import OPEN, spelled
from reviewbot.location import Location
from reviewbot.policy.flags import FlagsPolicy

T = TypeVar("T")


class _Identity(Generic[T]):
    """Makes a frozen record that holds mappings usable as a cache key."""

    __slots__ = ("of",)

    def __init__(self, of: T) -> None:
        self.of = of

    def __hash__(self) -> int:
        return id(self.of)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.of is self.of


def settings_of(launch: Launch, policy: FlagsPolicy, model: str = "") -> Settings:
    """Every flag, JSON key and variable of `launch` under its canonical name.

    `model` is the hub id that a local model folder stands for, when the caller knows it.
    """
    settings = _settings(launch, _Identity(policy))
    local = settings.value("model")
    if not model or not local or is_hub_id(local):
        return settings
    copies = (settings[name] for name in policy.checkpoints if settings.value(name) == local)
    return settings.overlaid(replace(setting, value=model) for setting in copies)


@lru_cache(maxsize=64)
def _spelling(policy: _Identity[FlagsPolicy], engine: str) -> Spelling:
    return Spelling(policy.of, engine)


@lru_cache(maxsize=16_384)
def _settings(launch: Launch, policy: _Identity[FlagsPolicy]) -> Settings:
    spelling = _spelling(policy, launch.engine)
    flags, doubts = split_flags(launch.argv, launch.word_at, spelling)
    found: dict[str, Setting] = {}
    for flag in flags:
        if flag.name in spelling.engine.config_files:
            found |= _by_name(_from_file(flag, launch, spelling, doubts))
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
    return Settings(found | _by_name(_variables(launch, spelling)), tuple(doubts))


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


def _from_flag(flag: Flag, spelling: Spelling, doubts: list[Doubt]) -> Iterator[Setting]:
    name, text = flag.name, "true" if flag.written is None else flag.written
    if name.endswith("+"):
        name, text = name[:-1], json.dumps(text.split(","), ensure_ascii=False)
    if text.lstrip().startswith(("{", OPEN)):
        pairs = json_pairs(text)
        if pairs is None and not text.startswith(OPEN):
            # Some flags take a Python literal, which YAML's flow style also reads.
            pairs = yaml_pairs(text)
        if pairs is not None:
            for path, value in pairs:
                key = f"{name}.{path}"
                written = f"{flag.spelling} {path}"
                yield Setting(key, spelling.value(key, value), written, value, flag.where)
            return
        reason = f"the value of `{flag.spelling or name}` cannot be read"
        doubts.append(Doubt(reason, flag.where, name.partition(".")[0]))
    value = spelling.value(name, text)
    if name.startswith("no-") and value in ("true", "false"):
        name, value = spelling.name(name[3:]), "false" if value == "true" else "true"
    yield Setting(name, value, flag.spelling, flag.written or "", flag.where)


def _from_file(
    flag: Flag, launch: Launch, spelling: Spelling, doubts: list[Doubt]
) -> Iterator[Setting]:
    path = flag.written or ""
    text = launch.files.get(path, launch.files.get(posixpath.basename(path)))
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


def _variables(launch: Launch, spelling: Spelling) -> Iterator[Setting]:
    """Those with an old prefix come last, since the engine copies them over the new names."""
    old = tuple(spelling.engine.variable_prefixes)
    for name in sorted(launch.env, key=lambda name: name.startswith(old)):
        yield _variable(name, launch.env[name], launch.variable_at(name), spelling)


# The points of a config share most of their variables.
@lru_cache(maxsize=16_384)
def _variable(name: str, text: str, where: Location, spelling: Spelling) -> Setting:
    # A flag and a lower-case variable could otherwise share a name.
    key = name if name.isupper() else f"${name}"
    prefixes = spelling.engine.variable_prefixes.items()
    key = next((new + name.removeprefix(old) for old, new in prefixes if name.startswith(old)), key)
    return Setting(key, variable_value(text), name, text, where, "variable")
