"""Defaults, contradictions, and fixes that can be followed."""

import re

import pytest

from reviewbot.cookbook.profile import Subject
from reviewbot.launch.flags.model import Setting
from reviewbot.location import Location
from reviewbot.policy.load import shipped_policy
from tests.support import cookbook
from tests.support.cookbook import drafting, on, outcome, project, publish, said, submitted
from tests.support.repo import CONFIG, MASTER, RECIPE, edited

VLLM_PAGE = """\
model: {model_id: example/Demo-FP8}
variants:
  default: {precision: fp8, vram_minimum_gb: 700}
features:
  dcp:
    args: [--decode-context-parallel-size, "8", --attention-backend, TOKENSPEED_MLA]
  kernels:
    args: [--linear-backend, torch]
  draft:
    args:
      - --speculative-config
      - '{"method": "mtp", "num_speculative_tokens": 3, "attention_backend": "TRITON_ATTN"}'
compatible_strategies: [single_node_tp]
guide: On H200, `--speculative-config.attention_backend FLASH_ATTN` works too.
"""
SGLANG_TEXT = """\
## B200

```bash
sglang serve --model-path example/Demo-FP8 --tp 8
```

```bash
MODEL_MOE_BACKEND=fused sglang serve --model-path example/Demo-FP8 --tp 8 \\
  --fp8-gemm-backend cutlass --cuda-graph-backend-prefill full --dcp-comm-backend fi_a2a
```

Choose kernels with `--fp8-gemm-backend`, and a type with `--dtype <type>`.

## B300

```bash
sglang serve --model-path example/Demo-FP8 --tp $TP --attention-backend $KERNEL
```

## MI355X

```bash
sglang serve --model-path meta-models/Muse-Spark-Open-MXFP4 --tp 8
```

## H200

```bash
sglang serve --model-path example/Demo-FP8 --tp 8
sglang serve --model-path moonshotai/Kimi-K3.1-Pro --tp 8
sglang serve --model-path deepseek-ai/DeepSeek-R1 --tp 8 --dp-size 8 --enable-dp-attention
```
"""
MINOR, MISMATCH = "warn minor-differences", "fail mismatch"
MUSE = "meta-models/Muse-Spark-Open-MXFP4"
DCP = {"decode_context_parallel_size": 8}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    names = ("Demo", "Kimi-K3.1", "DeepSeek-R1", "MuseSpark")
    sglang = {cookbook.SGLANG_PAGE.replace("Demo", name): SGLANG_TEXT for name in names}
    vllm = cookbook.VLLM_FILES | {cookbook.VLLM_RECIPE: VLLM_PAGE}
    return publish(tmp_path_factory.mktemp("advice"), vllm, sglang)


def kimi(**args):
    args = {key.replace("_", "-"): value for key, value in args.items()}
    return project(gpu="h200", model="moonshotai/Kimi-K3.1-Pro", agg=args)


def tagged(tag):
    return edited(on("sglang", dcp_comm_backend="a2a"), MASTER, "v1.0.0", tag)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (on("vllm", **drafting(method="mtp", attention_backend="FLASH_ATTN")), MISMATCH),
        (on("vllm", "h200", **drafting(method="mtp", attention_backend="FLASH_ATTN")), MINOR),
        (on("vllm", **drafting(method="mtp")), MINOR),
        (on("vllm", kernel_config='{"moe_backend": "triton"}'), MISMATCH),
        (on("sglang", fp8_gemm_backend="triton"), MISMATCH),
        (on("sglang", "h200", fp8_gemm_backend="triton"), MINOR),
        (on("sglang", fp8_gemm_backend="auto"), "pass"),
        (on("sglang", cuda_graph_backend_prefill="breakable"), "pass"),
        (project(env={"MODEL_MOE_BACKEND": "plain"}), MISMATCH),
        (kimi(mamba_ssm_dtype="float32", dtype="bfloat16", kv_cache_dtype="fp8_e4m3"), "pass"),
        (kimi(mamba_ssm_dtype="bfloat16"), MISMATCH),
        (on("sglang", "h200", kv_cache_dtype="fp8_e4m3"), MISMATCH),
        (tagged("v1.0.1-cu130"), "pass"),
        (tagged("nightly-20261103"), "pass"),
        (tagged("v0.5.19"), MISMATCH),
        (on("vllm", dtype="bfloat16"), "pass"),
        (on("sglang", dtype="float16"), MISMATCH),
        (on("sglang", "b300", attention_backend="triton"), "hold unproven-mismatch"),
        (on("vllm", kernel_config='{"linear_backend": "triton"}'), MISMATCH),
        (on("sglang", enable_rocm_allreduce_fusion=True), MISMATCH),
        (on("sglang", attention_data_parallel_size=8, lora_dp_size=1), MISMATCH),
        (project("sglang", "mi355x", MUSE, agg={"kv-cache-dtype": "fp8_e4m3"}), MISMATCH),
        (
            project(
                gpu="h200",
                model="deepseek-ai/DeepSeek-R1",
                agg={"attn-dp-size": 8, "enable-flashinfer-allreduce-fusion": True},
            ),
            "pass",
        ),
    ],
)
def test_contradictions_and_defaults(pages, files, expected):
    assert outcome(submitted(files, pages)) == expected


