"""One text for each value, and JSON or YAML in which some parts are unknown."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from reviewbot.errors import BrokenFile
from reviewbot.unknown import PART
from reviewbot.yamlfile import MAX_DEPTH, parse_yaml

# A dotted path inside a mapping, and the text of the value there.
Pairs = tuple[tuple[str, str], ...]

_DECIMAL = re.compile(r"-?\d{1,15}\.\d{1,15}", re.ASCII)
# Digits are valid both bare and inside quotes, so they can stand in for any unknown part.
_MASK = "7391846205"
_MASKED = re.compile(_MASK + r"(\d{7})", re.ASCII)
_BOOLEAN_VARIABLES = {"true": "1", "yes": "1", "y": "1", "false": "0", "no": "0"}


def flag_value(text: str) -> str:
    """`True` is `true`, `0.90` is `0.9`, and a JSON list loses its blanks."""
    if text.lower() in ("true", "false"):
        return text.lower()
    if _DECIMAL.fullmatch(text):
        return text.rstrip("0").rstrip(".")
    if text.startswith("["):
        try:
            return _text(json.loads(text))
        except (ValueError, RecursionError):
            return text
    return text


def variable_value(text: str) -> str:
    return _BOOLEAN_VARIABLES.get(text.lower()) or flag_value(text)


def items_of(value: str) -> list[str]:
    """The items of a list value; any other value is its own only item."""
    try:
        parsed = json.loads(value)
    except (ValueError, RecursionError):
        return [value]
    return [_text(item) for item in parsed] if isinstance(parsed, list) else [value]


@lru_cache(maxsize=4096)
def json_pairs(text: str) -> Pairs | None:
    """The leaves of a JSON object; None if `text` is not one."""
    masked, parts = _masked(text)
    try:
        return _unmasked(json.loads(masked), parts)
    except (ValueError, RecursionError):
        return None


@lru_cache(maxsize=1024)
def yaml_pairs(text: str) -> Pairs | None:
    """The leaves of a YAML mapping; None if `text` is not one."""
    masked, parts = _masked(text)
    try:
        data = parse_yaml(masked, "").data
        return () if data is None else _unmasked(data, parts)
    except (BrokenFile, ValueError, TypeError):
        return None


def _masked(text: str) -> tuple[str, list[str]]:
    parts: list[str] = []

    def mask(match: re.Match[str]) -> str:
        parts.append(match[0])
        return f"{_MASK}{len(parts) - 1:07}"

    return PART.sub(mask, text), parts


def _unmasked(data: object, parts: list[str]) -> Pairs | None:
    if not isinstance(data, Mapping):
        return None

    def part(match: re.Match[str]) -> str:
        return parts[int(match[1])] if int(match[1]) < len(parts) else match[0]

    pairs = tuple(_leaves(data, "", 0))
    if not parts:
        return pairs
    if any(_MASK in path for path, _ in pairs):
        return None
    return tuple((path, _MASKED.sub(part, value)) for path, value in pairs)


def _leaves(data: Mapping[object, object], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    for key, value in data.items():
        if isinstance(value, Mapping) and value:
            yield from _leaves(value, f"{prefix}{key}.", depth + 1)
        else:
            yield f"{prefix}{key}", _text(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=str)
