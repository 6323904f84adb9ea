"""Finding a policy, following `extends`, and checking what a user wrote."""

import posixpath
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from pydantic import ValidationError

from reviewbot.errors import BrokenFile, InputError
from reviewbot.location import Location
from reviewbot.policy.installed import declared_sections
from reviewbot.policy.model import Policy
from reviewbot.policy.section import Section
from reviewbot.text import decode_saved, listed
from reviewbot.yamlfile import YamlMap, overlay, parse_yaml

DEFAULT = "inferencex"
REPOSITORY_POLICY = ".github/reviewbot.yaml"
MAX_FILES = 32

# The folder `policies`, which has this name only once it is installed.
_SHIPPED = Path(import_module("reviewbot_policies").__path__[0])

# The bytes of a file, or None when there is no such file.
Reader = Callable[[str], bytes | None]


def load_policy(
    choice: str | None, read_target: Reader, read_local: Reader | None = None
) -> Policy:
    """The policy that `--policy` names, else the target branch's own, else the default."""
    if choice is None and read_target(REPOSITORY_POLICY) is not None:
        return _checked(_user_policy(REPOSITORY_POLICY, read_target, {}))
    if choice is None or choice in shipped_names():
        return shipped_policy(choice or DEFAULT)
    read = read_local or read_file
    if read(choice) is None:
        raise InputError(f"no policy `{choice}`: give a file, or one of {listed(shipped_names())}")
    return _checked(_user_policy(choice, read, {}))


@cache
def shipped_policy(name: str = DEFAULT) -> Policy:
    return _typed(_shipped(name))


def sections_of(checks: Iterable[str]) -> tuple[type[Section], ...]:
    """The settings of these checks and the shipped ones, which every policy inherits."""
    return declared_sections([*_shipped(DEFAULT)["checks"], *checks])


def shipped_names() -> list[str]:
    found = [*_SHIPPED.glob("*.yaml"), *(path.parent for path in _SHIPPED.glob("*/*.yaml"))]
    return sorted({path.stem for path in found})


def read_file(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except (FileNotFoundError, ValueError):
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Location(path)) from None


@cache
def _shipped(name: str) -> YamlMap:
    """A shipped policy is one file, or a folder with a file for each section."""
    merged = YamlMap(Location(name))
    for path in sorted(_SHIPPED.glob(f"{name}/*.yaml")) or [_SHIPPED / f"{name}.yaml"]:
        layer = parse_yaml(path.read_text(encoding="utf-8"), path.name).data
        if "extends" in layer:
            merged = _shipped(layer.pop("extends"))
        merged = overlay(merged, layer)
    return merged


def _user_policy(path: str, read: Reader, seen: dict[str, YamlMap | None]) -> YamlMap:
    """`seen` holds the files that were read, and None for those that extend this one."""
    # jsonschema is slow to import, and the shipped policies are checked by the tests.
    from reviewbot.policy.written import read_written

    def parent_of(layer: YamlMap) -> YamlMap:
        name, where = str(layer.get("extends") or DEFAULT), layer.at("extends")
        if name in shipped_names():
            return _shipped(name)
        source = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        if known := seen.get(source):
            return known
        if source in seen:
            raise BrokenFile(f"`extends: {name}` goes round in a circle", where)
        if len(seen) >= MAX_FILES:
            raise BrokenFile(f"`extends` passes the limit of {MAX_FILES} files", where)
        if read(source) is None:
            names = listed(shipped_names())
            raise BrokenFile(f"`extends: {name}` names neither a file nor one of {names}", where)
        return _user_policy(source, read, seen)

    seen[path] = None
    try:
        merged = seen[path] = read_written(decode_saved(read(path) or b""), path, parent_of)
    except BrokenFile as error:
        raise InputError(error.reason, error.where) from None
    return merged


def _typed(merged: YamlMap) -> Policy:
    return Policy.model_validate({**merged, "written": merged})


def _checked(merged: YamlMap) -> Policy:
    """The checks' own settings are read too, so that a mistake stops the run before it starts."""
    from reviewbot.policy.written import fault_of_merged

    section = ""
    try:
        policy = _typed(merged)
        for kind in sections_of(policy.checks):
            section = kind.KEY
            policy.of(kind)
    except ValidationError as error:
        fault = fault_of_merged(error.errors()[0], section, merged)
        raise InputError(fault.reason, fault.where) from None
    return policy
