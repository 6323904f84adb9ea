"""Checking what a user wrote in a policy file, and naming the line that is wrong."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from datetime import date
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.policy.schema import VERSION, Schema, file_schema, whole_schema
from reviewbot.text import shortened
from reviewbot.yamlfile import YamlList, YamlMap, parse_yaml

_TYPES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}
# What a word processor or a Chinese keyboard puts in place of YAML's own punctuation.
_TYPED = str.maketrans("\u00a0\u202f\u3000“”‘’，［］｛｝＃", "   \"\"'',[]{}#")
_QUOTED_OR_REST = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|[^"']+|.""")
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def read_written(text: str, path: str) -> YamlMap:
    """One policy file. Raises `BrokenFile` at the first line that breaks the schema."""
    document = parse_yaml(_tidied(text), path)
    for repeat in document.repeated:
        raise BrokenFile(f"`{repeat.key}` is set twice, so one would be lost", repeat.where)
    if document.data is None:
        return YamlMap(Location(path, 1))
    if not isinstance(document.data, YamlMap):
        raise BrokenFile("a policy must be a mapping", Location(path, 1))
    if fault := _first_fault(document.data, file_schema()):
        raise fault
    return document.data


def fault_of_merged(merged: YamlMap) -> BrokenFile | None:
    """What is lacking once every file is laid on its parent."""
    return _first_fault(merged, whole_schema())


def parent_path(path: str, parent: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), parent))


def _tidied(text: str) -> str:
    """Text in straight quotes is meant as it stands."""

    def tidy(match: re.Match[str]) -> str:
        return match[1] or re.sub("： ?", ": ", match[0].translate(_TYPED))

    return _INDENT.sub(lambda indent: indent[0].expandtabs(4), _QUOTED_OR_REST.sub(tidy, text))


def _first_fault(data: YamlMap, schema: Schema) -> BrokenFile | None:
    validator = Draft202012Validator(schema, format_checker=FormatChecker(["date"]))
    faults = [_fault(error, data) for error in validator.iter_errors(_as_json(data))]
    return min(faults, key=lambda fault: (fault.where, fault.reason), default=None)


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    return value.isoformat() if isinstance(value, date) else value


def _fault(error: ValidationError, data: YamlMap) -> BrokenFile:
    path = list(error.absolute_path)
    schema: Any = error.schema
    instance: Any = error.instance
    *_, parent, (_, where) = [(data, data.where), *_walk(data, path)]
    if error.validator == "additionalProperties":
        key = next(key for key in instance if key not in schema["properties"])
        *_, (_, where) = _walk(data, [*path, key])
        hint = _hint(key, schema["properties"]) or f" There are: {', '.join(schema['properties'])}."
        return BrokenFile(f"unknown key `{_dotted([*path, key])}`.{hint}", where)
    if error.validator == "required":
        key = next(key for key in schema["required"] if key not in instance)
        siblings = parent[0] if path and isinstance(parent[0], dict) else ()
        hint = _hint(path[-1], siblings) if siblings else ""
        return BrokenFile(f"`{_dotted([*path, key])}` is missing.{hint}", where)
    if path == ["version"] and str(instance) == str(VERSION):
        return BrokenFile(f"write `version: {VERSION}` without quotes", where)
    if path == ["version"]:
        return BrokenFile(f"this reviewbot reads policies of version {VERSION} only", where)
    wanted = " or ".join(_wanted(schema)) if error.validator != "minimum" else ""
    found = shortened(repr(instance), 60)
    problem = f"must be {wanted}, not {found}" if wanted else f"is wrong: {error.message}"
    return BrokenFile(f"`{_dotted(path)}` {problem}", where)


def _walk(data: YamlMap, path: list[Any]) -> Iterator[tuple[Any, Location]]:
    """Each value on the way down, from the top, with its line."""
    value: Any = data
    where = data.where
    yield value, where
    for step in path:
        if isinstance(value, YamlMap | YamlList):
            where = value.at(step)
        value = value[step]
        yield value, where


def _wanted(schema: Schema) -> Iterator[str]:
    for option in schema.get("anyOf", ()):
        yield from _wanted(option)
    if "enum" in schema:
        yield from (f"`{value}`" for value in schema["enum"] if value is not None)
    elif schema.get("format") == "date":
        yield "a date (YYYY-MM-DD)"
    elif "type" in schema:
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        yield from (_TYPES[name] for name in types if name in _TYPES)


def _hint(key: object, known: Iterable[object]) -> str:
    near = get_close_matches(str(key), [str(name) for name in known if name != key], n=1)
    return f" Did you mean `{near[0]}`?" if near else ""


def _dotted(path: Iterable[object]) -> str:
    return ".".join(map(str, path))
