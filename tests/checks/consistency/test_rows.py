"""What a row or a recipe declares, beside what runs."""

import pytest

from tests.support.projects import (
    CURVES,
    DRAFTING,
    aggregated,
    disaggregated,
    multi_node,
    project,
    submitted,
)
from tests.support.repo import judge

SPECULATIVE = {"spec-decoding": "mtp"}


def test_a_fixed_length_recipe_may_not_ask_for_simulation():
    recipe = aggregated(DRAFTING, role={"env": {"SGLANG_SIMULATE_ACC_LEN": "3"}})
    result = submitted("golden-al", project(recipe, row=SPECULATIVE, fixed=True))
    assert result.status == "fail"
    assert "SGLANG_SIMULATE_ACC_LEN" in result.summary


def test_gpus_per_worker_must_fit_the_parallelism():
    result = submitted("consistency", project(aggregated(), row={"gpus-per-worker": 4}))
    assert result.status == "fail"
    assert "gpus-per-worker" in result.summary


def test_dp_attention_does_not_excuse_a_smaller_tp():
    args = {"expert-parallel-size": 8, "data-parallel-size": 8, "enable-dp-attention": True}
    for tp, expected in ((8, "pass"), (4, "fail")):
        files = multi_node(disaggregated(args), decode={"tp": tp, "ep": 8, "dp-attn": True})
        assert submitted("consistency", files).status == expected


def test_a_drafting_recipe_under_a_plain_label_warns():
    result = submitted("consistency", multi_node(disaggregated(DRAFTING)))
    assert result.status == "warn"
    assert "spec-decoding: none" in result.summary


def test_dynamo_must_be_pinned():
    recipe = disaggregated(frontend={"type": "dynamo"}, dynamo={"top_of_tree": True})
    assert submitted("consistency", multi_node(recipe)).status == "fail"


def test_sparse_attention_that_is_not_the_models_own_warns():
    recipe = aggregated({"sparse_attention_config": {"algorithm": "rocket"}}, engine="trtllm")
    assert submitted("architecture", project(recipe, framework="trt")).status == "warn"


def drafting(draft, algorithm="EAGLE3", **options):
    args = DRAFTING | {"speculative-algorithm": algorithm, "speculative-draft-model-path": draft}
    return project(aggregated(args), row=SPECULATIVE, precision="fp4", **options)


@pytest.mark.parametrize(
    ("draft", "expected"), [("vendor/Heron-Draft-FP8", "fail"), ("vendor/Egret-FP8", "warn")]
)
def test_a_conversion_of_a_draft_that_ran_or_was_measured_fails(draft, expected):
    assert judge("draft-precision", drafting("lab/Heron-Draft"), drafting(draft)).status == expected
    select = "select: {model_prefixes: [demo], method: mtp}"
    identity = f"{{{select}, collection: {{draft: lab/Heron-Draft}}}}"
    identities = {f"{CURVES}/identities.yaml": f"demo_mtp: {identity}\n"}
    assert submitted("draft-precision", drafting(draft, files=identities)).status == expected


def test_a_converted_mtp_head_fails():
    assert submitted("draft-precision", drafting("vendor/Head-FP8", "NEXTN")).status == "fail"
