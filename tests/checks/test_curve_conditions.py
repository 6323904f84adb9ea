"""What `identities.yaml` records of a curve, beside the launch that is held to it."""

import json

import pytest

from tests.support.launches import model_list
from tests.support.projects import CURVES, DRAFTING, aggregated, curve, project, submitted
from tests.support.repo import told

DRAFT = "example/Demo-Draft"


def files_of(engine, args, collection, **others):
    select = {"model_prefixes": ["demo"], "method": "mtp"}
    identities = {"main": {"select": select, "collection": collection}}
    identities |= {name: {"select": select | own} for name, own in others.items()}
    curves = {f"{CURVES}/{name}.yaml": curve(2.8 if name == "main" else 3) for name in identities}
    files = curves | model_list() | {f"{CURVES}/identities.yaml": json.dumps(identities)}
    recipe = aggregated(args, engine=engine)
    return project(recipe, row={"spec-decoding": "mtp"}, framework=engine, files=files)


def vllm(**keys):
    return {"speculative-config": json.dumps({"method": "mtp", "num_speculative_tokens": 3} | keys)}


@pytest.mark.parametrize(
    ("engine", "args", "key", "same", "other"),
    [
        ("vllm", vllm(), "verify", "standard", "block"),
        ("vllm", vllm(rejection_sample_method="block"), "verify", "block", "standard"),
        ("sglang", DRAFTING, "verify", "standard", "block"),
        (
            "tokenspeed",
            DRAFTING | {"speculative-num-draft-tokens": 4},
            "verify",
            "standard",
            "block",
        ),
        ("vllm", vllm(), "draft_sample", "greedy", "probabilistic"),
        ("sglang", DRAFTING | {"speculative-eagle-topk": 4}, "topology", "tree", "chain"),
        ("vllm", vllm(kv_cache_dtype="fp8_e4m3"), "draft_kv_cache_dtype", "fp8", "bf16"),
    ],
)
def test_other_conditions_warn(engine, args, key, same, other):
    for value, expected in ((same, "pass: "), (None, "pass: "), (other, "warn: other-conditions")):
        files = files_of(engine, args, {key: {"value": value, "source": "explicit"}})
        assert told(submitted("golden-al", files)) == expected


def test_simulation_does_not_select_the_curve_for_block_verification():
    files = files_of("vllm", vllm(), {}, block={"verify": "block"})
    assert told(submitted("golden-al", files)) == "pass: "


@pytest.mark.parametrize(
    ("draft", "codes"),
    [(DRAFT, []), ("other/Demo-Draft", ["unlisted-draft"]), (f"{DRAFT}-FP8", ["narrower-copy"])],
)
def test_the_measured_draft_is_a_known_one(draft, codes):
    result = submitted("draft-precision", files_of("vllm", vllm(model=draft), {"draft": DRAFT}))
    assert result.codes == [f"draft-precision/{code}" for code in codes]
