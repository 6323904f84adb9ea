import pytest

from reviewbot.launch.flags.checkpoints import hub_id
from reviewbot.launch.flags.effective import possible_launches
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.speculation import launch_speculation, speculation_doubts
from reviewbot.policy.load import shipped_policy
from reviewbot.unknown import either, unknown
from tests.support.launches import launch

POLICY = shipped_policy()


def settings(engine, arguments="", **more):
    return settings_of(launch(engine, arguments, **more), POLICY.flags)


def values(engine, arguments="", **more):
    return {name: one.value for name, one in settings(engine, arguments, **more).items()}


@pytest.mark.parametrize(
    ("engine", "one", "other"),
    [
        ("vllm", "--tensor-parallel-size 8", "-tp=8"),
        ("vllm", "--kv-cache-dtype fp8", "--kv_cache_dtype=FP8_E4M3"),
        ("vllm", "--dtype float16", "--dtype bfloat16 --dtype half"),
        ("vllm", "--enable-eplb false", "--no-enable-eplb"),
        ("vllm", "--optimization-level 3", "-O3"),
        ("vllm", "--attention-backend FLASHINFER", """-ac '{"backend": "FLASHINFER"}'"""),
        ("vllm", """-sc '{"method": "mtp"}'""", "--speculative-config.method deepseek_mtp"),
        (
            "vllm",
            "--spec-method mtp",
            """-sc.method mtp -sc '{"method": "eagle", "model": "a/b"}'""",
        ),
        ("vllm", """-cc '{"custom_ops": ["a", "b"]}'""", "-cc.custom_ops+ a,b"),
        ("vllm", """--hf-overrides '{"a": {"b": true}}'""", "--hf-over.a.b True"),
        ("vllm", "--gpu-memory-utilization 0.9", "--gpu-memory-utilization 0.90"),
        ("sglang", "--tp 8 --ep 8", "--tensor-parallel-size 8 --ep-size=8"),
        ("sglang", "--dp-size 8 --enable-dp-attention", "--attn-dp-size 8"),
        ("sglang", "--speculative-algorithm EAGLE", "--speculative-algo NEXTN"),
        ("sglang", "--dsa-decode-backend trtllm", "--nsa-decode-backend trtllm"),
        ("sglang", "--speculative-draft-model-quantization fp8", "--speculative-draft-model-q fp8"),
        ("atom", "--kv-cache-dtype fp8", "--kv_cache_dtype fp8"),
    ],
)
def test_spellings_of_one_setting_are_equal(engine, one, other):
    assert values(engine, one) == values(engine, other) != values(engine)


def test_an_ambiguous_prefix_is_not_expanded():
    assert "speculative-draft" in values("sglang", "--speculative-draft x")


def test_a_negative_number_is_a_value():
    assert values("sglang", "--chunked-prefill-size -1")["chunked-prefill-size"] == "-1"


def test_the_command_line_overrides_a_config_file():
    files = {"serve.yaml": "kv_cache_dtype: fp8\ndtype: float16\n"}
    found = values("vllm", "--dtype bfloat16 --config serve.yaml", files=files)
    assert (found["kv-cache-dtype"], found["dtype"]) == ("fp8", "bfloat16")


@pytest.mark.parametrize("files", [{}, {"serve.yaml": "a: [1"}, {"serve.yaml": "- a list"}])
def test_an_unreadable_config_file_could_hide_any_flag(files):
    assert settings("vllm", "--config serve.yaml", files=files).doubts_about("dtype")


def test_an_unknown_value_hides_only_its_own_flag():
    found = settings("vllm", ["--port", unknown("$(free_port)"), "-sc", unknown("$SPEC")])
    assert not found.doubts_about("hf-overrides")
    assert found.doubts_about("speculative-config.method")


def test_an_unknown_word_after_a_switch_could_be_any_flag():
    assert settings("vllm", ["--trust-remote-code", unknown("$MORE")]).doubts_about("dtype")


def test_json_with_an_unknown_part_keeps_its_other_keys():
    config = '{"method": "eagle3", "model": "' + unknown("$(ls)") + '"}'
    found = settings("vllm", ["-sc", config])
    assert found.value("speculative-config.method") == "eagle3"
    assert not found["speculative-config.model"].known


def test_deeply_nested_json_is_a_doubt():
    assert settings("vllm", ["--hf-overrides", '{"a":' * 5000 + "1" + "}" * 5000]).doubts


def test_the_old_prefix_of_a_variable_wins():
    assert values("sglang", env={"SGL_X": "Yes", "SGLANG_X": "0"})["SGLANG_X"] == "1"


def test_each_value_of_a_choice_is_a_possible_launch():
    written = launch("vllm", ["--enforce-eager", either(["", "--dtype float16"])])
    found = [settings_of(one, POLICY.flags).value("dtype") for one in possible_launches(written)]
    assert found == ["", "float16"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/cache/models--example--Draft/snapshots/abc", "example/Draft"),
        ("/models/draft/", "example/Draft"),
        ("/models/other", "/models/other"),
    ],
)
def test_a_folder_is_traced_to_its_repository(path, expected):
    assert hub_id(path, ["example/Draft"]) == expected


@pytest.mark.parametrize(
    ("engine", "arguments", "env", "expected"),
    [
        ("sglang", "--speculative-algo NEXTN --speculative-num-steps 3", {}, ("mtp", 3, None)),
        (
            "sglang",
            "--speculative-algorithm DFLASH --speculative-num-draft-tokens 8",
            {"SGLANG_SIMULATE_ACC_LEN": "3.5"},
            ("dflash", 7, 3.5),
        ),
        (
            "vllm",
            "--spec-model a/B-EAGLE3 --spec-tokens 2 -sc.synthetic_acceptance_length 2.5",
            {},
            ("eagle3", 2, None),
        ),
        (
            "trtllm",
            """--speculative_config '{"decoding_type": "MTP", "max_draft_len": 3}'""",
            {"TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS": "1.49"},
            ("mtp", 3, 2.49),
        ),
        (
            "atom",
            "--method mtp --num-speculative-tokens 4 --spec-decode-acceptance-rate 0.5",
            {},
            ("mtp", 4, 3.0),
        ),
        ("tilert", "--with-mtp --num-mtp 3", {}, ("mtp", 3, None)),
    ],
)
def test_speculation_is_on_the_golden_scale(engine, arguments, env, expected):
    found = launch_speculation(launch(engine, arguments, env), "demo", POLICY)
    assert (found.method, found.length, found.acceptance_length) == expected


@pytest.mark.parametrize("arguments", ["", "--method mtp --num-speculative-tokens 0"])
def test_a_launch_without_draft_tokens_does_not_speculate(arguments):
    assert launch_speculation(launch("atom", arguments), "demo", POLICY) is None


def test_an_engine_that_the_policy_does_not_know_might_draft():
    assert speculation_doubts(launch("novel"), POLICY)
