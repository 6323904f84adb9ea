"""Checking requests and replies against GitHub's own OpenAPI description.

`GITHUB_OPENAPI` names `generated/api.github.com.json` of the npm package `@octokit/openapi`.
"""

import json
import os
from functools import cache
from pathlib import Path

MISSING = "GITHUB_OPENAPI does not name GitHub's OpenAPI description"


@cache
def description():
    path = os.environ.get("GITHUB_OPENAPI")
    return json.loads(Path(path).read_bytes()) if path else None


def departures(verb, template, query, sent, status, reply):
    """How one exchange departs from the description. Bodies are JSON text, or empty."""
    if description() is None:
        return []
    operation = description()["paths"][template][verb.lower()]
    names = {_resolved(each)["name"] for each in operation.get("parameters", ())}
    found = [f"there is no parameter {name}" for name in query if name not in names]
    if sent:
        found += _errors(verb, template, None, sent)
    if str(status) in operation["responses"]:
        found += _errors(verb, template, str(status), reply) if reply else []
    elif status < 400:
        # Few operations list their errors.
        found.append(f"the status {status} is not documented")
    return [f"{verb} {template}: {each}" for each in found]


@cache
def _errors(verb, template, status, body):
    from openapi_schema_validator import OAS30Validator

    operation = description()["paths"][template][verb.lower()]
    part = _resolved(operation["responses"][status] if status else operation["requestBody"])
    schema = part.get("content", {}).get("application/json", {}).get("schema", {})
    validator = OAS30Validator({**schema, "components": description()["components"]})
    return [f"{e.json_path}: {e.message[:200]}" for e in validator.iter_errors(json.loads(body))]


def _resolved(part):
    if "$ref" not in part:
        return part
    _, _, kind, name = part["$ref"].split("/")
    return description()["components"][kind][name]
