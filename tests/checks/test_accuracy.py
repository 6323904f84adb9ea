import json

import pytest

from reviewbot.engine.run import run_checks
from reviewbot_checks.accuracy import details
from tests.support.forms import CLEAN, line_with, policy_with, with_details
from tests.support.launches import model_list, multinode_project, project, submitted
from tests.support.repo import facts_of, submitting, told

LIST = model_list()["MODELS.md"]
POLICY = "## Accuracy-sensitive optimization policy\n\nEvidence is needed.\n\n"
IN_FORCE = {"MODELS.md": POLICY + LIST}
LINK = "https://example.invalid/report"
ROCM = {"runner": "cluster:mi355x-lab"}
LOWERED = project("sglang", {"mamba-ssm-dtype": "bfloat16"}, files=IN_FORCE)
PLAIN = project("sglang", files=IN_FORCE)


def check(engine, args=None, env=None, entry=None):
    return submitted("accuracy", project(engine, args, env, entry=entry, files=IN_FORCE))


def signed(files, text):
    return submitted("accuracy", files, signoff=with_details(text))


def config(flag, **keys):
    return {flag: json.dumps(keys)}


@pytest.mark.parametrize(
    ("engine", "args", "env", "entry"),
    [
        ("vllm", {}, {"VLLM_ROCM_QUICK_REDUCE_QUANTIZATION": "INT4"}, {}),
        ("sglang", {}, {}, ROCM),
        ("sglang", {"enable-quant-communications": True}, {}, {}),
        ("trtllm", {"allreduce_strategy": "LOWPRECISION"}, {}, {}),
        ("atom", config("online_quant_config", global_quant_config="ptpc_fp8"), {}, {}),
        (
            "atom",
            config("online_quant_config", layer_quant_config={"*.shared_experts": "fp8"}),
            {},
            {},
        ),
        ("vllm", config("quantization-config", targets={"*o_proj": "fp8_per_channel"}), {}, {}),
        ("vllm", config("quantization-config", targets={"re:.*proj|.*.experts": "mxfp4"}), {}, {}),
        ("vllm", {"quantization-config.linear": "fp8_per_block"}, {}, {}),
        ("sglang", {"torchao-config": "int4wo-128"}, {}, {}),
        ("sglang", {}, {"SGL_NVFP4_CKPT_FP8_GEMM_IN_ATTN": "true"}, {}),
        ("sglang", {"quantization": "fp8"}, {}, {"model": "example/Demo"}),
        ("sglang", {"quantization": "fp8"}, {}, {"model": "example/Demo-MXFP4-AttnFP8"}),
        ("tokenspeed", {"quantization": "quark_mxfp4"}, {}, {}),
        ("vllm", config("engram-config", dtype="nvfp4"), {}, {"model-prefix": "dsv41flash"}),
        ("vllm", config("engram-config", quantize=True), {}, {}),
        (
            "vllm",
            config("hf-overrides", text_config={"ple_embedding_dtype": "float8_e4m3fn"}),
            {},
            {},
        ),
        ("sglang", config("json-model-override-args", index_topk_pattern="FSFS"), {}, {}),
        ("atom", config("hf-overrides", index_topk_freq=8), {}, {"model-prefix": "glm5.2"}),
        ("vllm", {"kv-cache-dtype": "nvfp4_ds_mla"}, {}, {}),
        ("trtllm", {"kv_cache_config": {"dtype": "NVFP4"}}, {}, {}),
        ("trtllm", {"kv_cache_config": {"mamba_ssm_cache_dtype": "float16"}}, {}, {}),
        ("vllm", {"mamba-cache-dtype": "bfloat16", "mamba-ssm-cache-dtype": "auto"}, {}, {}),
        ("atom", {}, {"ATOM_GDN_SSM_DTYPE": "fp16"}, {}),
        ("tokenspeed", {"kda-state-dtype": "bfloat16"}, {}, {}),
        ("tokenspeed", {"kv-cache-quantization": "nvfp4"}, {}, {}),
        ("tokenspeed", {}, {"TOKENSPEED_PLE_EMBEDDING_DTYPE": "fp8"}, {}),
        ("vllm", config("engram-config", weight_bits=4), {}, {"model-prefix": "dsv41flash"}),
        ("sglang", {}, {"SGLANG_QUANTIZE_SHARED_EXPERTS": 1}, {}),
    ],
)
def test_a_technique_without_evidence_fails_once(engine, args, env, entry):
    assert check(engine, args, env, entry).codes == ["accuracy/no-evidence"]


