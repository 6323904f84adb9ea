"""`reviewbot cookbook`, and the round trip of its diff."""

import os
import shutil

import pytest
import yaml

from reviewbot.cookbook.patch.yaml_edit import with_value
from reviewbot.evidence.git import git
from reviewbot.evidence.outside import LocalSource
from tests.support import ROOT
from tests.support.cli import run
from tests.support.cookbook import (
    HOME,
    OMNI,
    SGLANG,
    SGLANG_FILES,
    SGLANG_PAGE,
    VLLM,
    VLLM_FILES,
    VLLM_RECIPE,
    drafting,
    on,
    project,
    publish,
    source_options,
)
from tests.support.repo import CONFIG, MASTER, PROJECT, commit, edited

CORPUS = ROOT / "../shared/corpus"
ROUTED = {"args": {"router-mode": "random"}}
ODD = {"moe-backend": "odd"}


def reviewbot(capsys, folder, sources, *args):
    common = ("--repo", folder, "--as-of", "2026-11-25", "--offline", *source_options(sources))
    return run(capsys, *args, *common)


def problems(capsys, folder, sources, *statuses):
    """The configs with a finding of these statuses, or with a hold."""
    ran = reviewbot(capsys, folder, sources, "audit", "--only", "recipe-match", "--format", "json")
    findings = ran.json["checks"][0]["findings"]
    loud = (one for one in findings if one["status"] in statuses or one["needs_maintainer"])
    return {config for one in loud for config in one["configs"]}


def apply_patch(capsys, folder, sources, config):
    """In the clone that the command names, without a commit."""
    ran = reviewbot(capsys, folder, sources, "cookbook", "--config", config, "--patch")
    assert ran.code == 0, ran.err
    (clone,) = (one.folder for name, one in sources.items() if f" {name}.\n" in ran.err)
    git("-C", clone, "apply", stdin=ran.out.encode())
    return ran.out


@pytest.mark.parametrize(
    "files",
    [
        on("vllm", quantization="mxfp4", **drafting(method="ngram", attention_backend="ODD")),
        on("vllm", "mi300x", kv_cache_dtype="fp8"),
        project("vllm", "h200", "vendor/Demo-NVFP4"),
        project("vllm", model="other/Demo-INT4", env={"VLLM_ROCM_USE_AITER": "1"}),
        project(
            "vllm",
            agg=ODD
            | {"enable-expert-parallel": True, "data-parallel-size": 8, "tensor-parallel-size": 1},
        ),
        project("vllm", frontend=ROUTED, prefill=ODD, decode={"kv-cache-dtype": "nvfp4"}),
        on("sglang", attn_dp_size=8, json_model_override_args='{"a": {"b": "it\'s $HOME"}}'),
        on("sglang", "mi355x", enable_aiter_allreduce_fusion=True),
        project("sglang", "b300", "other/Demo-INT4", env={"SGLANG_MAMBA_SSM_DTYPE": "bfloat16"}),
        project("sglang", frontend=ROUTED, prefill={}, decode={"dtype": "float16"}),
    ],
)
def test_after_the_patch_nothing_differs(tmp_path, capsys, files):
    homes = {HOME: {f"recipes/{VLLM_RECIPE}": VLLM_FILES[VLLM_RECIPE]}}
    sources, folder = publish(tmp_path, homes=homes), tmp_path / "repo"
    commit(folder, files)
    assert problems(capsys, folder, sources, "fail") == {CONFIG}
    apply_patch(capsys, folder, sources, CONFIG)
    assert problems(capsys, folder, sources, "fail", "unverified") == set()
    again = reviewbot(capsys, folder, sources, "cookbook", "--config", CONFIG)
    assert again.code == 0
    assert "fails" not in again.out


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
@pytest.mark.parametrize("untidy", [str.rstrip, lambda text: text.replace("\n", "\r\n")])
def test_an_untidy_page_is_patched_too(tmp_path, capsys, engine, untidy):
    vllm = VLLM_FILES | {VLLM_RECIPE: untidy(VLLM_FILES[VLLM_RECIPE])}
    sglang = SGLANG_FILES | {SGLANG_PAGE: untidy(SGLANG_FILES[SGLANG_PAGE])}
    sources, folder = publish(tmp_path, vllm, sglang), tmp_path / "repo"
    commit(folder, on(engine, dtype="float16"))
    apply_patch(capsys, folder, sources, CONFIG)
    assert problems(capsys, folder, sources, "fail", "unverified") == set()


