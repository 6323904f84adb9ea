"""Checking what a user wrote in a policy file, and naming the line that is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError
from pydantic_core import ErrorDetails

from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.policy.load import sections_of
from reviewbot.policy.schema import VERSION, Schema, file_schema
from reviewbot.policy.typed import spellings, typed_marks
from reviewbot.text import shortened
from reviewbot.yamlfile import YamlMap, descent, overlay, parse_yaml, place_of, without

_TYPES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}
_WORDED = ("type", "enum", "format", "anyOf")
_FORMATS = {"date": "a date (YYYY-MM-DD)", "regex": "a regular expression"}
# Marks a key that has no value, which unlike a written `null` changes nothing.
_EMPTY = object()


def read_written(text: str, path: str, parent_of: Callable[[YamlMap], YamlMap]) -> YamlMap:
    """One policy file, laid on its parent. Raises `BrokenFile` at the first line that is wrong."""
    readings, faults, candidates = [], {}, spellings(text)
    for spelling in dict.fromkeys(candidates):
        try:
            layer = _parsed(spelling, path)
            readings.append((typed_marks(layer), _laid(layer, parent_of(without(layer, _EMPTY)))))
        except BrokenFile as fault:
            faults[spelling] = fault
        else:
            if not readings[-1][0]:
                break
    if readings:
        return min(readings, key=lambda reading: reading[0])[1]
    # A spelling that stops earlier than another has only met typed punctuation. The last one
    # alters prose, so its faults may be of its own making.
    stops = (faults[spelling] for spelling in reversed(candidates[:-1]))
    raise max(stops, key=lambda fault: fault.where or Location(path))


def _parsed(text: str, path: str) -> YamlMap:
    document = parse_yaml(text, path, empty=_EMPTY)
    for repeat in document.repeated:
        raise BrokenFile(f"`{repeat.key}` is set twice, so one would be lost", repeat.where)
    data = YamlMap(Location(path, 1)) if document.data in (None, _EMPTY) else document.data
    if not isinstance(data, YamlMap):
        raise BrokenFile("a policy must be a mapping", Location(path, 1))
    return data


def _laid(layer: YamlMap, parent: YamlMap) -> YamlMap:
    """A file may hold the settings of any check that ships, or that it or its parent names."""
    named = layer["checks"] if isinstance(layer.get("checks"), dict) else ()
    schema = file_schema(sections_of([*parent.get("checks", ()), *named]))
    formats = FormatChecker(["date"])
    formats.checks("regex", (re.error, OverflowError, RecursionError))(_is_regex)
    validator = Draft202012Validator(schema, format_checker=formats)
    if faults := [_fault(error, layer) for error in validator.iter_errors(_as_json(layer))]:
        raise min(faults, key=lambda fault: (fault.where, fault.reason))
    # A null that has nothing to remove leaves the default.
    merged = without(overlay(parent, without(layer, _EMPTY)), None)
    for key in ("version", "extends"):
        merged.pop(key, None)
    return merged


def _is_regex(value: object) -> bool:
    return not isinstance(value, str) or bool(re.compile(value))


def fault_of_merged(error: ErrorDetails, section: str, merged: YamlMap) -> BrokenFile:
    """What is lacking or wrong once every file is laid on its parent."""
    path = [*filter(None, [section]), *error["loc"]]
    steps = list(descent(merged, path))
    if error["type"] != "missing":
        return BrokenFile(f"`{_dotted(path)}` is wrong: {error['msg']}", steps[-1][1])
    hint = _hint(path[-2], steps[-2][0]) if len(steps) > 1 else ""
    return BrokenFile(f"`{_dotted(path)}` is missing.{hint}", steps[-1][1])


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    if value is _EMPTY:
        return None
    return value.isoformat() if isinstance(value, date) else value


def _fault(error: ValidationError, data: YamlMap) -> BrokenFile:
    path = list(error.absolute_path)
    schema: Any = error.schema
    instance: Any = error.instance
    where = place_of(data, path)
    if error.validator == "additionalProperties":
        key = next(key for key in instance if key not in schema["properties"])
        where = place_of(data, [*path, key])
        hint = _hint(key, schema["properties"]) or f" There are: {', '.join(schema['properties'])}."
        return BrokenFile(f"unknown key `{_dotted([*path, key])}`.{hint}", where)
    if path == ["version"] and str(instance) == str(VERSION):
        return BrokenFile(f"write `version: {VERSION}` without quotes", where)
    if path == ["version"]:
        return BrokenFile(f"this reviewbot reads policies of version {VERSION} only", where)
    wanted = " or ".join(_wanted(schema)) if error.validator in _WORDED else ""
    if error.validator == "pattern":
        wanted = schema.get("description", "")
    found = shortened(repr(instance), 60)
    problem = f"must be {wanted}, not {found}" if wanted else f"is wrong: {error.message}"
    return BrokenFile(f"`{_dotted(path)}` {problem}", where)


def _wanted(schema: Schema) -> Iterator[str]:
    for option in schema.get("anyOf", ()):
        yield from _wanted(option)
    if "enum" in schema:
        yield from (f"`{value}`" for value in schema["enum"] if value is not None)
    elif schema.get("format") in _FORMATS:
        yield _FORMATS[schema["format"]]
    elif "type" in schema:
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        yield from (_TYPES[name] for name in types if name in _TYPES)


def _hint(key: object, known: Iterable[object]) -> str:
    near = get_close_matches(str(key), [str(name) for name in known if name != key], n=1)
    return f" Did you mean `{near[0]}`?" if near else ""


def _dotted(path: Iterable[object]) -> str:
    return ".".join(map(str, path))