@pytest.mark.parametrize(
    ("engine", "args", "env", "entry"),
    [
        ("sglang", {}, {"ROCM_QUICK_REDUCE_QUANTIZATION": "NONE"}, ROCM),
        ("vllm", {}, {"VLLM_ROCM_QUICK_REDUCE_QUANTIZATION_MIN_SIZE_KB": 256}, {}),
        ("sglang", {"quantization": "fp8"}, {"SGLANG_SHARED_EXPERT_TP1": 1}, {}),
        ("sglang", {"quantization": "fp8"}, {}, {"model": "deepseek-ai/DeepSeek-R1-0528"}),
        ("sglang", {"quantization": "modelopt_fp4"}, {}, {}),
        (
            "atom",
            config("online_quant_config", global_quant_config="", exclude_layer=["a"]),
            {},
            {},
        ),
        ("vllm", config("quantization-config", moe={"activation": "mxfp8"}, ignore=["a"]), {}, {}),
        ("vllm", config("quantization-config", targets={"*.mlp.experts": "mxfp4"}), {}, {}),
        ("vllm", config("engram-config", cpu_offload=True), {}, {}),
        ("vllm", config("engram-config", weight_bits=8), {}, {"model-prefix": "dsv41flash"}),
        ("sglang", {}, {"SGLANG_DSV4_COMPRESS_STATE_DTYPE": "bf16"}, {}),
        ("vllm", config("hf-overrides", index_topk_freq=4), {}, {"model-prefix": "glm5.2"}),
        ("vllm", {"kv-cache-dtype": "nvfp4_ds_mla"}, {}, {"model-prefix": "dsv41flash"}),
        ("vllm", config("attention-config", indexer_kv_dtype="mxfp4"), {}, {}),
        ("vllm", {"mamba-cache-dtype": "bfloat16", "mamba-ssm-cache-dtype": "float32"}, {}, {}),
        ("sglang", {"mamba-ssm-dtype": "float32"}, {"SGLANG_MAMBA_SSM_DTYPE": "bfloat16"}, {}),
    ],
)
def test_a_look_alike_passes(engine, args, env, entry):
    assert told(check(engine, args, env, entry)) == "pass: "


@pytest.mark.parametrize("args", [{"kv-cache-dtype": "@fabric.dtype"}, {"config": "/etc/a.yaml"}])
def test_what_cannot_be_read_does_not_pass(args):
    assert check("vllm", args).status == "unverified"


def test_every_role_counts():
    roles = {"prefill": {"args": {"kv-cache-dtype": "fp4_e2m1"}}}
    files = multinode_project("sglang", roles, files=IN_FORCE)
    assert told(submitted("accuracy", files)) == "fail: no-evidence"


def test_a_checkpoint_that_is_named_as_lowered_is_held_when_new():
    head = project("sglang", entry={"model": "example/Demo-MXFP4-PLEFP8"}, files=IN_FORCE)
    for base, is_held in ((PLAIN, True), (head, False)):
        (result,) = run_checks(facts_of(base, submitting(head)), ["accuracy"]).results
        assert (told(result), result.needs_maintainer) == ("warn: lowered-checkpoint", is_held)


@pytest.mark.parametrize(
    "keys", [{"mamba_ssm_dtype": "float32"}, {"ple_embedding_dtype": "bfloat16"}]
)
def test_an_override_that_names_the_wide_type_is_not_held(keys):
    files = project("vllm", config("hf-overrides", **keys), files=IN_FORCE)
    assert [told(submitted(one, files)) for one in ("accuracy", "architecture")] == ["pass: "] * 2


def test_only_the_target_branch_puts_the_policy_in_force():
    without = LOWERED | model_list()
    for base, head, status in ((without, LOWERED, "na"), (LOWERED, without, "fail")):
        (result,) = run_checks(facts_of(base, submitting(head)), ["accuracy"]).results
        assert result.status == status


@pytest.mark.parametrize(
    "signoff",
    [
        with_details(f"Accuracy evidence: {LINK}"),
        with_details(f"- [Terminal-Bench, HLE and MMMU logs]({LINK})"),
        with_details(f"We compared the state cache in both types: {LINK}"),
        with_details(f"Runs with and without `--mamba-ssm-dtype`: {LINK}"),
        with_details(f"精度验证见 {LINK}"),
        with_details(f"- KVV, all arms\n  - logs: {LINK}"),
        with_details(f"The three arms are compared in\n{LINK}"),
        with_details(f"x\n\n#### Accuracy\n\n- Logs: {LINK}"),
        CLEAN.replace("- [x] ", f"- [x] KVV was run.\n  {LINK}\n- [x] ", 1),
    ],
)
def test_linked_evidence_is_held_even_for_an_old_setting(signoff):
    (finding,) = submitted("accuracy", LOWERED, signoff=signoff).findings
    assert (finding.code, finding.needs_maintainer) == ("evidence-linked", True)
    assert LINK in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "KVV passes in all three arms.",
        f"Recipe: {LINK}",
        f"- Accuracy evidence: TODO\n- Recipe: {LINK}",
        f"Accuracy evidence: <!-- {LINK} -->",
        "See the accuracy policy: https://example.invalid/docs/MODELS.md#accuracy",
    ],
)
def test_this_is_no_evidence(text):
    assert told(signed(LOWERED, text)) == "fail: no-evidence"


