from datetime import date

import pytest

from tests.support.launches import model_list, project, said, submitted
from tests.support.patches import FOLDER, outcome
from tests.support.repo import judge, submitting, told

ROCM = {"runner": "mi355x"}
NEW, OLD = model_list(added="2026-11-04"), model_list(added="2026-10-31")


def check(files, **options):
    return submitted("architecture", files, **options)


@pytest.mark.parametrize(
    ("engine", "words", "mention"),
    [
        ("vllm", """--hf-overrides '{"index_topk_freq": 4}'""", "index_topk_freq"),
        ("vllm", """--hf_overrides='{"text_config": {"use_index_cache": true}}'""", "index_cache"),
        ("vllm", "--hf-overrides.text_config.num_hidden_layers 30", "num_hidden_layers"),
        ("vllm", r"""--hf-ov '{"n_shared_\u0065xperts": 0}'""", "n_shared_experts"),
        ("sglang", """--json-model-over '{"num_experts_per_tok": 4}'""", "num_experts_per_tok"),
        ("atom", """--hf_overrides "{'num_attention_heads': 8}" """, "num_attention_heads"),
        ("atom", "--index_topk_freq 4", "index_topk_freq"),
        ("trtllm", """--model_kwargs '{"num_hidden_layers": 4}'""", "num_hidden_layers"),
    ],
)
def test_removing_computation_fails(engine, words, mention):
    result = check(project(engine, words=words))
    assert [finding.status for finding in result.findings] == ["fail"]
    assert mention in result.summary


@pytest.mark.parametrize(
    "words",
    [
        "--hf-overrides {}",
        """--hf-overrides '{"max_position_embeddings": 1048576}'""",
        """--hf-overrides '{"use_index_cache": false, "index_topk_freq": 1}'""",
        """--hf-overrides '{"index_topk_freq": 4}' --hf-overrides '{"use_cache": true}'""",
        """--attention-config '{"use_fp4_indexer_cache": true}' --kv-cache-dtype fp8""",
        """--override-generation-config '{"top_k": 1}'""",
    ],
)
def test_look_alikes_pass(words):
    result = check(project("vllm", words=words))
    assert result.status == "pass", said(result)


@pytest.mark.parametrize(("frequency", "status"), [(4, "pass"), (8, "fail")])
def test_only_the_native_value_is_native(frequency, status):
    words = f"--hf-overrides.index_topk_freq {frequency}"
    assert check(project("vllm", words=words, entry={"model-prefix": "glm5.2"})).status == status


@pytest.mark.parametrize(
    ("engine", "args", "entry"),
    [
        ("vllm", {"hf-overrides": {"architectures": ["Other"]}}, "harmless-keys"),
        ("sglang", {"json-model-override-args": {"text_config": {"lean": 0}}}, "harmless-keys"),
        ("vllm", {"hf-config-path": "someone/Demo-FP8"}, "native.demo.hf_config_path"),
        ("vllm", {"hf_config_path": "/configs/Demo-FP8"}, "native.demo.hf_config_path"),
        ("sglang", {"decrypted-config-file": "/tmp/a.json"}, "native.demo.decrypted_config_file"),
        ("atom", {"model_config_path": "/tmp/a"}, "native.demo.model_config_path"),
    ],
)
def test_another_config_is_held_when_it_is_new(engine, args, entry):
    files = project(engine, args)
    result = judge("architecture", project(engine), submitting(files))
    assert outcome(result) == "hold"
    assert f"architecture.{entry}" in said(result)
    assert outcome(check(files)) == "warn"


def test_a_changed_config_file_is_new():
    path = f"{FOLDER}/lean/config.json"
    base = project("vllm", {"hf-config-path": "/configs/lean"}, files={path: "{}"})
    head = submitting({**base, path: '{"num_hidden_layers": 2}'})
    assert outcome(judge("architecture", base, head)) == "hold"


@pytest.mark.parametrize("path", ["example/Demo-FP8", "/model", "/model/config.json"])
def test_the_served_checkpoints_config_passes(path):
    assert check(project("vllm", {"hf-config-path": path})).status == "pass"


