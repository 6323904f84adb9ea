"""A recipe that changes after a config was merged."""

import pytest

from reviewbot.cli.local import local_facts
from reviewbot.engine.run import run_checks
from tests.support.cookbook import (
    SGLANG,
    SGLANG_FILES,
    SGLANG_GENERATOR,
    VLLM,
    VLLM_FILES,
    VLLM_RECIPE,
    project,
    publish,
    said,
)
from tests.support.repo import TODAY, commit, edited, submitting

BEFORE, MERGED, AFTER = (f"2026-10-{day}T12:00:00Z" for day in (10, 15, 20))
FP8 = project("vllm", agg={"kv-cache-dtype": "fp8"})
WITHOUT_FP8 = edited(VLLM_FILES, VLLM_RECIPE, "[--kv-cache-dtype, fp8]", "[]")


@pytest.fixture
def sources(tmp_path):
    return publish(tmp_path)


@pytest.fixture
def resubmit(tmp_path, sources):
    def result(merged, head=None, policy=None):
        folder = tmp_path / "benchmarks"
        commit(folder, {}, "Start", BEFORE)
        base = commit(folder, merged, "Add the demo config (#1)", MERGED)
        tip = commit(folder, submitting(head or merged))
        options = {"as_of": TODAY, "policy": policy, "offline": True, "sources": sources}
        facts = local_facts(str(folder), base, tip, **options)
        return run_checks(facts, ["recipe-match"]).results[0]

    return result


def test_a_setting_that_upstream_dropped_later_only_warns(sources, resubmit):
    commit(sources[VLLM].folder, WITHOUT_FP8, when=AFTER)
    result = resubmit(FP8)
    assert result.status == "warn"
    assert "upstream drift" in said(result, "warn")


def test_strict_fails_it_but_still_says_so(sources, resubmit):
    commit(sources[VLLM].folder, WITHOUT_FP8, when=AFTER)
    assert "upstream drift" in said(resubmit(FP8, policy="strict"), "fail")


def test_no_excuse_if_it_was_already_gone(sources, resubmit):
    commit(sources[VLLM].folder, WITHOUT_FP8, when=BEFORE)
    commit(sources[VLLM].folder, {"README.md": "Later"}, when=AFTER)
    assert resubmit(FP8).status == "fail"


def test_no_excuse_for_a_setting_that_the_pull_request_adds(sources, resubmit):
    commit(sources[VLLM].folder, WITHOUT_FP8, when=AFTER)
    assert resubmit(project("vllm"), FP8).status == "fail"


def test_a_withdrawn_gpu_is_compared_with_the_old_page(sources, resubmit):
    withdrawn = edited(VLLM_FILES, VLLM_RECIPE, "mi300x: unsupported", "b200: unsupported")
    commit(sources[VLLM].folder, withdrawn, when=AFTER)
    result = resubmit(FP8, project("vllm", agg={"quantization": "mxfp4"}))
    assert "upstream drift" in said(result, "warn")
    assert "--quantization mxfp4" in said(result, "fail")


def test_no_excuse_for_what_the_page_now_advises_against(sources, resubmit):
    fusion = "enable-aiter-allreduce-fusion"
    earlier = edited(SGLANG_FILES, SGLANG_GENERATOR, "triton", f"triton --{fusion}")
    commit(sources[SGLANG].folder, earlier, when=BEFORE)
    commit(sources[SGLANG].folder, SGLANG_FILES, when=AFTER)
    assert "advises against" in said(resubmit(project(gpu="mi355x", agg={fusion: True})), "fail")
