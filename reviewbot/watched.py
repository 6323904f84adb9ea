"""YAML that remembers which of its keys were asked for.

Code asks by name for the keys that it understands. So a key that nobody asked for is one that
nobody understood, and no list of such keys has to be kept in step with the readers.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reviewbot.location import Location
from reviewbot.yamlfile import YamlList, YamlMap

# Keys from the top of the watched mapping, with an index for each list on the way.
Path = tuple[object, ...]

_EVERYTHING = object()


class Watched(YamlMap):
    """`get` and `[]` count as asking. Looping and `in` do not."""

    __slots__ = ("asked", "path")

    def __init__(self, block: YamlMap, path: Path = (), asked: set[Path] | None = None) -> None:
        self.update(block)
        self.where, self.places = block.where, block.places
        self.path, self.asked = path, set() if asked is None else asked

    def __getitem__(self, key: Any) -> Any:
        value, path = super().__getitem__(key), (*self.path, key)
        self.asked.add(path)
        return _watched(value, path, self.asked)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


class Key(NamedTuple):
    path: Path
    value: Any
    where: Location


def whole(block: YamlMap) -> YamlMap:
    """For a reader that takes keys of any name, such as an engine's arguments."""
    if isinstance(block, Watched):
        block.asked.add((*block.path, _EVERYTHING))
    return block


def unasked(block: Watched) -> Iterator[Key]:
    """The outermost keys that nobody asked for."""
    asked, pending = block.asked, list(_mappings(block.path, block))
    for path, mapping in pending:
        if (*path, _EVERYTHING) not in asked:
            for key, value in mapping.items():
                if (inner := (*path, key)) not in asked:
                    yield Key(inner, value, mapping.at(key))
                elif isinstance(value, dict | list):
                    pending += _mappings(inner, value)


def keys_in(path: Path, value: Any) -> list[Key]:
    """Those of a mapping, or of the mappings in a list."""
    return [
        Key((*above, key), inner, mapping.at(key))
        for above, mapping in _mappings(path, value)
        for key, inner in mapping.items()
    ]


def _mappings(path: Path, value: Any) -> list[tuple[Path, YamlMap]]:
    if isinstance(value, list):
        return [each for at, item in enumerate(value) for each in _mappings((*path, at), item)]
    return [(path, value)] if isinstance(value, YamlMap) else []


def _watched(value: Any, path: Path, asked: set[Path]) -> Any:
    if isinstance(value, YamlMap):
        return Watched(value, path, asked)
    if isinstance(value, YamlList) and any(isinstance(item, YamlMap) for item in value):
        items = YamlList(value.where)
        items += (_watched(item, (*path, at), asked) for at, item in enumerate(value))
        items.places = value.places
        return items
    return value
