import json

import pytest

from reviewbot.evidence.outside import Outside
from reviewbot.policy.load import shipped_policy
from reviewbot_checks.draft_precision.drafts import suggested_statements
from tests.support.launches import model_list, multinode_project, project, said, submitted
from tests.support.repo import RECIPE, facts_of, judge, submitting

MTP = {"speculative-algorithm": "EAGLE", "speculative-num-steps": 3}
AGREED = model_list(active="Single-turn 8k1k (SGLang with EAGLE3 draft `example/Demo-EAGLE3`)")


def signoff(stored="BF16", handling="loaded as stored", effective="as stored"):
    return (
        "As a PR reviewer and CODEOWNER\n- [x] Checked\n### Additional detail section:\n"
        f"Draft: the embedded head\nStored precision: {stored}\n"
        f"Default handling: {handling}\nEffective precision: {effective}\n"
    )


def check(files, **options):
    return submitted("draft-precision", files, **{"signoff": signoff(), **options})


def vllm(words="", **speculation):
    config = json.dumps({"method": "mtp", "num_speculative_tokens": 3, **speculation})
    return project("vllm", {"speculative-config": config}, words=words)


def atom(*excluded, prefix="glm5.2", flag="online_quant_config"):
    config = json.dumps({"global_quant_config": "ptpc_fp8", "exclude_layer": excluded})
    args = {"method": "mtp", "num-speculative-tokens": 3, flag: config}
    return project("atom", args, entry={"model-prefix": prefix})


def drafting_with(draft, **args):
    return project("sglang", MTP | {"speculative-draft-model-path": draft} | args, files=AGREED)


@pytest.mark.parametrize(
    ("files", "mention"),
    [
        (project("sglang", MTP, {"SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE": "Yes"}), "NEXTN_MOE"),
        (project("sglang", MTP, {"SGL_NVFP4_CKPT_FP8_NEXTN_MOE": 1}), "SGL_NVFP4"),
        (project("sglang", MTP, recipe={"environment": {"SGLANG_GLM_NEXTN_MOE_PTPC": 1}}), "PTPC"),
        (project("sglang", MTP, {"SGLANG_NVFP4_CKPT_FP8_GEMM_IN_ATTN": 1}), "GEMM_IN_ATTN"),
        (project("sglang", MTP, words="--speculative-draft-model-quant=quark_mxfp4"), "quark"),
        (project("sglang", MTP, words="--speculative_draft_model_quantization fp8"), "fp8"),
        (project("sglang", MTP | {"speculative-dspark-lm-head-dtype": "mxfp8"}), "lm-head"),
        (project("sglang", MTP | {"speculative-draft-kv-cache-dtype": "fp8_e5m2"}), "KV"),
        (vllm(quantization="fp8"), "quantization"),
        (vllm(draft_lm_head_quantization="nvfp4"), "draft_lm_head_quantization"),
        (vllm("--kv-cache-dtype fp8", kv_cache_dtype="nvfp4"), "kv_cache_dtype"),
        (vllm("-sc.method mtp -sc.quantization=fp8"), "-sc.quantization"),
        (atom("lm_head", "*expert*"), "model.layers.78"),
        (atom("model.layers.78.mlp.*", flag="online-quant"), "eh_proj"),
        (atom("model.layers.7"), "model.layers.78"),
        (atom(r"re:model\.layers\.7$"), "model.layers.78"),
        (atom(r"re:model\.layers\.(77|79)\."), "model.layers.78"),
        (atom("re:(.*)*(.*)*!"), "model.layers.78"),
        (atom("*expert*", prefix="demo"), "no whole layer"),
        (drafting_with("other/Demo-EAGLE3-FP8"), "8-bit"),
        (drafting_with("/models/demo-eagle3-w4a16"), "4-bit"),
        (
            multinode_project(
                "sglang",
                {
                    "prefill": {"env": {"SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE": 1}},
                    "decode": {"args": MTP},
                },
            ),
            "NEXTN_MOE",
        ),
    ],
)
def test_lowering_fails(files, mention):
    result = check(files)
    assert result.status == "fail"
    assert mention in result.findings[0].message
    assert result.findings[0].where.line
    assert result.findings[0].fix