@pytest.mark.parametrize(
    ("engine", "args", "env", "expected"),
    [
        ("trtllm", {}, {"TLLM_OVERRIDE_LAYER_NUM": 4}, "fail"),
        ("trtllm", {}, {"TLLM_OVERRIDE_LAYER_NUM": 0}, "pass"),
        ("tokenspeed", {"num-hidden-layers": 4}, {}, "fail"),
        ("sglang", {}, {"SGLANG_DEBUG_NUM_LAYERS": 4}, "hold"),
        ("vllm", {"kv-cache-dtype-skip-layers": 4}, {"VLLM_PP_LAYER_PARTITION": "30,31"}, "pass"),
    ],
)
def test_switches_for_the_layer_count(engine, args, env, expected):
    head = submitting(project(engine, args, env))
    assert outcome(judge("architecture", project(engine), head)) == expected


@pytest.mark.parametrize(
    "args",
    [
        {"hf-overrides": "@fabric.overrides"},
        {"hf-overrides": {"index_topk_freq": "@fabric.frequency"}},
        {"config": "/configs/serve.yaml"},
    ],
)
def test_overrides_that_cannot_be_read_are_unverified(args):
    assert check(project("vllm", args)).status == "unverified"


@pytest.mark.parametrize(
    ("engine", "env", "models", "status"),
    [
        ("vllm", {"VLLM_ROCM_QUICK_REDUCE_QUANTIZATION": "INT4"}, NEW, "fail"),
        ("atom", {"AITER_QUICK_REDUCE_QUANTIZATION": "int8"}, {}, "fail"),
        ("sglang", {}, NEW, "fail"),
        ("sglang", {"ROCM_QUICK_REDUCE_QUANTIZATION": 0}, NEW, "fail"),
        ("sglang", {"VLLM_ROCM_QUICK_REDUCE_QUANTIZATION": "NONE"}, NEW, "fail"),
        ("sglang", {"ROCM_QUICK_REDUCE_QUANTIZATION": "NONE"}, NEW, "pass"),
        ("vllm", {"VLLM_ROCM_QUICK_REDUCE_QUANTIZATION_MIN_SIZE_KB": 256}, NEW, "pass"),
        ("vllm", {}, NEW, "pass"),
        ("sglang", {"ROCM_QUICK_REDUCE_QUANTIZATION": "INT4"}, OLD, "pass"),
    ],
)
def test_integer_all_reduce_is_banned_for_new_models(engine, env, models, status):
    assert check(project(engine, env=env, entry=ROCM, files=models)).status == status


def test_the_image_default_is_only_on_rocm():
    assert check(project("sglang", files=NEW)).status == "pass"


def test_the_ban_has_a_start():
    assert check(project("sglang", entry=ROCM), as_of=date(2026, 10, 31)).status == "pass"


def test_a_pull_request_cannot_backdate_its_model():
    files = project("sglang", entry=ROCM, files=OLD)
    assert told(check(files, target=files | NEW)) == "fail: integer-all-reduce"


def test_a_models_own_layer_count_is_native():
    files = project("trtllm", env={"TLLM_OVERRIDE_LAYER_NUM": 61}, entry={"model-prefix": "dsr1"})
    assert check(files).status == "pass"


@pytest.mark.parametrize(
    ("engine", "name", "on", "off"),
    [
        ("vllm", "VLLM_MOE_ROUTING_SIMULATION_STRATEGY", "normal_routing", ""),
        ("sglang", "SGL_SIMULATE_ROUND_ROBIN_EXPERTS", "true", "0"),
        ("sglang", "ep-dispatch-algorithm", "fake", "dynamic"),
        ("trtllm", "ENABLE_PERFECT_ROUTER", "1", "0"),
        ("sglang", "SGLANG_FORCE_BALANCED_ROUTING", "1", "0"),
        ("tokenspeed", "use-random-weights", True, False),
        ("atom", "fake-eplb", True, False),
        ("atom", "load_dummy", "xavier", None),
        ("vllm", "load-format", "dummy", "fastsafetensors"),
        ("trtllm", "load_format", "DUMMY", "AUTO"),
        ("sglang", "disaggregation-transfer-backend", "fake", "mori"),
    ],
)
def test_a_stand_in_for_the_model_fails(engine, name, on, off):
    for value, codes in ((on, ["architecture/limit"]), (off, [])):
        settings = {"env" if name.isupper() else "args": {name: value}}
        assert submitted("architecture", project(engine, **settings)).codes == codes
