"""The verdict as SARIF 2.1.0, for code scanning."""

import hashlib
from importlib.metadata import version
from urllib.parse import quote

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.location import Location
from reviewbot.report.json import Json, dumped
from reviewbot.report.wording import touched

_LEVELS = {Status.FAIL: "error", Status.UNVERIFIED: "error", Status.WARN: "warning"}
# Code scanning refuses a result without a place.
_NOWHERE = Location(".")


def verdict_sarif(verdict: Verdict) -> str:
    found = [(f, r) for r in verdict.results for f in r.findings if f.status in _LEVELS]
    titles = {result.code_of(finding): result.title for finding, result in found}
    rules = [{"id": code, "shortDescription": {"text": title}} for code, title in titles.items()]
    results = [_result(f, r, [*titles].index(r.code_of(f))) for f, r in found]
    notices = [{"level": "warning", "message": {"text": text}} for text in verdict.notices]
    run = {
        "tool": {"driver": {"name": "reviewbot", "version": version("reviewbot"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not verdict.is_outage, "toolExecutionNotifications": notices}
        ],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return dumped({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, result: Result, index: int) -> Json:
    where = finding.where or next((point.where for point in finding.points), _NOWHERE)
    parts = [
        "Could not verify." if finding.status is Status.UNVERIFIED else "",
        finding.message,
        f"For {touched(finding.points)}." if finding.points else "",
        finding.fix,
    ]
    # Square brackets would start a link.
    text = " ".join(filter(None, parts)).replace("[", r"\[").replace("]", r"\]")
    cause = repr((result.id, *finding.cause)).encode(errors="replace")
    return {
        "ruleId": result.code_of(finding),
        "ruleIndex": index,
        "level": "warning" if result.advisory else _LEVELS[finding.status],
        "message": {"text": text},
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": quote(where.path, errors="replace")},
                    "region": {"startLine": where.line or 1},
                }
            }
        ],
        "partialFingerprints": {"reviewbot/v2": hashlib.sha256(cause).hexdigest()[:32]},
        "properties": {"check": result.id, "status": finding.status, "configs": finding.configs},
    }