@pytest.mark.parametrize(
    "files",
    [
        project("sglang", MTP, {"SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE": "false"}),
        project("sglang", MTP, {"SGLANG_OPT_FIX_NEXTN_MEGA_MOE": 1}),
        project("sglang", MTP | {"quantization": "fp8"}),
        project("sglang", MTP | {"quantization": "modelopt_fp4"}),
        project(
            "sglang", MTP, words="--quantization fp8 --speculative-draft-model-quantization fp8"
        ),
        project("sglang", MTP | {"speculative-draft-model-quantization": "unquant"}),
        project("sglang", MTP | {"speculative-dspark-lm-head-dtype": "bfloat16"}),
        project(
            "sglang",
            MTP | {"speculative-draft-kv-cache-dtype": "fp8_e4m3"},
            entry={"model-prefix": "dsv4"},
        ),
        vllm("--kv-cache-dtype fp8_e4m3", kv_cache_dtype="fp8"),
        vllm("--kv-cache-dtype fp8", kv_cache_dtype="bfloat16", quantization=None),
        atom("model.layers.78.*"),
        atom("model.layers.78"),
        atom(r"re:model\.layers\.(78|79)\..*"),
        atom("re:(?!x)", r"re:^model\.layers\.7[0-9]$"),
        atom(r"re:.*\.\d+\.(mlp|self_attn)", "*.eh_proj"),
        atom(r"re:.*layers\.78\..*"),
        drafting_with("example/Demo-EAGLE3"),
        drafting_with("example/Demo-FP8"),
    ],
)
def test_a_draft_as_it_ships_passes(files):
    result = check(files)
    assert result.status == "pass", said(result)


@pytest.mark.parametrize(
    ("files", "mention"),
    [
        (drafting_with("/models/Demo-EAGLE3"), "could not be read"),
        (drafting_with("other/Demo-EAGLE3"), "have this one listed"),
        (drafting_with("other/Demo-FP8-EAGLE3"), "have this one listed"),
        (drafting_with("example/Demo-EAGLE3", quantization="fp8"), "reaches the draft"),
        (project("sglang", MTP | {"enable-w4a4-mxfp4-megamoe": True}), "also applies"),
        (vllm("--quantization-config.linear fp8_per_block"), "also quantizes"),
        (atom("model.layers.40.*", prefix="demo"), "unless the layers"),
    ],
)
def test_what_needs_evidence_warns(files, mention):
    result = check(files)
    assert result.status == "warn"
    assert mention in said(result)


@pytest.mark.parametrize(
    "files", [project("sglang", env={"SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE": 1}), vllm(method="ngram")]
)
def test_without_draft_weights_nothing_applies(files):
    assert check(files).status == "na"


@pytest.mark.parametrize(
    "files",
    [
        project("sglang", {"config": "/configs/serve.yaml"}),
        project("sglang", MTP, {"SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE": "@fabric.switch"}),
        drafting_with("@fabric.draft"),
        project("sglang", MTP) | {RECIPE: None},
    ],
)
def test_what_cannot_be_read_is_unverified(files):
    assert check(files).status == "unverified"


@pytest.mark.parametrize(("policy", "status"), [("inferencex", "warn"), ("strict", "fail")])
def test_missing_evidence(policy, status):
    options = {"signoff": signoff(handling="TBD"), "policy": shipped_policy(policy)}
    result = check(project("sglang", MTP), **options)
    assert result.status == status
    assert result.summary == "The sign-off's details do not state `Default handling:`."


@pytest.mark.parametrize(("handling", "status"), [("as stored", "warn"), ("cast to FP8", "pass")])
def test_a_lower_effective_precision_must_be_the_default(handling, status):
    body = signoff(handling=handling, effective="FP8")
    assert check(project("sglang", MTP), signoff=body).status == status


