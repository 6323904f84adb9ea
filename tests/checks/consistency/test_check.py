import pytest

from reviewbot.engine.finding import Status
from tests.support.projects import (
    aggregated,
    disaggregated,
    line_at,
    multi_node,
    project,
    submitted,
)
from tests.support.repo import CHANGELOG, MASTER, PROJECT, RECIPE, edited, judge, submitting

CHECK = "consistency"
REPLICAS = {"tensor-parallel-size": 1, "data-parallel-size": 8, "enable-expert-parallel": True}


def replicated(**block):
    recipe = disaggregated(REPLICAS, engine="vllm")
    return multi_node(recipe, decode={"ep": 8, "dp-attn": True, **block}, framework="dynamo-vllm")


def listing(concurrencies, fixed):
    return multi_node(disaggregated(benchmark={"concurrencies": concurrencies}), fixed=fixed)


CASES = {
    "single node": (PROJECT, "pass", ""),
    "multi-node": (multi_node(disaggregated()), "pass", ""),
    "no variant": (project(aggregated(), row={"tp": 4}), "fail", "does not fit"),
    "no eval recipe": (project(aggregated(), row={"eval-srt-recipe": "e.yaml"}), "fail", "e.yaml"),
    "workers": (
        multi_node(disaggregated(), decode={"num-worker": 1}),
        "fail",
        "`num-worker` is `2`",
    ),
    "tp": (multi_node(disaggregated(), decode={"tp": 4}), "fail", "decode role's `tp` is `8`"),
    "ep": (multi_node(disaggregated({"ep-size": 8})), "fail", "`ep` is `8`"),
    "dp-attn": (
        multi_node(disaggregated(), decode={"dp-attn": True}),
        "fail",
        "`dp-attn` is false",
    ),
    "gpus": (multi_node(disaggregated(decode={"gpus": 16})), "fail", "`GPU count` is `16`"),
    "dcp": (multi_node(disaggregated({"dcp-size": 8})), "warn", "`dcp-size`"),
    "roles": (multi_node(aggregated()), "fail", "`roles` is `agg`"),
    "tp of the worker": (replicated(), "pass", ""),
    "tp of a replica": (replicated(tp=1), "pass", ""),
    "replicas as workers": (replicated(tp=1, **{"num-worker": 16}), "pass", ""),
    "too few replicas": (replicated(tp=1, **{"num-worker": 8}), "fail", "`num-worker`"),
    "the same concurrencies": (listing("4", fixed=True), "pass", ""),
    "more concurrencies": (listing("4x8", fixed=True), "fail", "`conc` is `4, 8`"),
    "all of a curve's concurrencies": (listing([4, 8], fixed=False), "pass", ""),
    "another length": (project(aggregated(benchmark={"isl": 1024}), fixed=True), "fail", "`isl`"),
    "context": (project(aggregated({"context-length": 9216}), fixed=True), "pass", ""),
    "short context": (project(aggregated({"context-length": 9215}), fixed=True), "fail", "9216"),
    "interval": (project(aggregated({"stream-interval": 60})), "pass", ""),
    "long interval": (project(aggregated({"stream-interval": 61})), "fail", "limit of 60"),
    "long interval in snake case": (
        project(aggregated({"stream_interval": 100}, engine="trtllm"), framework="trt"),
        "fail",
        "stream-interval",
    ),
    "unknown interval": (project(aggregated({"stream-interval": "@fabric.x"})), "unverified", ""),
    "interval on fixed length": (
        project(aggregated({"stream-interval": 99}), fixed=True),
        "pass",
        "",
    ),
    "repeated key": (
        edited(PROJECT, RECIPE, "  name: demo\n", "  name: a\n  name: b\n"),
        "warn",
        "`name` is repeated",
    ),
    "shared name": (project(aggregated(), row={"conc-list": [4, 4]}), "warn", "demo_tp8_conc4"),
}


@pytest.mark.parametrize(("files", "status", "words"), CASES.values(), ids=CASES)
def test_verdicts(files, status, words):
    result = submitted(CHECK, files)
    assert result.status == status
    assert words in result.summary
    assert len(result.findings) == (status != "pass")


def test_a_prefill_worker_need_only_hold_the_prompt():
    def with_context(length):
        recipe = disaggregated()
        recipe["roles"]["prefill"]["args"]["context-length"] = length
        return submitted(CHECK, multi_node(recipe, fixed=True)).status

    assert (with_context(8200), with_context(8000)) == (Status.PASS, Status.FAIL)


def test_a_mismatch_points_at_the_recipe():
    files = multi_node(disaggregated(), decode={"num-worker": 1})
    (finding,) = submitted(CHECK, files).findings
    assert line_at(files, finding.where) == "workers: 2"


def test_documentation_is_not_covered():
    assert judge(CHECK, PROJECT, PROJECT | {"configs/README.md": "x"}).status is Status.NA


def test_deleting_a_recipe_fails_its_points_once():
    (finding,) = judge(CHECK, PROJECT, PROJECT | {RECIPE: None}).findings
    assert (finding.status, len(finding.points)) == (Status.FAIL, 2)


@pytest.mark.parametrize(
    "master", [PROJECT[MASTER] * 2, PROJECT[MASTER].replace("tp: 8, ", ""), "["]
)
def test_a_config_that_no_longer_generates_fails(master):
    head = PROJECT | {MASTER: master}
    for result in judge(CHECK, PROJECT, head), judge(CHECK, head, head, audit=True):
        assert [(one.status, one.where.path) for one in result.findings] == [(Status.FAIL, MASTER)]


def test_only_a_new_repeat_in_a_master_config_warns():
    repeated = edited(PROJECT, MASTER, "  precision: fp8\n", "  precision: fp8\n" * 2)
    assert judge(CHECK, PROJECT, repeated).status is Status.WARN
    trimmed = submitting(edited(repeated, MASTER, "[4, 8]", "[4]"))
    assert judge(CHECK, repeated, trimmed).status is Status.PASS


LINK_CORRECTED = edited(PROJECT, CHANGELOG, "pull/1", "pull/2")
OLD = PROJECT[CHANGELOG]


@pytest.mark.parametrize(
    ("changelog", "line"),
    [
        (OLD.replace("First", "Second"), 2),
        (OLD.replace("\n", "\r\n"), 1),
        (OLD + "  append-only: true\n", 4),
        (submitting(LINK_CORRECTED)[CHANGELOG], 3),
        (None, 1),
    ],
    ids=["reworded", "line ends", "last entry extended", "link and a new entry", "deleted"],
)
def test_the_changelog_may_only_grow(changelog, line):
    (finding,) = judge(CHECK, PROJECT, PROJECT | {CHANGELOG: changelog}).findings
    assert (finding.status, finding.where) == (Status.FAIL, (CHANGELOG, line))


def test_correcting_only_links_is_allowed():
    assert judge(CHECK, PROJECT, LINK_CORRECTED).status is Status.PASS


@pytest.mark.parametrize(
    ("length", "status"),
    [
        ("8k", "fail"),
        ("9.2k", "fail"),
        ("8Ki", "fail"),
        ("8K", "fail"),
        ("9.3k", "pass"),
        ("9Ki", "pass"),
        ("9K", "pass"),
        ("1M", "pass"),
        ("auto", "pass"),
    ],
)
def test_a_context_length_with_a_suffix(length, status):
    files = project(aggregated({"context-length": length}), fixed=True)
    assert submitted(CHECK, files).status == status
