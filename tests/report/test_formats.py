import json
import re
from dataclasses import replace

import click
import pytest

from reviewbot.engine.finding import Finding, Link, Status
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.facts.scope import launch_changes
from reviewbot.location import Location
from reviewbot.report.formats import render
from reviewbot.report.markdown import verdict_comment
from tests.support.repo import PROJECT, RECIPE, edited, facts_of

FACTS = facts_of(PROJECT, edited(PROJECT, RECIPE, "0.85", "0.9"))
FAILURE = Finding(
    Status.FAIL,
    "The cache is `fp8`.",
    "Remove it.",
    Location("a b.yaml", 7),
    FACTS.head.points,
    table=(("Setting", "This PR"), ("`kv`", "`fp8`")),
    links=(Link("recipe", "https://example.com/r"),),
)


def result(number, *findings, **fields):
    blank = Result(f"check-{number}", number, f"Title {number}", Status.PASS, "", **fields)
    return concluded(blank, findings, "Fine.")


VERDICT = Verdict(
    base="b" * 40,
    head="a" * 40,
    results=(result(0), result(1, Finding(Status.WARN, "Hm.")), result(3, FAILURE)),
    not_covered="code quality",
    signer="nvidia-owner",
    changes=launch_changes(FACTS),
)


def test_the_terminal_report():
    assert click.unstyle(render(VERDICT, "text")) == (
        """\
PASS  0 check-0  Fine.

WARN 1 check-1: Title 1
  - Hm.

FAIL 3 check-3: Title 3
  - The cache is `fp8`.
      Setting  This PR
      kv       fp8
    at:   a b.yaml:7
    for:  2 points of demo-fp8-b200-sglang (tp8 c4,8)
    see:  https://example.com/r (recipe)
    fix:  Remove it.

REJECTED at aaaaaaaaa: 1 failed, 1 warned, 1 passed.
No check covers: code quality.
"""
    )


def test_the_comment():
    assert verdict_comment(VERDICT, "issuecomment-1", "https://example.com/blob") == (
        f"""\
<!-- codeowner-signoff-verify signoff=issuecomment-1 -->
## ❌❌❌ **REJECTED** ❌❌❌

@nvidia-owner: this sign-off cannot be accepted as things stand.

❌ Check 3 (check-3): FAIL — The cache is `fp8`.

| Setting | This PR |
| --- | --- |
| `kv` | `fp8` |

- At [`a b.yaml:7`](https://example.com/blob/a%20b.yaml#L7)
- For 2 points of `demo-fp8-b200-sglang` (tp8 c4,8)
- See [recipe](https://example.com/r)
- **Fix:** Remove it.

⚠️ Check 1 (check-1): WARN — Hm.

<details>
<summary>Passed and not applicable checks</summary>

✅ Check 0 (check-0): PASS — Fine.

</details>

<details>
<summary>What this pull request changes</summary>

- `demo-fp8-b200-sglang`
  - argument `--mem-fraction-static`: `0.85` → `0.9` \
([`{RECIPE}:12`](https://example.com/blob/{RECIPE}#L12))

</details>

Assessed commit: `{"a" * 40}`.

No check covers: code quality.
"""
    )


@pytest.mark.parametrize(("advisory", "row"), [(False, "FAIL"), (True, "WARN")])
def test_an_unverified_row_says_so(advisory, row):
    unverified = result(2, Finding(Status.UNVERIFIED, "It expired."), advisory=advisory)
    comment = verdict_comment(replace(VERDICT, results=(unverified,)))
    assert f"{row} — Could not verify. It expired." in comment


@pytest.mark.parametrize("letter", ["x", "\x00", "😀", "<"])
def test_a_long_verdict_loses_detail_but_no_row(letter):
    many = [replace(FAILURE, message=f"{n} {letter * 5000}") for n in range(60)]
    comment = verdict_comment(replace(VERDICT, results=tuple(result(n, *many) for n in range(19))))
    assert len(comment.encode("utf-16-le")) // 2 < 65_536
    assert re.findall(r"(?m)^❌ Check (\d+)", comment) == [str(n) for n in range(19)]
    assert "Details were cut" in comment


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
def test_a_cause_that_stops_several_checks_is_spelled_out_once(format_name):
    report = render(replace(VERDICT, results=(result(3, FAILURE), result(8, FAILURE))), format_name)
    assert (report.count("The cache is"), report.count("Remove it.")) == (2, 1)
