"""Keys and values that no reader took, and that the policy does not list."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from reviewbot.identity import Identity
from reviewbot.launch.model import Unlisted
from reviewbot.patterns import fits, fitting
from reviewbot.policy.coverage import CoveragePolicy, Place, Standing
from reviewbot.text import shortened
from reviewbot.watched import Key, Path, Watched, keys_in, unasked

_OWNERS: dict[Place, str] = {
    "entry": "a master entry",
    "scenario": "a scenario",
    "row": "a row",
    "runners": "the runners file",
    "cluster": "a cluster",
    "recipe": "a recipe",
    "srun": "Slurm's options",
}


def unlisted_in(block: Watched, place: Place, policy: CoveragePolicy) -> Iterator[Unlisted]:
    for key in unlisted_keys(unasked(block), place, policy):
        yield unlisted_key(key, place)
    yield from unlisted_values(block, place, policy)


def unlisted_keys(keys: Iterable[Key], place: Place, policy: CoveragePolicy) -> Iterator[Key]:
    for key in keys:
        standing, has_listed_keys = _lookup(key.path, place, Identity(policy))
        inner = list(keys_in(key.path, key.value)) if standing is None else []
        if standing is None and has_listed_keys and (inner or not key.value):
            yield from unlisted_keys(inner, place, policy)
        elif standing is None:
            yield key


def unlisted_key(key: Key, place: Place) -> Unlisted:
    name = _dotted(key.path)
    reason = f"Nothing says what `{name}` does in {_OWNERS[place]}"
    entry = f"`{name}: inert` (or `compared`) under `coverage.keys.{place}`"
    return Unlisted(reason, entry, key.where, _text(key.value))


def unlisted_values(
    block: Mapping[Any, Any], place: Place, policy: CoveragePolicy
) -> Iterator[Unlisted]:
    listed = policy.values.get(place, {})
    outermost = list(keys_in((), block)) if listed else []
    for name, known in listed.items():
        keys = outermost
        for depth, pattern in enumerate(name.split("."), 1):
            is_named = fitting([pattern])
            keys = [
                inner
                for key in keys
                for inner in (keys_in(key.path, key.value) if len(key.path) < depth else [key])
                if is_named(str(inner.path[depth - 1]))
            ]
        for key in keys:
            if key.value is not None and not fits(value := _text(key.value), known):
                reason = f"`{shortened(value)}` is not a known `{name}`"
                yield Unlisted(reason, f"it under `{name}` in `coverage.values.{place}`", key.where)


def is_inert(name: str, place: Place, policy: CoveragePolicy) -> bool:
    """For a dotted key."""
    return _lookup(tuple(name.split(".")), place, Identity(policy))[0] == "inert"


@lru_cache(maxsize=4096)
def _lookup(
    path: Path, place: Place, policy: Identity[CoveragePolicy]
) -> tuple[Standing | None, bool]:
    """The key's standing, and whether a key below it has one. The last entry that fits wins."""
    found, is_parent = None, False
    for name, standing in policy.of.keys.get(place, {}).items():
        patterns = name.split(".")
        for keys in _spellings(tuple(map(str, path)), place):
            if all(fits(key, [pattern]) for key, pattern in zip(keys, patterns, strict=False)):
                found = standing if len(keys) >= len(patterns) else found
                # A key that only a wildcard fits is unknown, unless it is a name, as a volume's.
                is_parent |= len(keys) < len(patterns) and (
                    place == "cluster" or patterns[len(keys) - 1] != "*"
                )
    return found, is_parent


def _spellings(keys: tuple[str, ...], place: Place) -> Iterator[tuple[str, ...]]:
    yield keys
    if place == "recipe" and keys[0] == "backend":
        yield ("engine", *keys[1:])
    elif place == "recipe" and keys[:3:2] == ("roles", "engine"):
        yield keys[2:]


def _dotted(path: Path) -> str:
    return ".".join("*" if type(key) is int else str(key) for key in path)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)
