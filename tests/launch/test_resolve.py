import pytest

from reviewbot.unknown import spelled
from tests.support.projects import (
    CURVE,
    DRAFTING,
    MULTI_NODE,
    aggregated,
    disaggregated,
    dumped,
    line_at,
    multi_node,
    project,
    refusal,
    resolved,
    schema_one,
)
from tests.support.repo import RECIPE, Symlink

MTP = {"spec-decoding": "mtp"}
VLLM_DRAFT = '{"method": "mtp", "num_speculative_tokens": 3}'


def command(resolution):
    return spelled(" ".join(resolution.launches[-1].argv))


def test_arguments_become_words():
    args = {"on": True, "off": False, "sizes": [1, 2], "json": {"a": 1}, "nic": "@fabric.nic"}
    assert command(resolved(project(aggregated(args)))) == (
        "python3 -m sglang.launch_server --model-path example/Demo-FP8 "
        '--json {"a":1} --nic <unknown> --on --sizes 1 2 --tensor-parallel-size 8'
    )


def test_the_engine_sees_its_role_and_the_top_level_environment_only():
    recipe = aggregated(
        role={"env": {"BOTH": "role", "ROLE": 1}},
        environment={"BOTH": "top"},
        benchmark={"env": {"CLIENT": "1"}},
        srun_options={"export": "ALL,SLURM_SET=1,ROLE=2"},
    )
    files = project(recipe)
    (launch,) = resolved(files).launches
    assert launch.env == {"BOTH": "top", "ROLE": "1", "SLURM_SET": "1"}
    assert line_at(files, launch.variable_at("BOTH")) == "BOTH: top"


def test_an_inherited_word_points_at_the_base():
    override = {"roles": {"agg": {"args": {"page-size": 16}}}}
    files = project({"base": aggregated({"page-size": 64}), "override_a": override})
    (launch,) = resolved(files).launches
    lines = {word: line_at(files, launch.word_at(i)) for i, word in enumerate(launch.argv)}
    assert (lines["16"], lines["8"]) == ("page-size: 16", "tensor-parallel-size: 8")


def test_a_role_may_have_its_own_engine_and_image():
    recipe = disaggregated(decode={"engine": "tilert", "container": "example/tilert:1"})
    launches = resolved(multi_node(recipe)).launches
    assert [(one.role, one.engine, one.image) for one in launches] == [
        ("prefill", "sglang", "lmsysorg/sglang:v1.0.0"),
        ("decode", "tilert", "example/tilert:1"),
    ]


def test_schema_one_keeps_its_roles_under_backend():
    resolution = resolved(schema_one("vllm", {"block-size": 64}, env={"A": "1"}))
    (launch,) = resolution.launches
    assert (resolution.source, launch.role, launch.env) == (MULTI_NODE, "agg", {"A": "1"})
    assert command(resolution).startswith("python3 -m dynamo.vllm --model example/Demo-FP8")
    assert command(resolution).endswith("--block-size 64 --tensor-parallel-size 8")


@pytest.mark.parametrize(
    ("engine", "args", "injected"),
    [
        ("sglang", DRAFTING, "SGLANG_SIMULATE_ACC_LEN=2.8"),
        ("vllm", {"speculative-config": VLLM_DRAFT}, '"synthetic_acceptance_length":2.8'),
        (
            "trtllm",
            {"speculative_config": {"decoding_type": "MTP", "max_draft_len": 3}},
            "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS=1.8",
        ),
        ("atom", {"method": "mtp", "num-speculative-tokens": 3}, "acceptance-length 2.8"),
        ("tilert", {"with-mtp": True, "num-mtp": 3}, "TILERT_SIMULATE_ACC_LEN=2.8"),
        ("tokenspeed", DRAFTING, "--synthetic-acceptance-length 2.8 --sampling-backend greedy"),
    ],
)
def test_the_golden_value_is_injected_except_into_evals(engine, args, injected):
    def launched(**options):
        resolution = resolved(files, **options)
        env = " ".join(map("=".join, resolution.launches[0].env.items()))
        return f"{env} {command(resolution)}"

    framework = "trt" if engine == "trtllm" else engine
    files = project(aggregated(args, engine=engine), row=MTP, framework=framework)
    assert injected in launched()
    assert injected not in launched(eval_only=True)
    assert CURVE in resolved(files).reads


