import json

import pytest

from reviewbot.engine.finding import Status
from tests.support.projects import (
    CURVE,
    DRAFTING,
    aggregated,
    curve,
    disaggregated,
    line_at,
    multi_node,
    project,
    schema_one,
    submitted,
)
from tests.support.repo import RECIPE, judge, submitting

CHECK = "golden-al"
MTP = {"spec-decoding": "mtp"}
INJECTED = project(aggregated(DRAFTING), row=MTP)
EXCUSED = """\
As a PR reviewer and CODEOWNER, I have reviewed this.

### Additional detail section:
Exception golden-al: measured in the linked run
"""


def vllm(**keys):
    return {
        "speculative-config": json.dumps({"method": "mtp", "num_speculative_tokens": 3, **keys})
    }


def pinned(length, args=None, **env):
    """A recipe from before injection, which writes the value itself."""
    simulation = {
        "SGLANG_SIMULATE_ACC_LEN": length,
        "SGLANG_SIMULATE_ACC_METHOD": "match-expected",
        "SGLANG_SIMULATE_ACC_TOKEN_MODE": "real-draft-token",
    }
    return schema_one("sglang", DRAFTING | (args or {}), env=simulation | env)


def atom(rate):
    args = {"method": "mtp", "num-speculative-tokens": 3, "spec-decode-acceptance-rate": rate}
    return schema_one("atom", args) | {CURVE: curve(2.99)}


def trtllm(forced):
    args = {"speculative_config": {"decoding_type": "MTP", "max_draft_len": 3}}
    return schema_one("trtllm", args, env={"TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS": forced})


def thinking_off(length):
    return pinned(length, {"default-chat-template-kwargs": '{"thinking": false}'})


CASES = {
    "injected": (INJECTED, "pass", "2.8"),
    "no drafting": (project(aggregated()), "na", ""),
    "fixed length drafts for real": (project(aggregated(DRAFTING), row=MTP, fixed=True), "na", ""),
    "written": (pinned("2.80"), "pass", "2.8"),
    "raised": (pinned("2.81"), "fail", "2.81"),
    "lowered": (pinned("2.3"), "fail", "2.8"),
    "switched off": (pinned("-1"), "fail", "real acceptance"),
    "unknown": (pinned("@fabric.length"), "unverified", "unknown"),
    "thinking off": (thinking_off("2.6"), "pass", "2.6"),
    "thinking off, other half": (thinking_off("2.8"), "fail", "thinking_off"),
    "other method": (
        pinned("2.8", SGLANG_SIMULATE_ACC_METHOD="multinomial"),
        "fail",
        "multinomial",
    ),
    "default method": (pinned("2.8", SGLANG_SIMULATE_ACC_METHOD=None), "warn", "not set"),
    "rounded rate": (atom(0.6633), "pass", "2.99"),
    "rate rounded up": (atom(0.67), "fail", "3.01"),
    "accepted drafts": (trtllm("1.8"), "pass", "2.8"),
    "accepted drafts, off by one": (trtllm("2.8"), "fail", "3.8"),
    "length without its sampler": (
        schema_one("vllm", vllm(synthetic_acceptance_length=2.8)),
        "fail",
        "real acceptance",
    ),
    "unmeasured": (
        project(aggregated(DRAFTING | {"speculative-num-steps": 7}), row=MTP),
        "fail",
        "not draft length 7",
    ),
    "labelled none": (multi_node(disaggregated(DRAFTING)), "fail", "real acceptance"),
    "old name for the variable": (
        project(aggregated(DRAFTING, environment={"SGL_SIMULATE_ACC_LEN": "3.9"}), row=MTP),
        "fail",
        "3.9",
    ),
    "longer draft behind the launcher's back": (
        project(aggregated(DRAFTING, role={"extra_args": ["--speculative-num-steps", 2]}), row=MTP),
        "fail",
        "2.3",
    ),
    "exported by slurm on fixed length": (
        project(aggregated(srun_options={"export": "SGLANG_SIMULATE_ACC_LEN=3"}), fixed=True),
        "fail",
        "not agentic",
    ),
    "short block": (
        project(
            aggregated(DRAFTING | {"speculative-num-draft-tokens": 2}, engine="tokenspeed"),
            row=MTP,
            framework="tokenspeed",
        ),
        "fail",
        "one more than",
    ),
    "no recipe": (INJECTED | {RECIPE: None}, "unverified", "does not exist"),
}


@pytest.mark.parametrize(("files", "status", "words"), CASES.values(), ids=CASES)
def test_verdicts(files, status, words):
    result = submitted(CHECK, files)
    assert result.status == status
    assert words in result.summary


def test_a_length_requested_by_the_row_is_mended_in_the_row():
    files = schema_one(
        "vllm", vllm(), "SYNTHETIC_ACCEPTANCE=true", "SYNTHETIC_ACCEPTANCE_LENGTH=3.10"
    )
    (finding,) = submitted(CHECK, files).findings
    assert line_at(files, finding.where) == "- SYNTHETIC_ACCEPTANCE_LENGTH=3.10"
    assert finding.fix == "Request 2.8 in this row."


def test_raising_the_curve_fails_the_points_that_it_reaches():
    (finding,) = judge(CHECK, INJECTED, INJECTED | {CURVE: curve(3.3)}).findings
    assert finding.status is Status.FAIL
    assert "3.3" in finding.message
    assert line_at(INJECTED, finding.where) == "3: 2.8"


def test_a_curve_that_moved_on_the_target_branch_counts():
    assert submitted(CHECK, INJECTED, target=INJECTED | {CURVE: curve(2.7)}).status is Status.FAIL


def test_a_curve_added_with_its_config_needs_an_exception_and_a_maintainer():
    base, head = INJECTED | {CURVE: None}, submitting(INJECTED)
    assert judge(CHECK, base, head).status is Status.FAIL
    (finding,) = judge(CHECK, base, head, signoff=EXCUSED).findings
    assert (finding.status, finding.needs_maintainer) == (Status.WARN, True)


def test_no_exception_excuses_a_wrong_value():
    assert submitted(CHECK, pinned("3.5"), signoff=EXCUSED).status is Status.FAIL


def test_adaptive_verification_waits_for_a_maintainer():
    recipe = aggregated(vllm(enable_adaptive_verification=True), engine="vllm")
    (finding,) = submitted(CHECK, project(recipe, row=MTP, framework="vllm")).findings
    assert (finding.status, finding.needs_maintainer) == (Status.WARN, True)


def test_a_prefill_role_that_turns_thinking_off_counts():
    recipe = disaggregated(DRAFTING)
    assert submitted(CHECK, multi_node(recipe, row=MTP)).status is Status.PASS
    recipe["roles"]["prefill"]["args"]["default-chat-template-kwargs"] = '{"thinking": false}'
    assert submitted(CHECK, multi_node(recipe, row=MTP)).codes == ["golden-al/wrong-length"]
