"""The JSON Schema of a policy file. `python -m reviewbot.policy.schema` prints it."""

import json
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from reviewbot.policy.load import sections_of
from reviewbot.policy.model import Policy
from reviewbot.policy.section import Section

VERSION = 1

Schema = dict[str, Any]


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


@cache
def file_schema(sections: tuple[type[Section], ...]) -> Schema:
    """What one file may hold: any part of a policy, where null removes an inherited entry."""
    kinds: list[type[Section]] = [Policy, *sections]
    references, generated = models_json_schema(
        [(kind, "validation") for kind in kinds], schema_generator=_Untitled
    )
    definitions = generated["$defs"]
    whole = definitions.pop(_name(references[Policy, "validation"]))
    for kind in sections:
        # The first type to claim a key takes in the members of the later ones.
        own = references[kind, "validation"]
        first = whole["properties"].setdefault(kind.KEY, own)
        if first != own:
            definitions[_name(first)]["properties"] |= definitions.pop(_name(own))["properties"]
    whole["properties"] = {
        "version": {"description": "The version of this format.", "enum": [VERSION, None]},
        "extends": {"description": "A shipped policy, or a file beside this.", "type": "string"},
        **whole["properties"],
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **_partial(whole),
        "title": "reviewbot policy",
        "$defs": {name: _nullable(_partial(part)) for name, part in definitions.items()},
    }


def _name(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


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
        schema = {**schema, "enum": [*schema["enum"], None]}
    if "type" in schema:
        return {**schema, "type": [schema["type"], "null"]}
    if "anyOf" in schema and {"type": "null"} not in schema["anyOf"]:
        return {**schema, "anyOf": [*schema["anyOf"], {"type": "null"}]}
    return schema


def published() -> str:
    return json.dumps(file_schema(sections_of(())), indent=2) + "\n"


if __name__ == "__main__":
    print(published(), end="")