def test_a_written_value_is_overwritten_or_else_removed():
    recipe = aggregated(DRAFTING, environment={"SGLANG_SIMULATE_ACC_LEN": "4"})
    assert resolved(project(recipe, row=MTP)).launches[0].env["SGLANG_SIMULATE_ACC_LEN"] == "2.8"
    assert resolved(project(recipe, row=MTP, fixed=True)).launches[0].env == {}


@pytest.mark.parametrize(
    ("args", "setting", "reason"),
    [({}, "SYNTHETIC_ACCEPTANCE_LENGTH=2", "does not draft"), (DRAFTING, "X=1", "needs a number")],
)
def test_a_request_for_simulation_that_cannot_be_met_stops_the_launch(args, setting, reason):
    files = schema_one("vllm", args, "SYNTHETIC_ACCEPTANCE=true", setting)
    assert reason in refusal(files).reason


@pytest.mark.parametrize(("args", "row", "used"), [({}, {}, "false"), (DRAFTING, MTP, "true")])
def test_a_fixed_length_client_uses_the_chat_template_when_the_server_drafts(args, row, used):
    (client,) = resolved(project(aggregated(args), row=row, fixed=True)).clients
    assert client.argv == ("bash", "srt_fixed_sequence.sh")
    assert client.env == {"USE_CHAT_TEMPLATE": used}


def test_the_frontend_and_enabled_services_are_sidecars():
    services = [{"name": "cache", "command": "cached -p 1"}, {"name": "x", "enabled": False}]
    recipe = disaggregated(frontend={"args": {"router-mode": "kv"}}, services=services)
    assert [one.argv for one in resolved(multi_node(recipe)).sidecars] == [
        ("dynamo-frontend", "--router-mode", "kv"),
        ("cached", "-p", "1"),
    ]


@pytest.mark.parametrize(
    ("settings", "effects"),
    [
        ({"dynamo": {"install": False}}, []),
        ({"dynamo": {"version": "1.2.0"}}, [("install", "ai-dynamo==1.2.0")]),
        (
            {"dynamo": {"version": "1.2.0", "hash": "abc1234"}},
            [("install", "ai-dynamo @ git+https://github.com/ai-dynamo/dynamo.git@abc1234")],
        ),
        (
            {"frontend": {"type": "sglang"}, "extra_mount": ["/host/a.py:/sgl-workspace/a.py:ro"]},
            [("mount", "/sgl-workspace/a.py")],
        ),
    ],
)
def test_what_a_recipe_does_to_its_container(settings, effects):
    found = resolved(multi_node(disaggregated(**settings))).effects
    assert [(effect.kind, effect.target) for effect in found] == effects


def test_an_unknown_key_that_may_run_code_leaves_only_the_effects_unknown():
    resolution = resolved(project(aggregated(role={"bash_preamble": "true"}, colour="red")))
    assert resolution.launches
    assert [(gap.aspect, gap.broken) for gap in resolution.gaps] == [("effects", False)]


def test_evals_may_run_another_recipe():
    other = {RECIPE.replace("agentic", "eval"): dumped(aggregated({"page-size": 1}))}
    files = project(aggregated(), row={"eval-srt-recipe": "eval.yaml"}, files=other)
    assert "--page-size" not in command(resolved(files))
    assert "--page-size" in command(resolved(files, eval_only=True))


def test_a_linked_recipe_reads_its_target():
    files = project(aggregated())
    files |= {
        "other.yaml": files[RECIPE],
        RECIPE: Symlink("../" * RECIPE.count("/") + "other.yaml"),
    }
    assert {RECIPE, "other.yaml"} <= resolved(files).reads


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, "does not exist"),
        ("roles: [", "not valid YAML"),
        (b"name: \xff", "not UTF-8"),
        ("roles: 3", "`roles` must be a mapping"),
        ("roles: {encode: {}}", "does not fit"),
        ("roles: {agg: {gpus: many}}", "whole number"),
        (dumped(aggregated(services=["x"])), "a service must be a mapping"),
        (dumped(aggregated(role={"extra_args": "--x"})), "must be a list"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_malformed_recipe_is_a_gap_that_names_the_fault(text, reason):
    assert reason in refusal(project(aggregated(), files={RECIPE: text})).reason
