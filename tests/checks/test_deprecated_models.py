from datetime import date

import pytest

from reviewbot.benchmarks.models.read import parse_model_list
from reviewbot.policy.load import shipped_policy
from tests.support import ROOT
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import MASTER, PROJECT, judge, submitting, told

MODELS = "MODELS.md"
TREES = ROOT.parent / "shared/corpus/trees"


def page(active="Agentic coding", deprecated="", above="", prefix="demo"):
    return f"""\
{above}

## Support

| Model | Prefix | Date added | Active scenarios | Deprecated scenarios |
|---|---|---|---|---|
| Demo | `{prefix}` | 2026-01-05 | {active} | {deprecated} |
"""


def judged(text, files=PROJECT, proposed=None, **options):
    base, head = {**files, MODELS: text}, {**files, MODELS: proposed or text}
    return judge("deprecated-models", base, submitting(head), **options)


@pytest.mark.parametrize(
    ("active", "deprecated", "status"),
    [
        ("Agentic coding", "Single-turn 1k1k, Single-turn 8k1k (removed 2026-03-01)", "pass"),
        ("Agentic coding, limited to fp8/fp4", "all bf16 recipes", "pass"),
        ("Agentic coding (SGLang MTP; golden AL curve `demo.yaml`)", "", "pass"),
        ("B200 SGLang only: Agentic coding", "", "pass"),
        ("None (retired 2026-06-01)", "Agentic coding", "fail"),
        ("Single-turn 8k1k", "Agentic coding (removed 2026-06-01)", "fail"),
        ("Agentic coding, limited to fp4", "", "fail"),
        ("H200 vLLM only: Agentic coding", "", "fail"),
        ("Single-turn 8k1k", "", "fail"),
    ],
)
def test_the_row_decides(active, deprecated, status):
    assert judged(page(active, deprecated)).status == status


def test_a_failure_quotes_the_row():
    (finding,) = judged(page("None (retired 2026-06-01)")).findings
    assert "MODELS.md:7" in finding.message
    assert "None (retired 2026-06-01)" in finding.message
    assert finding.where == (MASTER, 4)


@pytest.mark.parametrize(
    "above",
    [
        "**Monday, August 3, 2026** is the last day for Agentic coding on Demo (`demo`).",
        "3 August 2026 is the last day for what is listed below.\n\n"
        "| Model | Deprecated |\n|---|---|\n| Demo (`demo`) | All fp8 recipes |",
        "| Scenario | Status |\n|---|---|\n| Agentic coding | Deprecated since 2026-08-04 |",
    ],
)
def test_a_last_day_is_still_allowed(above):
    days = (date(2026, 8, 3), date(2026, 8, 4))
    assert [judged(page(above=above), as_of=day).status for day in days] == ["pass", "fail"]


def test_the_launch_tells_the_arm():
    text, row = page("Agentic coding (MTP only)"), {"spec-decoding": "mtp"}
    assert judged(text, project(aggregated(DRAFTING), row=row)).status == "pass"
    (finding,) = judged(text, project(aggregated())).findings
    assert (finding.status, finding.code) == ("fail", "deprecated")
    assert "without speculative decoding" in finding.message


def test_an_arm_that_cannot_be_read_is_unverified():
    files = project(aggregated(), row={"srt-recipe": "absent.yaml"})
    assert told(judged(page("Agentic coding (MTP only)"), files)) == "unverified: broken"
    assert judged(page(), files).status == "pass"


def test_a_qualifier_that_is_not_understood_is_quoted():
    (finding,) = judged(page("Agentic coding (liquid-cooled racks only)")).findings
    assert (finding.status, finding.code) == ("warn", "unclear-row")
    assert "liquid-cooled racks only" in finding.message
    assert not finding.needs_maintainer


def test_a_new_point_under_such_a_qualifier_is_held():
    models = {MODELS: page("Agentic coding (liquid-cooled racks only)")}
    base, head = (project(aggregated(), row={"conc-list": each}) | models for each in ([4], [4, 8]))
    assert judge("deprecated-models", base, submitting(head)).needs_maintainer


def test_a_pull_request_may_add_a_model_but_lift_no_deprecation():
    assert told(judged(page("None (retired 2026-06-01)"), proposed=page())) == "fail: deprecated"
    assert told(judged(page("Single-turn 8k1k"), proposed=page())) == "warn: lists-itself"
    assert judged(page(prefix="other"), proposed=page()).status == "pass"
    assert told(judged(page(prefix="other"))) == "warn: unlisted-model"


def test_a_list_that_is_absent_or_unreadable_is_no_pass():
    assert told(judged(None)) == "warn: no-model-list"
    assert told(judged("# Models\n\nSee the wiki.\n")) == "unverified: unreadable"


def test_a_change_to_no_config_is_not_judged():
    base = {**PROJECT, MODELS: page("None (retired 2026-06-01)")}
    assert judge("deprecated-models", base, {**base, "README.md": "Hello"}).status == "na"


@pytest.mark.parametrize("tree", ["fragment", "full-recipe"])
def test_upstreams_pages_are_understood(tree):
    path = TREES / tree / "inferencex-e2e/docs/MODELS.md"
    if not path.exists():
        pytest.skip("needs InferenceX's files in ../shared")
    found = parse_model_list(path.read_text(encoding="utf-8"), MODELS, shipped_policy().models)
    assert found.model("dsr1").active == {"8k1k"}
    assert found.puzzles == ()


@pytest.mark.parametrize(("model", "is_held"), [("example/Demo-FP8", True), ("example/New", False)])
def test_a_known_checkpoint_under_a_new_prefix_is_held(model, is_held):
    retired = {MODELS: page("None (retired 2026-06-01)", "Agentic coding")}
    base = project(aggregated(), files=retired)
    head = project(aggregated(), files=retired, model=model, model_prefix="demo-v1")
    result = judge("deprecated-models", base, submitting(head))
    assert (result.status, result.needs_maintainer) == ("warn", is_held)
