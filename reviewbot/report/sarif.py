"""The verdict as SARIF 2.1.0, for code scanning."""

import hashlib
import re
from collections import Counter
from importlib.metadata import version
from urllib.parse import quote

from reviewbot.engine.finding import COMMON_CODES, Finding, Status
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.location import Location
from reviewbot.report.json import Json, dumped
from reviewbot.report.wording import touched

_LEVELS = {Status.FAIL: "error", Status.UNVERIFIED: "error", Status.WARN: "warning"}
# Code scanning refuses a result without a place.
_NOWHERE = Location(".")


def verdict_sarif(verdict: Verdict) -> str:
    found = [(f, r) for r in verdict.results for f in r.findings if f.status in _LEVELS]
    rules = {result.code_of(finding): _rule(finding, result) for finding, result in found}
    seen: Counter[str] = Counter()
    results = [_result(f, r, [*rules].index(r.code_of(f)), seen) for f, r in found]
    driver = {"name": "reviewbot", "version": version("reviewbot"), "rules": [*rules.values()]}
    notices = [{"level": "warning", "message": {"text": text}} for text in verdict.notices]
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not verdict.is_outage, "toolExecutionNotifications": notices}
        ],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return dumped({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _rule(finding: Finding, result: Result) -> Json:
    """Nothing here comes from the repository, so it is the same for every alert."""
    meaning = {**COMMON_CODES, **result.meanings}.get(finding.code, "")
    source = f"Found by reviewbot's check `{result.id}` ({result.title}, rule {result.number})."
    return {
        "id": result.code_of(finding),
        "shortDescription": {"text": f"{result.title}: {finding.code.replace('-', ' ')}"},
        "fullDescription": {"text": f"{meaning} {source}".strip()},
        "help": {
            "text": "The alert's message says what is wrong and how to fix it. "
            f"`reviewbot audit --only {result.id}` shows it in a clone, "
            "and reviewbot's docs/checks.md describes the rule."
        },
    }


def _result(finding: Finding, result: Result, index: int, seen: Counter[str]) -> Json:
    where = finding.where or next((point.where for point in finding.points), _NOWHERE)
    parts = [
        "Could not verify." if finding.status is Status.UNVERIFIED else "",
        finding.message,
        f"For {touched(finding.points)}." if finding.points else "",
        finding.fix,
    ]
    # Square brackets would start a link, and a backslash would escape what follows it.
    text = re.sub(r"[][\\]", r"\\\g<0>", " ".join(filter(None, parts)))
    cause = repr((result.id, *finding.cause)).encode(errors="replace")
    digest = hashlib.sha256(cause).hexdigest()[:32]
    seen[digest] += 1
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
        # Code scanning reads only the first, and takes alerts that share it for one.
        "partialFingerprints": {
            "primaryLocationLineHash": f"{digest[:16]}:{seen[digest]}",
            "reviewbot/v2": digest,
        },
        "properties": {"check": result.id, "status": finding.status, "configs": finding.configs},
    }
