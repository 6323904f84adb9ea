"""The JSON Schema of a policy file. `python -m reviewbot.policy.schema` prints it."""

import json
from typing import Any

import msgspec

from reviewbot.policy.model import Policy

VERSION = 1

Schema = dict[str, Any]


def whole_schema() -> Schema:
    """What a policy must hold once it is merged with those that it extends."""
    generated = msgspec.json.schema(Policy)
    definitions = generated["$defs"]
    return {**definitions.pop("Policy"), "$defs": definitions}


def file_schema() -> Schema:
    """What one file may hold: any part of a policy, where null removes an inherited entry."""
    whole = whole_schema()
    partial = _partial(whole)
    own = {
        "version": {"description": "The version of this format.", "const": VERSION},
        "extends": {"description": "A shipped policy, or a file beside this.", "type": "string"},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **partial,
        "title": "reviewbot policy",
        "properties": own | partial["properties"],
        "$defs": {name: _nullable(_partial(part)) for name, part in whole["$defs"].items()},
    }


def _partial(schema: Schema) -> Schema:
    partial = {key: value for key, value in schema.items() if key != "required"}
    if "properties" in schema:
        members = schema["properties"].items()
        partial["properties"] = {name: _nullable(_partial(member)) for name, member in members}
    if isinstance(schema.get("additionalProperties"), dict):
        partial["additionalProperties"] = _nullable(_partial(schema["additionalProperties"]))
    return partial


def _nullable(schema: Schema) -> Schema:
    if "enum" in schema:
        return {**schema, "enum": [*schema["enum"], None]}
    if "type" in schema:
        return {**schema, "type": [schema["type"], "null"]}
    if "anyOf" in schema and {"type": "null"} not in schema["anyOf"]:
        return {**schema, "anyOf": [*schema["anyOf"], {"type": "null"}]}
    return schema


def published() -> str:
    return json.dumps(file_schema(), indent=2) + "\n"


if __name__ == "__main__":
    print(published(), end="")
