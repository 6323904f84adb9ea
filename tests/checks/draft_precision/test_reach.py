"""Settings of the target that may or may not reach its draft."""

import json

import pytest

from tests.support.forms import TEMPLATE
from tests.support.launches import model_list, project
from tests.support.repo import judge

MTP = {"speculative-algorithm": "EAGLE", "speculative-num-steps": 3}
FORM = TEMPLATE.text.replace("- [ ] ", "- [ ] Kept to the draft KV-cache rule.\n- [ ] ", 1)
KV_RULE = {"docs/PR_REVIEW_CHECKLIST.md": f"```\n{FORM}```\n"}


def outcome(files):
    """Of a pull request that brings the config."""
    base = files | {path: "{}" for path in files if path.endswith("-master.yaml")}
    found = [one for one in judge("draft-precision", base, files).findings if one.status.is_problem]
    return [("hold" if one.needs_maintainer else one.status, one.code) for one in found]


@pytest.mark.parametrize(
    ("target", "draft", "without_rule", "with_rule"),
    [
        ("bf16", "fp8_e4m3", "fail", "warn"),
        ("fp8_e4m3", "fp8_e4m3", None, None),
        ("nvfp4", "fp8_e4m3", None, None),
        ("nvfp4", "nvfp4", None, "hold"),
        ("nvfp4", None, None, "hold"),
        ("fp8_e4m3", "nvfp4", "fail", "hold"),
    ],
)
def test_the_drafts_kv_cache(target, draft, without_rule, with_rule):
    args = MTP | {"kv-cache-dtype": target, "speculative-draft-kv-cache-dtype": draft}
    for files, grade in (({}, without_rule), (KV_RULE, with_rule)):
        assert outcome(project("sglang", args, files=files)) == [(grade, "lowers-draft")] * bool(
            grade
        )


@pytest.mark.parametrize(
    ("draft", "expected"), [({"model": "example/Spark"}, []), ({}, [("warn", "lowers-draft")])]
)
def test_quantization_config_spares_a_separate_dspark_draft(draft, expected):
    speculation = json.dumps({"method": "dspark", "num_speculative_tokens": 3} | draft)
    args = {"speculative-config": speculation, "quantization-config.linear": "fp8_per_block"}
    agreed = model_list(active="Single-turn 8k1k (DSpark draft `example/Spark`)")
    assert outcome(project("vllm", args, files=agreed)) == expected
