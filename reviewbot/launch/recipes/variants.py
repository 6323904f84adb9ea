"""A recipe file's `base` and override blocks, expanded as srt-slurm expands them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import Any

from reviewbot.errors import BrokenFile
from reviewbot.identity import Identity
from reviewbot.location import Location
from reviewbot.text import listed
from reviewbot.watched import Key, keys_in
from reviewbot.yamlfile import Document, YamlList, YamlMap, overlay, parse_yaml, without

MAX_VARIANTS = 1_000
MAX_EXPANDED_VALUES = 5_000_000

_ZIP = "zip_override_"
_WILDCARD = re.compile(r"[*?[]")
_INDEXED = re.compile(r"zip_override_[\w.-]+\[\d+\]")


@dataclass(frozen=True, eq=False)
class Variant:
    # Its selector, such as `zip_override_mid[1]`. A file without `base` has one nameless variant.
    name: str | None
    data: YamlMap
    where: Location


class RecipeFile:
    """The variants of one file. A block is expanded once, when it is first selected."""

    def __init__(self, data: YamlMap) -> None:
        self._data = data
        names = sorted(key for key in data if isinstance(key, str))
        kinds = ("override_", _ZIP)
        self._blocks = dict.fromkeys(n for kind in kinds for n in names if n.startswith(kind))
        self._expanded: dict[str, tuple[Variant, ...]] = {}
        self._selected: dict[str | None, tuple[Variant, ...]] = {}
        self._variants = 0
        self._values = 0

    @cached_property
    def stray_keys(self) -> list[Key]:
        """Those beside `base` that are no block, and so in no variant."""
        keys = keys_in((), self._data) if "base" in self._data else ()
        return [key for key in keys if key.path[0] != "base" and key.path[0] not in self._blocks]

    def select(self, selector: str | None, asked_at: Location) -> tuple[Variant, ...]:
        """The candidates that a reference leaves. Raises `BrokenFile` when there are none."""
        path = self._data.where.path
        if "base" not in self._data:
            if selector:
                raise BrokenFile(f"`{path}` has no `base`, so it takes no `:{selector}`", asked_at)
            return self._expanded.setdefault("", (Variant(None, self._data, self._data.where),))
        if selector not in self._selected:
            self._selected[selector] = self._matching(selector)
        if found := self._selected[selector]:
            return found
        if not self._blocks:
            raise BrokenFile(f"`{path}` has no override blocks; select `:base`", asked_at)
        offered = listed(f"`{name}`" for name in self._blocks)
        raise BrokenFile(f"`:{selector}` selects nothing in `{path}`: it has {offered}", asked_at)

    def _matching(self, selector: str | None) -> tuple[Variant, ...]:
        if selector == "base":
            return self._block("base")
        if selector and _INDEXED.fullmatch(selector):
            block = selector.partition("[")[0]
            variants = self._block(block) if block in self._blocks else ()
            return tuple(variant for variant in variants if variant.name == selector)
        if selector in self._blocks and not _WILDCARD.search(selector):
            return self._block(selector)
        names = (name for name in self._blocks if fnmatchcase(name, selector or "*"))
        return tuple(variant for name in names for variant in self._block(name))

    def _block(self, name: str) -> tuple[Variant, ...]:
        if name not in self._expanded:
            self._expanded[name] = self._expand(name)
        return self._expanded[name]

    def _expand(self, name: str) -> tuple[Variant, ...]:
        base, block, where = self._mapping("base"), self._mapping(name), self._data.at(name)
        if name == "base":
            return (Variant(name, base, where),)
        if not name.startswith(_ZIP):
            self._spend(1, _size(base), where)
            return (Variant(name, overlay(base, block), where),)
        length = _zip_length(name, block, where)
        self._spend(length, _size(base) + _size(block), where)
        return tuple(
            Variant(f"{name}[{index}]", without(overlay(base, _slice(block, index)), None), where)
            for index in range(length)
        )

    def _mapping(self, name: str) -> YamlMap:
        block = self._data[name]
        if not isinstance(block, YamlMap):
            raise BrokenFile(f"`{name}` must be a mapping", self._data.at(name))
        return block

    def _spend(self, variants: int, size: int, where: Location) -> None:
        count, values = self._variants + variants, self._values + variants * size
        if count > MAX_VARIANTS or values > MAX_EXPANDED_VALUES:
            limit = f"{MAX_VARIANTS:,} variants or {MAX_EXPANDED_VALUES:,} values"
            raise BrokenFile(f"the recipe expands past the limit of {limit}", where)
        self._variants, self._values = count, values


@lru_cache(maxsize=128)
def parse_recipe_file(text: str, path: str) -> RecipeFile:
    """For text that a launcher script has edited or fetched."""
    return recipe_file(Identity(parse_yaml(text, path)), path)


@lru_cache(maxsize=128)
def recipe_file(document: Identity[Document], path: str) -> RecipeFile:
    if not isinstance(data := document.of.data, YamlMap):
        raise BrokenFile("a recipe must be a mapping", Location(path))
    return RecipeFile(data)


def _size(block: YamlMap) -> int:
    return len(block) + sum(_size(value) for value in block.values() if isinstance(value, YamlMap))


def _axes(block: YamlMap) -> Iterator[tuple[Any, YamlList]]:
    for key, value in block.items():
        if isinstance(value, YamlList):
            yield key, value
        elif isinstance(value, YamlMap):
            yield from _axes(value)


def _zip_length(name: str, block: YamlMap, where: Location) -> int:
    axes = list(_axes(block))
    if not axes:
        raise BrokenFile(f"`{name}` has no list to make variants from", where)
    longest, length = max(((key, len(axis)) for key, axis in axes), key=lambda pair: pair[1])
    for key, axis in axes:
        if not axis:
            raise BrokenFile(f"in `{name}`, `{key}` is an empty list", axis.where)
        if len(axis) not in (1, length):
            reason = f"in `{name}`, `{key}` has {len(axis)} values but `{longest}` has {length}"
            raise BrokenFile(reason, axis.where)
    return length


def _slice(block: YamlMap, index: int) -> YamlMap:
    sliced = YamlMap(block.where)
    for key, value in block.items():
        if isinstance(value, YamlList):
            at = index if len(value) > 1 else 0
            sliced.put(key, value[at], value.at(at))
        elif isinstance(value, YamlMap):
            sliced.put(key, _slice(value, index), block.at(key))
        else:
            sliced.put(key, value, block.at(key))
    return sliced
