"""How launches that differ from the recipe are graded and reported."""

from datetime import date

import pytest

from reviewbot.policy.load import shipped_policy
from tests.support.cookbook import (
    SGLANG_LINK,
    VLLM,
    VLLM_FILES,
    VLLM_LINK,
    VLLM_RECIPE,
    drafting,
    on,
    project,
    publish,
    said,
    submitted,
)
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, edited

DEP = {"data-parallel-size": 8, "enable-expert-parallel": True, "tensor-parallel-size": 1}
DP_ATTENTION = {"enable-dp-attention": True, "dp-size": 8}
MODELS = """\
## Model support matrix

| Model architecture class | Prefix | Date added | Active scenarios | Deprecated scenarios |
|---|---|---|---|---|
| Demo | `demo` | 2026-01-01 | Agentic coding | |

## Draft models

| Model | Agreed draft model |
|---|---|
| Demo (`demo`) | `agreed/Demo-Eagle3` |
"""


@pytest.mark.parametrize(
    ("files", "status"),
    [
        (PROJECT, "pass"),
        (on("vllm"), "pass"),
        (on("vllm", max_num_seqs=8, port=1, enable_prefix_caching=True), "pass"),
        (on("vllm", kv_cache_dtype="fp8_e4m3"), "pass"),
        (on("vllm", quantization="fp8", dtype="auto", pipeline_parallel_size=1), "pass"),
        (on("vllm", **drafting(method="demo_mtp")), "pass"),
        (on("vllm", **drafting(model="example/Demo-Eagle3")), "pass"),
        (on("vllm", **drafting(method="eagle3", model="/models/Demo-Eagle3")), "pass"),
        (on("vllm", "h200", attention_config='{"backend": "flashinfer"}'), "pass"),
        (on("sglang", speculative_algorithm="EAGLE", speculative_num_steps=3), "pass"),
        (on("vllm", **drafting(method="mtp", num_speculative_tokens=1)), "warn"),
        (on("vllm", brand_new_flag=True), "warn"),
        (on("vllm", "mi355x"), "warn"),
        (on("sglang", "h200", kv_cache_dtype="fp8_e4m3"), "warn"),
        (on("sglang", kv_cache_dtype="fp8_e4m3"), "fail"),
        (on("sglang", "h200", kv_cache_dtype="fp8_e5m2"), "fail"),
        (on("sglang", "mi355x", attention_backend="aiter"), "fail"),
        (on("sglang", "mi355x", enable_aiter_allreduce_fusion=True), "fail"),
        (on("sglang", kv_cache_d="fp8_e4m3"), "fail"),
        (on("sglang", attn_dp_size=8), "fail"),
        (project(env={"SGLANG_MAMBA_SSM_DTYPE": "bfloat16"}), "fail"),
        (on("vllm", attention_backend="FLASHINFER"), "fail"),
        (on("vllm", quantization="mxfp4"), "fail"),
        (on("vllm", decode_context_parallel_size=8), "fail"),
        (on("vllm", **drafting(method="eagle3", model="vendor/Demo-Eagle3")), "fail"),
        (on("vllm", **drafting(method="ngram")), "fail"),
    ],
)
def test_grades(upstream, files, status):
    result = submitted(files, upstream)
    assert result.status == status, result.summary


def test_a_mismatch_names_both_lines_the_other_hardware_and_the_addition(upstream):
    files = on("vllm", "mi355x", kv_cache_dtype="fp8")
    finding = submitted(files, upstream, VLLM_LINK).findings[0]
    assert finding.message == (
        "`--kv-cache-dtype fp8` is not in the vLLM cookbook page for `example/Demo-FP8` on MI355X. "
        "It is documented for Blackwell only."
    )
    assert f"get `--kv-cache-dtype fp8` added for MI355X to `{VLLM_RECIPE}`" in finding.fix
    assert finding.table[1][:3] == ("`kv-cache-dtype`", "`fp8`", "not set")
    assert finding.configs == [CONFIG]
    assert "kv-cache-dtype" in files[RECIPE].split("\n")[finding.where.line - 1]


def test_the_permalink_is_the_line_of_the_recipes_value(upstream):
    result = submitted(on("vllm", **drafting(method="eagle3", model="a/B")), upstream)
    url, _, line = result.findings[0].links[0].url.partition("#L")
    assert url.startswith(f"https://github.com/{VLLM}/blob/")
    assert "--speculative-config" in VLLM_FILES[VLLM_RECIPE].split("\n")[int(line) - 1]
    assert """`--speculative-config '{"model":"a/B"}'`""" in result.findings[0].fix


