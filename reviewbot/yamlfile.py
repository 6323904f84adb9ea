"""YAML as upstream reads it (1.1, last key wins), keeping the line of every key and item.

Values are built from parser events rather than by PyYAML's composer, which recurses in C without
a bound and would let a pull request crash the process.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import yaml

from reviewbot.errors import BrokenFile
from reviewbot.location import Location

MAX_DEPTH = 100
MAX_VALUES = 2_000_000
MAX_CHARACTERS = 64_000_000
# Python cannot print a much longer one, and takes quadratic time to read one in base 60.
MAX_NUMBER_LENGTH = 1_000

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MERGE = object()
_CHARACTERS = {"`": "a backtick, as of a Markdown fence,"}
_TOO_DEEP = f"YAML nested past the limit of {MAX_DEPTH} levels"


class YamlMap(dict[Any, Any]):
    """A mapping that knows where each of its keys is written."""

    __slots__ = ("places", "where")

    def __init__(self, where: Location) -> None:
        self.where = where
        self.places: dict[Any, Location] = {}

    def at(self, key: Any) -> Location:
        """The key's line, or the mapping's own when the key is absent."""
        return self.places.get(key, self.where)

    def put(self, key: Any, value: Any, where: Location) -> None:
        self[key] = value
        self.places[key] = where


class YamlList(list[Any]):
    """A sequence that knows where each of its items is written."""

    __slots__ = ("places", "where")

    def __init__(self, where: Location) -> None:
        self.where = where
        self.places: list[Location] = []

    def at(self, index: int) -> Location:
        return self.places[index]


@dataclass(frozen=True)
class RepeatedKey:
    key: str
    where: Location
    depth: int


@dataclass(frozen=True)
class Document:
    """A parsed file. Readers share it, so copy `data` before changing it."""

    data: Any
    repeated: tuple[RepeatedKey, ...] = ()


def parse_yaml(text: str, path: str, first_line: int = 1, empty: object = None) -> Document:
    """Parse one document, or raise `BrokenFile`. `empty` stands for a value that is left out."""
    try:
        return _Builder(text, path, first_line, empty).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = ", ".join(filter(None, [error.context, error.problem]))
        line = mark.line + first_line if mark else 0
        if mark and (rest := "".join(text.split("\n")[mark.line :][:1])[mark.column :].strip()):
            problem += f", at {_CHARACTERS.get(rest[0], repr(rest[0]))} in column {mark.column + 1}"
        # libyaml scans ahead of the builder, and so may meet its own limit first.
        reason = _TOO_DEEP if "nesting depth" in problem else f"not valid YAML: {problem}"
        raise BrokenFile(reason, Location(path, line)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode(errors="replace")[: error.position].count(b"\n") + first_line
        raise BrokenFile(f"not valid YAML: {error.reason}", Location(path, line)) from None
    except UnicodeError:
        raise BrokenFile("not valid YAML: the text is not UTF-8", Location(path)) from None


class _Builder:
    def __init__(self, text: str, path: str, first_line: int, empty: object) -> None:
        self.loader: Any = _Loader(text)
        self.path = path
        self.first_line = first_line
        self.latest = Location(path, first_line)
        self.anchors: dict[str, tuple[Any, int, int, int]] = {}
        self.plain_scalars: dict[str, Any] = {"": empty}
        self.repeated: list[RepeatedKey] = []
        # Sizes as they would be with every alias written out.
        self.values = 0
        self.characters = 0
        self.deepest = 0

    def document(self) -> Document:
        next_event = self.loader.get_event
        next_event()
        if isinstance(next_event(), yaml.StreamEndEvent):
            return Document(None)
        data = self.value(next_event(), 0)
        next_event()
        if not isinstance(event := next_event(), yaml.StreamEndEvent):
            raise BrokenFile("not valid YAML: more than one document", self.where(event))
        return Document(data, tuple(self.repeated))

    def where(self, event: Any) -> Location:
        line = event.start_mark.line + self.first_line
        # A row has many keys on its line.
        if line != self.latest[1]:
            self.latest = Location(self.path, line)
        return self.latest

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event, depth)
        if event.anchor is None:
            return self.unanchored(event, kind, depth)
        values, characters, deepest = self.values, self.characters, self.deepest
        self.deepest = depth
        value = self.unanchored(event, kind, depth)
        size = (self.values - values, self.characters - characters, self.deepest - depth)
        self.anchors[event.anchor] = (value, *size)
        self.deepest = max(self.deepest, deepest)
        return value

    def unanchored(self, event: Any, kind: type, depth: int) -> Any:
        self.values += 1
        if kind is yaml.ScalarEvent:
            self.characters += len(event.value)
            return self.scalar(event)
        self.reach(depth + 1, event)
        if kind is yaml.MappingStartEvent:
            return self.mapping(event, depth + 1)
        return self.sequence(event, depth + 1)

    def reach(self, depth: int, event: Any) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise BrokenFile(_TOO_DEEP, self.where(event))
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise BrokenFile(f"YAML expands past the limit of {limit}", self.where(event))

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise BrokenFile(f"not valid YAML: undefined alias *{event.anchor}", self.where(event))
        value, values, characters, height = self.anchors[event.anchor]
        self.values += values
        self.characters += characters
        self.reach(depth + height, event)
        return value

    def scalar(self, event: Any) -> Any:
        text = event.value
        if event.tag not in (None, "!"):
            return self.construct(event.tag, event)
        if not event.implicit[0]:
            return text
        if text not in self.plain_scalars:
            tag = self.loader.resolve(yaml.ScalarNode, text, event.implicit)
            self.plain_scalars[text] = _MERGE if text == "<<" else self.construct(tag, event)
        return self.plain_scalars[text]

    def construct(self, tag: str, event: Any) -> Any:
        kind = tag.rpartition(":")[2]
        if kind in ("int", "float") and len(event.value) > MAX_NUMBER_LENGTH:
            reason = f"a number longer than the limit of {MAX_NUMBER_LENGTH:,} characters"
            raise BrokenFile(reason, self.where(event))
        node = yaml.ScalarNode(tag, event.value, event.start_mark, event.end_mark)
        try:
            return self.loader.construct_object(node, deep=True)
        except (ValueError, KeyError, AttributeError, IndexError, OverflowError):
            reason = f"not valid YAML: {event.value[:40]!r} is not a possible {kind}"
            raise BrokenFile(reason, self.where(event)) from None

    def member(self, event: Any, depth: int) -> Any:
        value = self.value(event, depth)
        if value is _MERGE:
            raise BrokenFile("not valid YAML: `<<` can only be a key", self.where(event))
        return value

    def sequence(self, start: Any, depth: int) -> YamlList:
        items = YamlList(self.where(start))
        while type(event := self.loader.get_event()) is not yaml.SequenceEndEvent:
            items.append(self.member(event, depth))
            items.places.append(self.where(event))
        return items

    def mapping(self, start: Any, depth: int) -> YamlMap:
        own = YamlMap(self.where(start))
        inherited: list[Any] = []
        while type(event := self.loader.get_event()) is not yaml.MappingEndEvent:
            key = self.value(event, depth)
            value = self.member(self.loader.get_event(), depth)
            if key is _MERGE:
                # Of a list of mappings, the first has precedence.
                inherited += reversed(value) if isinstance(value, list) else [value]
                continue
            if type(key) is not str:
                key = _plain_key(key, self.where(event))
            if key in own:
                self.repeated.append(RepeatedKey(str(key), self.where(event), depth))
            own.put(key, value, self.where(event))
        return _flattened([*inherited, own], own.where) if inherited else own


def _plain_key(key: Any, where: Location) -> Any:
    """One that JSON can hold, so a date becomes text."""
    if isinstance(key, dict | list):
        raise BrokenFile("not valid YAML: a key must be a scalar", where)
    return str(key) if isinstance(key, date | bytes) else key


def _flattened(layers: list[Any], where: Location) -> YamlMap:
    merged = YamlMap(where)
    for layer in layers:
        if not isinstance(layer, YamlMap):
            raise BrokenFile("not valid YAML: `<<` takes a mapping or a list of them", where)
        merged.update(layer)
        merged.places.update(layer.places)
    return merged


def overlay(base: YamlMap, over: YamlMap) -> YamlMap:
    """`over` laid on `base`: mappings merge, null deletes the key, anything else replaces."""
    merged = _flattened([base], base.where)
    for key, value in over.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, YamlMap) and isinstance(merged.get(key), YamlMap):
            merged.put(key, overlay(merged[key], value), over.at(key))
        else:
            merged.put(key, value, over.at(key))
    return merged


def descent(data: YamlMap, path: Iterable[Any]) -> Iterator[tuple[Any, Location]]:
    """Each value on the way down, from the top and as far as there is one, with its line."""
    value: Any = data
    where = data.where
    yield value, where
    for step in path:
        is_item = isinstance(value, YamlList) and step in range(len(value))
        if not (is_item or (isinstance(value, YamlMap) and step in value)):
            return
        where, value = value.at(step), value[step]
        yield value, where


def place_of(data: YamlMap, path: Iterable[Any]) -> Location:
    return list(descent(data, path))[-1][1]


def without(data: YamlMap, blank: object) -> YamlMap:
    """A copy that lacks the keys whose value is `blank`, in nested mappings too."""
    kept = YamlMap(data.where)
    for key, value in data.items():
        if value is not blank:
            inner = without(value, blank) if isinstance(value, YamlMap) else value
            kept.put(key, inner, data.at(key))
    return kept
