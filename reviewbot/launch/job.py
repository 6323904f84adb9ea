"""The variables that the workflow gives the job of a point."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.paths import WORKSPACE
from reviewbot.unknown import unknown, without_marks

EVAL_SWITCHES = ("EVAL_ONLY", "RUN_EVAL")

_HOST = {"GITHUB_WORKSPACE": WORKSPACE, "HOME": "/runner/home", "PATH": unknown("$PATH")}


def job_variables(project: Project, point: Point, eval_only: bool) -> dict[str, str]:
    policy = project.policy.scripts
    workflow = policy.workflow
    values = {name: unknown(f"${name}") for name in policy.host_variables} | _HOST
    values |= workflow.constants | (workflow.agentic if point.agentic else {})
    values |= {workflow.renamed.get(name, name): text for name, text in _fields(point.fields, "")}
    values |= dict.fromkeys(EVAL_SWITCHES, _text(eval_only))
    if point.multinode:
        values["IS_MULTINODE"] = "true"
        values["CONC_LIST"] = " ".join(map(str, point.concurrencies))
        values["CONC"] = str(point.concurrencies[0]) if point.agentic else ""
    elif isinstance(tp := point.fields.get("tp"), int):
        values["GPU_COUNT"] = str(tp * point.fields.get("pp", 1) * point.fields.get("pcp-size", 1))
    return values


def _fields(fields: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        name = prefix + str(key).upper().replace("-", "_")
        if key in WORKER_BLOCKS and isinstance(value, Mapping):
            yield from _fields(value, f"{name}_")
        elif isinstance(value, Mapping):
            yield name, _text(value.get("name", ""))
            yield f"{name}_METADATA", _text(json.dumps(value, indent=2, default=str, skipkeys=True))
        elif not isinstance(value, list):
            yield name, _text(value)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else without_marks(str(value))
