import pytest

from tests.support.projects import (
    DRAFTING,
    aggregated,
    disaggregated,
    line_at,
    multi_node,
    project,
    refusal,
    resolutions,
    resolved,
)

DPA = {"dp-attn": True, "ep": 8}
FRAMEWORKS = {"trtllm": "trt"}


def for_env(**env):
    return {"benchmark": {"env": env}}


def test_each_point_runs_the_one_variant_that_fits_whatever_its_name():
    recipe = {
        "base": aggregated(),
        "override_c16": for_env(CONC="1"),
        "zip_override_mid": for_env(CONC=[4, "16"]),
    }
    found = resolutions(project(recipe, row={"conc-list": [1, 4, 16]}))
    assert [one.variant for one in found] == [
        "override_c16",
        "zip_override_mid[0]",
        "zip_override_mid[1]",
    ]


def test_no_fit_names_the_nearest_variant_and_the_row():
    recipe = {
        "base": aggregated(),
        "override_far": for_env(CONC="1", KV_OFFLOADING="dram"),
        "override_near": for_env(CONC="4", KV_OFFLOADING="dram"),
    }
    files = project(recipe)
    gap = refusal(files)
    assert "nearest, `override_near`, `kv-offloading` is `dram` in the recipe" in gap.reason
    assert line_at(files, gap.where) == "srt-recipe: agentic.yaml"


def test_two_fits_are_an_error_until_a_selector_narrows_them():
    recipe = {"base": aggregated(), "override_tp8_a": {}, "override_other": {}}
    assert "all fit" in refusal(project(recipe)).reason
    narrowed = project(recipe, row={"srt-recipe": "agentic.yaml:override_tp8_*"})
    assert resolved(narrowed).variant == "override_tp8_a"


@pytest.mark.parametrize(
    ("engine", "args", "row"),
    [
        ("sglang", {"data-parallel-size": 8, "ep-size": 8, "enable-dp-attention": True}, DPA),
        ("sglang", {"dcp-size": 4}, {"dcp-size": 4}),
        ("vllm", {"enable-expert-parallel": True}, {"ep": 8}),
        ("vllm", {"tensor-parallel-size": 1, "data-parallel-size": 8}, {"dp-attn": True}),
        ("vllm", {"decode-context-parallel-size": 8}, {"dcp-size": 8}),
        ("trtllm", {"moe_expert_parallel_size": 8, "enable_attention_dp": True}, DPA),
        ("atom", {"enable-expert-parallel": True, "enable-dp-attention": True}, DPA),
        ("sglang", DRAFTING, {"spec-decoding": "draft_model"}),
    ],
)
def test_a_variant_fits_only_the_row_that_describes_it(engine, args, row):
    recipe, framework = aggregated(args, engine=engine), FRAMEWORKS.get(engine, engine)
    assert not resolved(project(recipe, row=row, framework=framework)).gaps
    assert "does not fit" in refusal(project(recipe, framework=framework)).reason
    plain = aggregated(engine=engine)
    assert "does not fit" in refusal(project(plain, row=row, framework=framework)).reason


@pytest.mark.parametrize(
    ("recipe", "row", "field"),
    [
        (aggregated(engine="vllm"), {}, "engine"),
        (aggregated(role={"gpus": 4}), {}, "GPU count"),
        (aggregated(role={"gpus": 4}), {"gpus-per-worker": 8}, "GPU count"),
        (aggregated(role={"workers": 2}), {}, "workers"),
        (aggregated(), {"pcp-size": 2}, "pcp-size"),
        (aggregated(**for_env(TOTAL_CPU_DRAM_GB="900")), {}, "total-cpu-dram-gb"),
        (aggregated(benchmark={"command": "bash other.sh"}), {}, "agentic client"),
        (disaggregated(), {}, "roles"),
    ],
)
def test_a_misfit_names_its_field(recipe, row, field):
    assert f"`{field}` is" in refusal(project(recipe, row=row)).reason


def test_a_row_with_gpus_per_worker_has_no_dram_budget_to_match():
    recipe = aggregated(**for_env(TOTAL_CPU_DRAM_GB="900"))
    assert not resolved(project(recipe, row={"gpus-per-worker": 8})).gaps


def test_a_variant_that_does_not_draft_may_claim_the_label():
    recipe = aggregated(**for_env(SPEC_DECODING="mtp"))
    assert not resolved(project(recipe, row={"spec-decoding": "mtp"})).gaps


def test_a_full_recipe_repeats_the_master_config():
    def full(container):
        model = {"path": "hf:example/Demo-FP8", "container": container, "precision": "fp8"}
        recipe = aggregated(model=model, benchmark={"type": "custom", "command": "srt_agentic.sh"})
        path = "benchmarks/single_node/srt-slurm-recipes/demo/sglang/b200-fp8/agentic.yaml"
        return project(recipe, row={"srt-recipe": path}, srt_recipe_dir=None)

    assert not resolved(full("lmsysorg/sglang:v1.0.0")).gaps
    assert "`image` is `lmsysorg/sglang:v0`" in refusal(full("lmsysorg/sglang:v0")).reason


@pytest.mark.parametrize("bound", [{"model": {"container": "a/b:c"}}, for_env(TP="8")])
def test_a_fragment_may_not_set_what_the_launcher_binds(bound):
    assert "a fragment may not set" in refusal(project(aggregated(**bound))).reason


def test_a_multi_node_row_selects_exactly_one_variant():
    recipe = {"base": disaggregated(), "override_a": {}, "override_b": {}}
    assert "must select one variant" in refusal(multi_node(recipe)).reason
    chosen = multi_node(recipe, row={"srt-recipe": "agentic.yaml:override_b"})
    assert resolved(chosen).variant == "override_b"