def test_the_patch_leaves_out_what_serves_only_the_benchmark(tmp_path, capsys):
    args = {"dtype": "float16", "max-running-requests": 4, "enable-metrics": True}
    sources, folder = publish(tmp_path), tmp_path / "repo"
    commit(folder, project(env={"SGLANG_SIMULATE_ACC_LEN": "3", "HF_TOKEN": "x"}, agg=args))
    diff = apply_patch(capsys, folder, sources, CONFIG)
    assert "--max-running-requests 4" in diff
    assert [word for word in ("metrics", "SIMULATE", "HF_TOKEN") if word in diff] == []


def test_both_commands_are_shown_with_what_fails_first(tmp_path, capsys, upstream):
    commit(tmp_path, on("vllm", "mi355x", kv_cache_dtype="fp8", max_num_seqs=8))
    ran = reviewbot(capsys, tmp_path, upstream, "cookbook", "--config", CONFIG)
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    first = lines.index("Setting This config Cookbook Note") + 1
    assert lines[first] == "fails kv-cache-dtype fp8 not set"
    assert {"max-num-seqs 8 not set", "vllm serve example/Demo-FP8 \\"} <= set(lines)


@pytest.mark.parametrize(
    ("files", "config", "code", "words"),
    [
        (PROJECT, CONFIG, 0, "already"),
        (PROJECT, CONFIG[:-1], 2, f"`{CONFIG}`"),
        (project(model="example/Unheard"), CONFIG, 2, "`example/Unheard`"),
        (edited(PROJECT, MASTER, "work: sglang", "work: atom"), CONFIG, 2, "atom"),
        (on("sglang", dtype="x\n```\n<Bad />"), CONFIG, 2, "`--dtype`"),
        (on("sglang", dtype='["x\\n```"]'), CONFIG, 2, "`--dtype`"),
        (on("sglang", dtype="##[error]x"), CONFIG, 2, "`--dtype`"),
    ],
)
def test_when_there_is_no_patch(tmp_path, capsys, upstream, files, config, code, words):
    commit(tmp_path, files)
    ran = reviewbot(capsys, tmp_path, upstream, "cookbook", "--config", config, "--patch")
    assert (ran.code, ran.out) == (code, "")
    assert words in ran.err


@pytest.mark.parametrize(
    "text",
    [
        "z: 1\n",
        "a:\nz: 1\n",
        "a: {}  # none yet\nz: 1\n",
        "a: {b: {c: 0, d: 1}}\nz: 1\n",
        "a: {b: {d: 1}}\nz: 1\n",
        "a:\n    b:\n        c: 0  # old\nz: 1\n",
        "a:\n  b:\n    d: |\n      # A heading\n\n# About z.\nz: 1\n",
        "z: 1\na:\n  d: [1]",
    ],
)
def test_a_value_is_set_and_the_rest_of_the_file_stays(text):
    before = yaml.safe_load(text := text.removesuffix("\n") + "\n")
    after = with_value(text, ("a", "b", "c"), {"e": ["--f", "1"]})
    inner = before.get("a") or {}
    inner["b"] = inner.get("b", {}) | {"c": {"e": ["--f", "1"]}}
    assert yaml.safe_load(after) == before | {"a": inner}
    assert "# About z.\nz: 1" in after or "About" not in text


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the November tree in ../shared")
def test_every_config_of_november_can_be_documented(tmp_path, capsys):
    pins = {
        VLLM: ("VLLM_RECIPES_CLONE", "8959cf64189c", "."),
        SGLANG: ("SGLANG_CLONE", "6c7498113f19", "docs/cookbook docs/src"),
    }
    if missing := [variable for variable, _, _ in pins.values() if not os.environ.get(variable)]:
        pytest.skip(f"set {missing[0]} to a clone")
    sources, folder = {}, tmp_path / "november"
    for name in (VLLM, HOME, OMNI, SGLANG):
        clone = tmp_path / name
        if name in pins:
            variable, pin, paths = pins[name]
            archive = tmp_path / "pin.tar"
            git("-C", os.environ[variable], "archive", "-o", str(archive), pin, *paths.split())
            shutil.unpack_archive(archive, clone, filter="data")
        shutil.copytree(CORPUS / "pages" / clone.name, clone, dirs_exist_ok=True)
        commit(clone, {})
        sources[name] = LocalSource(str(clone))
    commit(shutil.copytree(CORPUS / "trees/november", folder), {})
    assert len(problems(capsys, folder, sources, "fail")) == 3
    configs = problems(capsys, folder, sources, "fail", "warn")
    assert len(configs) == 10
    for config in sorted(configs):
        apply_patch(capsys, folder, sources, config)
    assert problems(capsys, folder, sources, "fail", "unverified") == set()
