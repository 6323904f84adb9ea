"""Presets, gates and notes of a vLLM recipe, and keys that are not known."""

import json

import pytest

from reviewbot.cookbook.vllm.presets import edited as edited_arguments
from reviewbot.location import Location
from reviewbot.yamlfile import parse_yaml
from tests.support import cookbook
from tests.support.cookbook import drafting, on, outcome, project, publish, said, submitted

RECIPE = """\
model: {model_id: example/Demo-FP8, base_args: [--quantization, mxfp4]}
variants:
  default: {precision: fp8, vram_minimum_gb: 700}
  lifted: {precision: nvfp4, model_id: a/Demo-NVFP4, precision_hardware: {}, tp: 8}
  narrowed: {precision: nvfp4, model_id: b/Demo-NVFP4, supported_hardware: [mi355x], tp: 8}
  arch: {precision: mxfp4, model_id: c/Demo-MXFP4, supported_hardware: ["arch:gfx950"], tp: 8}
features:
  draft:
    args: [--speculative-config, '{"method": "mtp", "num_speculative_tokens": 3}']
    hardware_overrides:
      mi300x:
        args: [--speculative-config, '{"method": "ngram", "num_speculative_tokens": 3}']
  aiter:
    env: {VLLM_ROCM_USE_AITER: "1"}
    hardware: {amd: unsupported, "arch:gfx950": supported}
compatible_strategies: [single_node_tp, pd_cluster]
decode_context_parallel: {sizes: {b300: [8, 16], h200: [16]}}
presets:
  lane:
    hardware: b200
    strategy: single_node_tp
    variants: [default]
    select: {features: {draft: true}}
    args: [--kv-cache-dtype, fp8]
    remove_args: [--quantization]
    points:
      c1:
        args: [--moe-backend, triton]
      c8:
        remove_args: [--kv_cache_dtype]
        json_args:
          --speculative-config: {attention_backend: FLASHINFER}
          --attention-config: {indexer_kv_dtype: fp8}
  split:
    hardware: b200
    strategy: pd_cluster
    remove_args: [--quantization]
    roles:
      decode: {args: [--moe-backend, cutlass]}
    runbook: |
      ```bash
      python3 -m dynamo.frontend --router-mode kv --router-temperature 0
      ```
notes:
  - {when: {hardware: [hopper]}, body: "Try `--dtype float16`."}
  - {when: {variants: [lifted]}, body: "Try `--dtype float32`."}
troubleshooting:
  - {when: {strategies: [pd_cluster]}, body: "Try `--moe-backend marlin`."}
"""
MTP = drafting(method="mtp")
CUTLASS = {"moe-backend": "cutlass"}
BASE = {"quantization": "mxfp4"}
AITER = {"VLLM_ROCM_USE_AITER": "1"}
MINOR, MISMATCH, HOLD = "warn minor-differences", "fail mismatch", "hold unproven-mismatch"


def with_recipe(folder, text):
    return publish(folder, cookbook.VLLM_FILES | {cookbook.VLLM_RECIPE: text})


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    return with_recipe(tmp_path_factory.mktemp("recipes"), RECIPE)


