"""How TokenSpeed and TileRT draft, and how they spell their parallelism."""

import pytest

from tests.support.projects import (
    CURVE,
    CURVES,
    curve,
    multi_node,
    project,
    refusal,
    resolved,
    submitted,
)

DSPARK = {
    "speculative-algorithm": "DSPARK",
    "speculative-num-steps": 3,
    "enable-speculative-sampling": True,
}
PROBABILISTIC = {
    f"{CURVES}/identities.yaml": (
        "spark: {select: {model_prefixes: [demo], method: dspark, draft_sample: probabilistic}}"
    ),
    f"{CURVES}/spark.yaml": curve(),
}


def tokenspeed(args, row=None):
    role = {"nodes": 1, "args": {"attn-tp-size": 8, **args}}
    recipe = {"schema": 2, "engine": "tokenspeed", "roles": {"agg": role}}
    label = {"spec-decoding": "mtp"} if "speculative-algorithm" in args else {}
    return project(recipe, row=label | (row or {}), framework="tokenspeed", files=PROBABILISTIC)


def test_the_sampler_selects_the_curve_and_is_then_removed():
    files = tokenspeed(DSPARK | {"kv-cache-dtype": "fp8"})
    command = " ".join(resolved(files).launches[0].argv)
    assert "--synthetic-acceptance-length 2.8" in command
    assert "--kv-cache-dtype fp8" in command
    assert "enable-speculative-sampling" not in command
    assert submitted("golden-al", files).status == "pass"


@pytest.mark.parametrize(
    "args", [{"enable-speculative-sampling": False}, {"speculative-num-draft-tokens": 2}]
)
def test_another_sampler_or_block_fails(args):
    assert submitted("golden-al", tokenspeed(DSPARK | args)).status == "fail"


@pytest.mark.parametrize(
    "args", [{"speculative-eagle-topk": 4}, {"speculative-config": {"method": "mtp"}}]
)
def test_what_the_launcher_refuses(args):
    assert next(iter(args)) in refusal(tokenspeed(DSPARK | args)).reason


@pytest.mark.parametrize(
    ("args", "row", "field"),
    [
        ({"attn-tp-size": 4}, {}, "tp"),
        ({"ep-size": 8}, {}, "ep"),
        ({"data-parallel-size": 2}, {}, "dp-attn"),
        ({"decode-context-parallel-size": 8}, {}, "dcp-size"),
        ({"ep-size": 4, "moe-tp-size": 8}, {"ep": 4}, "moe-tp-size"),
    ],
)
def test_parallelism_must_fit_the_row(args, row, field):
    assert f"`{field}`" in refusal(tokenspeed(args, row)).reason


@pytest.mark.parametrize(
    ("args", "row"),
    [
        ({"ep-size": 4, "moe-tp-size": 2}, {"ep": 4}),
        ({"attn-tp-size": 1, "data-parallel-size": 8, "ep-size": 8}, {"ep": 8, "dp-attn": True}),
        ({"decode-context-parallel-size": 8}, {"dcp-size": 8}),
    ],
)
def test_parallelism_that_fits(args, row):
    assert not resolved(tokenspeed(args, row)).gaps


@pytest.mark.parametrize(
    ("method", "draft", "fails"),
    [("modelopt_mixed", None, False), ("modelopt_mixed", "a/Draft", True), ("mxfp4", None, True)],
)
def test_only_an_embedded_heads_stored_format_may_be_named(method, draft, fails):
    args = {"speculative-draft-model-quantization": method, "speculative-draft-model-path": draft}
    result = submitted("draft-precision", tokenspeed(DSPARK | args))
    assert (result.status == "fail") is fails


@pytest.mark.parametrize(("model", "length"), [("dsv41", "2.5"), ("glm5", "2.8")])
def test_tilerts_model_decides_its_method(model, length):
    drafting = {"speculative-config": {"method": "mtp", "num_speculative_tokens": 3}}
    roles = {
        "prefill": {"engine": "vllm", "args": {"tensor-parallel-size": 4, **drafting}},
        "decode": {"engine": "tilert", "args": {"model": model, "with-mtp": True, "num-mtp": 3}},
    }
    curves = {CURVE: curve(), f"{CURVES}/demo_dspark.yaml": curve(2.5)}
    recipe = {"schema": 2, "frontend": {"type": "tilert-router"}, "roles": roles}
    files = multi_node(recipe, row={"spec-decoding": "mtp"}, framework="tilert", files=curves)
    prefill, decode = resolved(files).launches
    assert decode.env["TILERT_SIMULATE_ACC_LEN"] == length
    assert "synthetic" not in " ".join(prefill.argv)
    assert submitted("golden-al", files).status == "pass"
