import pytest

from tests.support.launches import project, said, submitted

KIMI = {"model-prefix": "kimik3.1"}


def check(engine, words="", env=None, entry=KIMI):
    return submitted("model-precision", project(engine, env=env, words=words, entry=entry))


@pytest.mark.parametrize(
    ("engine", "words", "env", "mention"),
    [
        ("sglang", "--mamba-ssm-dtype=bfloat16", {}, "KDA"),
        ("sglang", "--mamba-ssm-d float16", {}, "KDA"),
        ("sglang", "", {"SGL_MAMBA_SSM_DTYPE": "bfloat16"}, "KDA"),
        ("vllm", "--mamba_ssm_cache_dtype float16", {}, "KDA"),
        ("vllm", "--hf-overrides.text_config.mamba_ssm_dtype bfloat16", {}, "KDA"),
        ("vllm", "--kv-cache-dtype NVFP4", {}, "KV cache"),
        ("vllm", "-q fp8", {}, "linear"),
        ("vllm", "--quantization-config.linear fp8_per_block", {}, "linear"),
        ("atom", """--online_quant_config '{"global_quant_config": "ptpc_fp8"}'""", {}, "linear"),
        ("vllm", "", {"AITER_FLYDSL_STAGE2_FP8": 1}, "combine"),
        ("vllm", "", {"AITER_OPUS_STAGE2_FP8": 2}, "combine"),
        ("vllm", "", {"VLLM_ROCM_QUICK_REDUCE_QUANTIZATION": "INT4"}, "all-reduce"),
        ("sglang", "--modelopt-quant fp8", {}, "linear"),
        ("sglang", "", {"SGLANG_USE_DYNAMIC_MXFP4_LINEAR": 1}, "linear"),
        ("sglang", "", {"SGLANG_ENABLE_DP_GATHER_FP8": 1}, "all-gather"),
        ("sglang", "--enable-int8-mamba-checkpoint", {}, "INT8"),
        ("vllm", "--mamba-cache-dtype bfloat16", {}, "state cache"),
        ("sglang", "--init-expert-location /configs/placement.pt", {}, "dynamic"),
    ],
)
def test_a_lower_precision_fails(engine, words, env, mention):
    result = check(engine, words, env)
    assert [one.status for one in result.findings].count("fail") == 1
    assert mention in result.summary


def test_what_the_policy_allows_passes():
    words = "--mamba-ssm-dtype FLOAT32 --kv-cache-dtype fp8_e4m3 --quantization modelopt_fp4"
    result = check(
        "sglang", words, {"AITER_OPUS_STAGE2_FP8": 0, "SGLANG_MORI_DISPATCH_DTYPE": "fp4"}
    )
    assert result.status == "pass", said(result)


def test_an_image_default_counts():
    assert "image's default" in check("sglang", entry=KIMI | {"runner": "mi355x"}).summary


def test_an_unknown_value_is_one_unverified_finding():
    result = check("sglang", "--mamba-ssm-dtype @fabric.dtype")
    assert [finding.status for finding in result.findings] == ["unverified"]


def test_another_engine_waits_for_a_maintainer():
    result = check("atom")
    assert (result.status, result.needs_maintainer) == ("warn", True)


def test_other_models_are_not_bound():
    assert check("sglang", "--mamba-ssm-dtype bfloat16", entry={}).status == "na"


@pytest.mark.parametrize(
    ("config", "status"),
    [
        ('{"targets": {"*self_attn.o_proj": "fp8_per_channel"}}', "fail"),
        ('{"targets": {"*.shared_experts": "mxfp4"}}', "fail"),
        ('{"targets": {"re:.*proj|.*.experts": "mxfp4"}}', "fail"),
        ("fp8_per_tensor", "fail"),
        ('{"moe": {"weight": "int8"}}', "fail"),
        ('{"targets": {"*.mlp.experts": "nvfp4"}, "ignore": ["lm_head"]}', "pass"),
        ('{"moe": {"activation": "mxfp8"}}', "pass"),
    ],
)
def test_quantization_config_may_touch_only_routed_experts(config, status):
    assert check("vllm", f"--quantization-config '{config}'").status == status


def test_a_bf16_conv_cache_beside_an_fp32_state_passes():
    words = "--mamba-cache-dtype bfloat16 --mamba-ssm-cache-dtype float32"
    assert check("vllm", words).status == "pass"
