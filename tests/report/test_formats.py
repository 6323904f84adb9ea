import json
import re
from dataclasses import replace

import click
import pytest

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.steps import Actor, Step
from reviewbot.location import Location
from reviewbot.report.formats import render
from reviewbot.report.text import verdict_text
from tests.report.samples import FAILURE, VERDICT, result


@pytest.mark.parametrize("format_name", ["text", "markdown", "json", "sarif"])
def test_no_format_lets_text_act(format_name):
    text = "x\n::error::a \x1b]0;title\x07 ##[error]b " + "word " * 15 + "::stop-commands::c " * 9
    finding = Finding(Status.FAIL, text, text, Location(text, 1), table=((text,), (text,)))
    verdict = replace(VERDICT, results=(result(0, finding),), notices=(text,))
    assert not re.search(r"(?m)^\s*::|##\[|\x07|\x1b\]", render(verdict, format_name))


def test_json_has_the_fields_of_the_contract():
    report = json.loads(render(VERDICT, "json"))
    top = {"schema": 1, "verdict": "fail", "base": "b" * 40, "head": "a" * 40}
    check = {"id": "check-3", "number": 3, "status": "fail", "summary": "The cache is `fp8`."}
    finding = {
        "status": "fail",
        "message": "The cache is `fp8`.",
        "fix": "Remove it.",
        "path": "a b.yaml",
        "line": 7,
        "configs": ["demo-fp8-b200-sglang"],
        "needs_maintainer": False,
        "actor": "author",
        "origin": "new",
    }
    assert top.items() <= report.items()
    assert check.items() <= report["checks"][2].items()
    assert finding.items() <= report["checks"][2]["findings"][0].items()


def test_sarif_places_each_problem_and_survives_a_moved_line():
    def results(verdict):
        return json.loads(render(verdict, "sarif"))["runs"][0]["results"]

    warning, error = results(VERDICT)
    assert (warning["level"], error["level"], error["ruleId"]) == (
        "warning",
        "error",
        "check-3/violation",
    )
    place = {"artifactLocation": {"uri": "a%20b.yaml"}, "region": {"startLine": 7}}
    assert error["locations"] == [{"physicalLocation": place}]
    moved = result(3, replace(FAILURE, where=Location("a b.yaml", 90)))
    (again,) = results(replace(VERDICT, results=(moved,)))
    assert again["partialFingerprints"] == error["partialFingerprints"]


@pytest.mark.parametrize("format_name", ["text", "markdown"])
def test_what_reads_alike_is_said_once_with_every_place(format_name):
    twins = [replace(FAILURE, where=Location(f"{n}.yaml", 7)) for n in range(6)]
    other = replace(FAILURE, message="The cache is small.", table=(), links=())
    report = render(replace(VERDICT, results=(result(3, *twins, other),)), format_name)
    once = ["The cache is `fp8`", "Remove it.", "2 points of", "example.com/r"]
    once += [str(twin.where) for twin in twins]
    assert [report.count(words) for words in once] == [1] * len(once)


@pytest.mark.parametrize("format_name", ["text", "markdown"])
def test_a_local_run_gives_each_reason_for_skipping_once(format_name):
    skipped = [replace(result(n), status=Status.SKIPPED, summary="No network.") for n in (1, 2)]
    in_part = result(3, Finding(Status.SKIPPED, "No network."))
    report = render(replace(VERDICT, results=(*skipped, in_part)), format_name)
    assert "This is a preview. Skipped: check-1, check-2, part of check-3 (no network)." in report
    assert report.lower().count("no network") == 1


def test_the_terminal_has_colour_and_the_gates_steps():
    step = Step("Nobody has signed.", Actor.SIGNER, "Sign off.", ("owner",))
    report = verdict_text(VERDICT, steps=[step])
    assert report.startswith(click.style("Rejected: the author must act", fg="red", bold=True))
    assert re.findall(r"(?m)^[A-Z]{4}\b", click.unstyle(report)) == ["FAIL", "WAIT", "WARN"]
    assert "signer @owner: Sign off." in report