def test_a_local_run_notes_what_it_skipped():
    result = check(project("sglang", MTP), signoff=None)
    assert result.status == "pass"
    assert [finding.status for finding in result.findings] == ["skipped", "skipped"]


def online(hub, dtype, files=None, stated="BF16"):
    hub.add("example/Demo-FP8", [{"model.layers.0.w": "F8_E4M3"}, {"mtp.fc.weight": dtype}])
    return check(files or project("sglang", MTP), outside=Outside(), signoff=signoff(stated))


@pytest.mark.parametrize(
    ("dtype", "stated", "status"),
    [
        ("BF16", "bfloat16", "pass"),
        ("BF16", "unquantized", "pass"),
        ("F8_E4M3", "FP8 experts, BF16 norms", "pass"),
        ("U8", "NVFP4", "pass"),
        ("F8_E4M3", "BF16", "fail"),
        ("F8_E4M3", "BF16 (the target is FP8)", "fail"),
        ("BF16", "FP8", "fail"),
        ("U8", "BF16", "fail"),
    ],
)
def test_the_stated_precision_is_held_against_the_headers(hub, dtype, stated, status):
    result = online(hub, dtype, stated=stated)
    assert result.status == status
    assert f"stored as {dtype} at `c0ffee" in result.summary


@pytest.mark.parametrize(
    ("method", "dtype", "status"),
    [("fp8", "F8_E4M3", "pass"), ("fp8", "BF16", "fail"), ("unquant", "F8_E4M3", "fail")],
)
def test_the_headers_decide_whether_a_method_changes_the_draft(hub, method, dtype, status):
    files = project("sglang", MTP | {"speculative-draft-model-quantization": method})
    assert online(hub, dtype, files, stated=dtype).status == status


@pytest.mark.parametrize(("pattern", "status"), [("mtp.*", "pass"), ("model.layers.1.*", "fail")])
def test_the_headers_name_the_modules_to_exclude(hub, pattern, status):
    assert online(hub, "BF16", atom(pattern, prefix="demo")).status == status


def test_a_quantized_copy_under_a_plain_name_fails(hub):
    hub.add("other/Demo-EAGLE3", [{"fc.weight": "F8_E4M3"}], revision="v2")
    files = drafting_with("other/Demo-EAGLE3", **{"speculative-draft-model-revision": "v2"})
    assert "8-bit" in check(files, outside=Outside(), signoff=signoff("FP8")).summary


def test_a_hub_that_is_down_only_warns(hub):
    hub.status = 503
    result = online(hub, "BF16")
    assert (result.status, result.blocks) == ("warn", False)


def test_a_new_sign_off_is_given_only_what_was_read(hub):
    hub.add("example/Demo-EAGLE3", [{"fc.weight": "BF16"}])
    files = drafting_with("example/Demo-EAGLE3")
    assert suggested_statements(facts_of(files, submitting(files), outside=Outside())) == {
        "Draft": f"the draft `example/Demo-EAGLE3` at `{hub.commit}`",
        "Stored precision": "BF16",
        "Default handling": None,
        "Effective precision": None,
    }


def test_a_folder_that_is_merely_named_after_the_agreed_draft_is_held():
    base, head = map(drafting_with, ("example/Demo-EAGLE3", "/scratch/Demo-EAGLE3"))
    result = judge("draft-precision", base, submitting(head), signoff=signoff())
    assert [one.code for one in result.findings if one.needs_maintainer] == ["unlisted-draft"]
    assert not check(head).needs_maintainer


@pytest.mark.parametrize("before", ["model.layers.78", "re:(?!other)model"])
def test_an_exclusion_that_cannot_be_read_is_held(before):
    head = submitting(atom("re:(?!.*experts)model"))
    result = judge("draft-precision", atom(before), head, signoff=signoff())
    assert (result.status, result.needs_maintainer) == ("warn", True)