@pytest.mark.parametrize(
    ("text", "code"), [("", "no-evidence"), (f"KVV: {LINK}", "evidence-linked")]
)
@pytest.mark.parametrize(
    ("args", "entry"), [(config("json-model-override-args", index_topk_freq=4), {}), ({}, ROCM)]
)
def test_architecture_leaves_a_technique_to_this_check(args, entry, text, code):
    files = project("sglang", args, entry=entry | {"model-prefix": "new"}, files=IN_FORCE)
    facts = facts_of(files, submitting(files), signoff=with_details(text))
    architecture, accuracy = run_checks(facts, ["accuracy", "architecture"]).results
    assert (architecture.codes, accuracy.codes) == ([], [f"accuracy/{code}"])
    assert architecture.status == ("warn" if text else "unverified")


def test_evidence_excuses_no_missing_layers():
    files = project("vllm", config("hf-overrides", num_hidden_layers=4), files=IN_FORCE)
    result = submitted("architecture", files, signoff=with_details(f"KVV: {LINK}"))
    assert told(result) == "fail: removes-work"


@pytest.mark.parametrize(
    "text",
    [
        "Model-trainer veto: the trainer objects to FP8 KV.",
        "The trainer has ruled out FP8 KV, but our evals pass.",
        "The trainer has not withdrawn the veto.",
        "No evals can lift the veto.",
        "No veto on weights, but the FP8 cache is vetoed.",
        "Veto: no withdrawal yet.",
        "The veto was withdrawn last week.",
        "Example Labs objects to the FP8 cache.",
        "There is an objection from the trainer.",
        "The trainer says that FP8 KV must not be used.",
    ],
)
def test_a_veto_in_the_details_is_held(text):
    (finding,) = signed(PLAIN, text).findings
    assert (finding.code, finding.needs_maintainer) == ("reported-veto", True)


@pytest.mark.parametrize(
    "text",
    [
        "No trainer veto.",
        "There is no active model-trainer veto or objection for this model.",
        "**Model-trainer veto:** none",
        "- Trainer veto: N/A",
        "Veto: no known veto.",
        "Trainer veto: no objection on record.",
        "I am not aware of any trainer veto.",
        "The trainer has not objected.",
        "The model's trainer has raised no objection.",
        "Nothing here is under a veto.",
        "Not subject to any model-trainer veto.",
        "No submitted optimization is within an active model-trainer veto.",
        "Checked for vetoes: none found.",
        "The trainer has not objected to the FP8 cache.",
        "Veto: not aware of one.",
        "A trainer veto does not exist for this model.",
        "没有训练方否决。",
    ],
)
def test_saying_that_there_is_none_is_no_veto(text):
    assert told(signed(PLAIN, text)) == "pass: "


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("The trainer of `demo` rules out an FP8 cache.", "warn: recorded-veto"),
        ("| Model | Scope |\n|---|---|\n| Demo | FP8 cache |", "warn: recorded-veto"),
        ("The trainer of Demo2 rules out an FP8 cache.", "pass: "),
        ("A trainer may rule out an optimization.", "pass: "),
    ],
)
def test_a_veto_in_the_model_list(passage, expected):
    files = PLAIN | {"MODELS.md": f"### Model-trainer veto\n\n{passage}\n\n{LIST}"}
    result = submitted("accuracy", files)
    assert told(result) == expected
    assert all(finding.needs_maintainer for finding in result.findings)


@pytest.mark.parametrize(("dtype", "expected"), [("fp8", "fail: limit"), ("auto", "pass: ")])
def test_a_veto_in_the_policy_decides_whatever_the_evidence(dtype, expected):
    veto = {"kv-cache-dtype": {"effect": "is vetoed", "banned": ["fp8*"], "models": ["demo"]}}
    page = {"MODELS.md": f"### Model-trainer veto\n\nDemo: no FP8 cache.\n\n{LIST}"}
    files = project("vllm", {"kv-cache-dtype": dtype}, files=page)
    policy = policy_with("checks", accuracy={"limits": veto})
    result = submitted("accuracy", files, policy=policy, signoff=with_details(f"KVV: {LINK}"))
    assert told(result) == expected


def test_a_draft_lists_the_techniques_and_is_no_evidence():
    lines = list(details(facts_of(LOWERED, submitting(LOWERED), signoff=CLEAN)))
    assert ["--mamba-ssm-dtype bfloat16" in lines[0], len(lines)] == [True, 2]
    text = "\n".join(f"- {line}" for line in (*lines, f"Recipe: {LINK}"))
    assert told(signed(LOWERED, text)) == "fail: no-evidence"
    assert list(details(facts_of(PLAIN, submitting(PLAIN), signoff=CLEAN))) == []


def test_a_draft_lists_them_where_only_the_checklist_asks():
    form = CLEAN.replace(
        line_with("- [x] "), "- [ ] Kept the accuracy-sensitive optimization policy.\n"
    )
    files = LOWERED | model_list() | {"docs/PR_REVIEW_CHECKLIST.md": f"```\n{form}```\n"}
    assert len(list(details(facts_of(files, submitting(files))))) == 2


def test_evidence_excuses_nothing_where_this_check_is_off():
    files = project("vllm", config("hf-overrides", index_topk_freq=4), files=IN_FORCE)
    policy, signoff = (
        policy_with("checks", accuracy={"enabled": False}),
        with_details(f"KVV: {LINK}"),
    )
    result = submitted("architecture", files, policy=policy, signoff=signoff)
    assert told(result) == "fail: removes-work"