def routed(kind, **args):
    frontend = {"type": kind, "args": {k.replace("_", "-"): v for k, v in args.items()}}
    transfer = {"kv-transfer-config": '{"kv_connector": "NixlConnector"}'}
    return project("vllm", frontend=frontend, prefill=transfer, decode=transfer | CUTLASS)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (on("vllm", **BASE), "pass"),
        (on("vllm", kv_cache_dtype="fp8", moe_backend="triton", **MTP), "pass"),
        (on("vllm", "b300", kv_cache_dtype="fp8", moe_backend="triton", **MTP), MISMATCH),
        (project("vllm", model="a/Demo-NVFP4", agg={"kv-cache-dtype": "fp8"}), MISMATCH),
        (
            on(
                "vllm",
                attention_config='{"indexer_kv_dtype": "fp8"}',
                **drafting(method="mtp", attention_backend="FLASHINFER"),
            ),
            "pass",
        ),
        (
            on("vllm", attention_config='{"indexer_kv_dtype": "fp8"}', kv_cache_dtype="fp8"),
            MISMATCH,
        ),
        (project("vllm", prefill=CUTLASS, decode=CUTLASS), MISMATCH),
        (project("vllm", "mi355x", env=AITER, agg=BASE), "pass"),
        (project("vllm", "mi300x", env=AITER, agg=BASE), MISMATCH),
        (on("vllm", "mi300x", **BASE, **drafting(method="ngram")), "pass"),
        (on("vllm", "mi355x", **BASE, **drafting(method="ngram")), MISMATCH),
        (project("vllm", "mi355x", "a/Demo-NVFP4", agg=BASE), "pass"),
        (project("vllm", "mi355x", "b/Demo-NVFP4", agg=BASE), "fail no-command"),
        (project("vllm", "mi355x", "c/Demo-MXFP4"), "pass"),
        (project("vllm", "mi300x", "c/Demo-MXFP4"), "fail no-command"),
        (on("vllm", "b300", decode_context_parallel_size=8, **BASE), "pass"),
        (on("vllm", "h200", decode_context_parallel_size=8, **BASE), MISMATCH),
        (on("vllm", "h200", dtype="float16"), MINOR),
        (on("vllm", "b300", dtype="float16"), MISMATCH),
        (on("vllm", "b300", dtype="float32"), MISMATCH),
        (project("vllm", "b300", "a/Demo-NVFP4", agg={"dtype": "float32"}), MINOR),
        (on("vllm", "b300", moe_backend="marlin"), MISMATCH),
        (project("vllm", "b300", prefill={}, decode={"moe-backend": "marlin"}), MINOR),
        (routed("dynamo", router_mode="kv", router_temperature=0), "pass"),
        (routed("dynamo", router_mode="kv", router_temperature=1), MINOR),
        (routed("dynamo", router_mode="random"), MISMATCH),
        (routed("vllm-router", policy="round_robin"), "pass"),
        (routed("vllm-router", policy="consistent_hash"), MINOR),
    ],
)
def test_what_the_recipe_documents(recipes, files, expected):
    assert outcome(submitted(files, recipes)) == expected


def test_json_edits_reach_one_connector_and_leave_a_toggle_off():
    where = Location("recipe.yaml")
    both = {"kv_connector": "Multi", "all": [{"kv_connector": "AConnector", "x": 1}, {"x": 1}]}
    layer = "json_args: {--kv: {AConnector: {x: null, y: 2}}, --draft: {length: 1}}"
    args = [("--kv", where), (json.dumps(both), where)]
    flag, value = edited_arguments(args, [parse_yaml(layer, "").data], ["--draft"])
    assert flag[0] == "--kv"
    assert json.loads(value[0])["all"] == [{"kv_connector": "AConnector", "y": 2}, {"x": 1}]


@pytest.mark.parametrize(
    ("old", "new", "expected", "name"),
    [
        ("notes:", "profiles: {fast: 1}\nnotes:", HOLD, "`profiles`"),
        ("      c1:", "      c1:\n        like: c8", HOLD, "points.c1.like`"),
        ("[hopper]}", "[hopper], image: x}", HOLD, "`notes.when.image`"),
        ("presets:", "presets:\n  two: {hardware: [b200]}", HOLD, "two.hardware"),
        ("      c1:", "      c0: {args: {a: b}}\n      c1:", HOLD, "c0.args`"),
        ("notes:", "hardware_overrides: [a]\nnotes:", HOLD, "_overrides`"),
        ("presets:", "presets:\n  far: {hardware: h200, like: lane}", MISMATCH, ""),
        ("      mi300x:", "      mi300x:\n        like: b200", MISMATCH, ""),
    ],
)
def test_a_key_that_may_bear_on_the_gpu_turns_a_mismatch_into_a_hold(
    tmp_path, old, new, expected, name
):
    sources = with_recipe(tmp_path, RECIPE.replace(old, new))
    result = submitted(on("vllm", moe_backend="odd"), sources)
    assert outcome(result) == expected
    assert name in said(result, "warn")
    matching = outcome(submitted(on("vllm", **BASE), sources))
    assert matching == ("warn unknown-page-keys" if name else "pass")


def test_a_missing_command_is_held_too(tmp_path):
    sources = with_recipe(tmp_path, f"{RECIPE}exports: [d/Demo-FP4]\n")
    result = submitted(project("vllm", model="d/Demo-FP4"), sources)
    assert outcome(result) == HOLD