def test_every_default_has_its_source():
    defaults = shipped_policy().cookbook.defaults
    assert [name for name, default in defaults.items() if not default.source] == []


@pytest.mark.parametrize("policy", ["inferencex", "strict"])
@pytest.mark.parametrize("args", [DCP, DCP | {"attention_backend": "ROCM_AITER_MLA"}])
def test_no_value_of_other_hardware_is_advised(pages, args, policy):
    def advice(gpu, policy):
        result = submitted(on("vllm", gpu, **args), pages, policy=shipped_policy(policy))
        return said(result, "fail") + said(result, "warn")

    assert "TOKENSPEED_MLA" in advice("b200", "inferencex")
    assert "TOKENSPEED_MLA" not in advice("mi355x", policy)


@pytest.mark.parametrize(
    ("backend", "gpus"),
    [
        ("flashinfer_ts", {"b200", "vr200"}),
        ("flash_attn_mla", {"h200"}),
        ("flashinfer", {"h200", "b200", "vr200"}),
        ("rocm_flashmla_sparse_dsv4", {"mi355x", "mi455x"}),
    ],
)
def test_where_a_backend_runs(backend, gpus):
    setting = Setting("attention-config.backend", backend, "", "", Location(""))
    every = ("h200", "b200", "vr200", "mi355x", "mi455x")
    subjects = (Subject("vllm", "a/B", gpu, "b", (), "", shipped_policy()) for gpu in every)
    assert {one.gpu for one in subjects if one.can_run(setting)} == gpus


def test_one_flag_is_one_finding(pages):
    result = submitted(on("sglang", flashinfer_allreduce_fusion_backend="mnnvl"), pages)
    assert [one.code for one in result.findings if one.status == "fail"] == ["mismatch"]


def test_nor_is_documenting_one(pages):
    files = on("vllm", "mi355x", **drafting(method="mtp", attention_backend="FLASHINFER"))
    fix = submitted(files, pages).findings[0].fix
    assert "TRITON_ATTN" in fix
    assert "FLASHINFER" not in fix


@pytest.mark.parametrize(
    ("files", "old"),
    [
        (on("vllm", attention_backend="FLASHMLA", **DCP), "attention-backend: FLASHMLA"),
        (
            on("vllm", **drafting(attention_backend="FLASH_ATTN", method="mtp")),
            '"attention_backend": "FLASH_ATTN"',
        ),
        (on("vllm", kernel_config='{"linear_backend": "odd"}'), '"linear_backend": "odd"'),
        (project(env={"MODEL_MOE_BACKEND": "plain"}), "MODEL_MOE_BACKEND: plain"),
        (on("vllm", quantization="mxfp4"), "quantization: mxfp4"),
    ],
)
def test_following_the_fix_leaves_no_failure(pages, files, old):
    finding = submitted(files, pages).findings[0]
    line, step, text = re.match(r"At line (\d+), (write|remove) `(.*?)`", finding.fix).groups()
    assert f"`reviewbot cookbook --config {CONFIG} --patch`" in finding.fix
    assert int(line) == finding.where.line
    assert step == "write" or text == old
    fixed = edited(files, RECIPE, old, text if step == "write" else "")
    assert submitted(fixed, pages).status in ("pass", "warn")


def test_beside_a_failure_the_rest_is_only_counted(pages):
    lesser = {"new_flag": 1, "block_size": 64}
    alone = submitted(on("vllm", **lesser), pages).findings[0]
    assert len(alone.table) == 3
    failure, rest, *_ = submitted(on("vllm", quantization="mxfp4", **lesser), pages).findings
    assert [row[0] for row in failure.table[1:]] == ["`quantization`"]
    assert (rest.code, rest.table) == ("minor-differences", ())
    assert " 2 " in rest.message
