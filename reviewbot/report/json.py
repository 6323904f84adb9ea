"""The verdict as JSON. Fields may be added, never removed."""

import json
from typing import Any

from reviewbot.engine.finding import Finding
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.launch.diff import Changed, ConfigChange, PointRun
from reviewbot.location import Location
from reviewbot.unknown import spelled

SCHEMA = 1

Json = dict[str, Any]


def dumped(document: Json, indent: int | None = 2) -> str:
    """ASCII only, and with nothing that a job's log would take for a command."""
    return json.dumps(document, indent=indent, default=str).replace("##[", "#\\u0023[") + "\n"


def verdict_json(verdict: Verdict) -> str:
    return dumped(
        {
            "schema": SCHEMA,
            "verdict": verdict.status,
            "base": verdict.base,
            "head": verdict.head,
            "preview": verdict.is_preview,
            "needs_maintainer": verdict.needs_maintainer,
            "checks": list(map(result_data, verdict.results)),
            "notices": verdict.notices,
            "changes": list(map(change_data, verdict.changes)),
            "not_covered": verdict.not_covered,
            "turned_off": verdict.turned_off,
        }
    )


def result_data(result: Result) -> Json:
    return {
        "id": result.id,
        "number": result.number,
        "title": result.title,
        "status": result.status,
        "advisory": result.advisory,
        "summary": result.summary,
        "findings": [_finding(finding, result) for finding in result.findings],
    }


def _finding(finding: Finding, result: Result) -> Json:
    return {
        "code": result.code_of(finding),
        "subject": finding.subject,
        "status": finding.status,
        "message": finding.message,
        "fix": finding.fix,
        **place_data(finding.where),
        "configs": finding.configs,
        "points": [f"{point.config} {point.label}" for point in finding.points],
        "needs_maintainer": finding.needs_maintainer,
        "actor": result.actor_of(finding) if finding.status.is_problem else None,
        "origin": finding.origin,
        "external": finding.external,
        "table": finding.table,
        "links": [{"text": link.text, "url": link.url} for link in finding.links],
    }


def place_data(where: Location | None) -> Json:
    return {"path": where and where.path, "line": (where and where.line) or None}


def change_data(change: ConfigChange) -> Json:
    return {
        "config": change.config,
        "added": list(map(_run, change.added)),
        "removed": list(map(_run, change.removed)),
        "changed": list(map(_changed, change.changed)),
    }


def _run(run: PointRun) -> Json:
    return {"scenario": run.point.scenario, "label": run.label, "conc": run.conc}


def _changed(changed: Changed) -> Json:
    difference = changed.difference
    return {
        "kind": difference.kind,
        "role": difference.role or None,
        "name": spelled(difference.name),
        "before": difference.before and spelled(difference.before),
        "after": difference.after and spelled(difference.after),
        **place_data(difference.where),
        "points": [point.label for point in changed.points],
    }