def test_a_match_is_not_assembled_from_two_commands(upstream):
    files = on("vllm", "h200", attention_backend="FLASHINFER", **drafting(method="mtp"))
    assert "not together with the rest" in said(submitted(files, upstream), "fail")


def test_data_parallel_attention_is_one_finding(upstream):
    result = submitted(project(agg=DP_ATTENTION), upstream)
    (finding,) = (one for one in result.findings if one.status == "fail")
    assert "`--enable-dp-attention --data-parallel-size 8`" in finding.fix


def test_variants_with_one_fault_are_one_finding(upstream):
    files = edited(PROJECT, MASTER, "[4, 8], ", "[4], ")
    row = files[MASTER].splitlines()[-1]
    files[MASTER] += row.replace("tp: 8", "tp: 4") + "\n"
    variants = "\n".join(
        f"override_{n}: {{roles: {{agg: {{gpus: {n}, args: {{tensor-parallel-size: {n}, "
        "quantization: mxfp4}}}}"
        for n in (8, 4)
    )
    result = submitted(edited(files, RECIPE, "override_all: {}", variants), upstream)
    (finding,) = (one for one in result.findings if one.status == "fail")
    assert len(finding.points) == 2
    assert f"The same is at line {finding.where.line + 1}." in finding.fix


def test_each_strategy_brings_its_own_arguments(upstream):
    files = project("vllm", agg=DEP | {"moe-backend": "deep_gemm"})
    assert submitted(files, upstream).status == "pass"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (project("vllm", "mi300x"), "on MI300X. It is documented for Blackwell, H200 and MI355X"),
        (project("vllm", "h200", "vendor/Demo-NVFP4"), "documented for Blackwell only"),
        (project("sglang", "b300"), "no command for `example/Demo-FP8` on B300"),
        (project("sglang", model="vendor/Demo-FP8"), "no command for `vendor/Demo-FP8`"),
        (
            project("vllm", model="example/Unheard"),
            "page documents `example/Unheard`",
        ),
    ],
)
def test_no_command_for_the_checkpoint_on_the_gpu(upstream, files, words):
    assert words in said(submitted(files, upstream), "fail")


def test_a_prescribed_draft_only_warns(upstream):
    files = on("vllm", **drafting(method="eagle3", model="agreed/Demo-Eagle3"))
    assert submitted(files, upstream).status == "fail"
    result = submitted(files | {"MODELS.md": MODELS}, upstream)
    assert result.status == "warn"
    assert "the model list prescribes this draft" in said(result, "warn")


def test_each_role_is_compared_with_its_own(upstream):
    backend = {"attention-backend": "FLASHMLA"}
    assert submitted(project("vllm", prefill={}, decode=backend), upstream).status == "pass"
    result = submitted(project("vllm", prefill=backend, decode=backend), upstream)
    assert "(prefill)" in said(result, "fail")
    assert "(decode)" not in said(result, "fail")


def test_disaggregation_must_be_documented_from_the_day_multi_node_counts(upstream):
    files = project("sglang", prefill={}, decode={})
    assert "no disaggregated command" in said(submitted(files, upstream, SGLANG_LINK), "fail")
    assert submitted(files, upstream, as_of=date(2026, 9, 30)).status == "na"


def test_other_engines_need_no_recipe():
    assert submitted(edited(PROJECT, MASTER, "work: sglang", "work: atom"), {}).status == "na"


@pytest.mark.parametrize(
    ("files", "status"),
    [
        (on("vllm"), "pass"),
        (on("vllm", brand_new_flag=True), "warn"),
        (on("vllm", "mi355x"), "fail"),
        (project("vllm", model="vendor/Demo-NVFP4"), "fail"),
        (on("sglang", "h200", kv_cache_dtype="fp8_e4m3"), "fail"),
    ],
)
def test_strict_fails_every_major_difference(upstream, files, status):
    assert submitted(files, upstream, policy=shipped_policy("strict")).status == status


def test_an_unread_configuration_file_could_hold_anything(upstream):
    assert submitted(on("vllm", config="/etc/server.yaml"), upstream).status == "unverified"


def test_a_schema_key_that_is_not_known_is_reported(tmp_path):
    recipes = edited(VLLM_FILES, VLLM_RECIPE, "  base_args:", "  late_args: [-q]\n  base_args:")
    result = submitted(on("vllm"), publish(tmp_path, vllm=recipes))
    assert "`model.late_args`" in said(result, "warn")


def test_an_unreachable_cookbook_is_neither_a_pass_nor_a_mismatch():
    for links in (None, VLLM_LINK):
        result = submitted(on("vllm", quantization="mxfp4"), {}, links)
        assert result.status == "unverified"
        assert "--source vllm-project/recipes=DIR" in result.summary
