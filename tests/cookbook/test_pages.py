"""Which page a launch is compared with, wherever it lives."""

import pytest

from tests.support import november
from tests.support.cookbook import (
    HOME,
    OMNI,
    SGLANG_FILES,
    SGLANG_LINK,
    VLLM,
    VLLM_FILES,
    VLLM_LINK,
    VLLM_RECIPE,
    details,
    offline_with,
    on,
    outcome,
    project,
    publish,
    said,
    submitted,
)
from tests.support.repo import commit, edited, judge, submitting

MOVED = f"recipes/{VLLM_RECIPE}"
OTHER_LINK = "https://recipes.vllm.ai/example/Other"
FILM = """\
meta: {tasks: [omni]}
model: {model_id: example/Film}
omni:
  tasks:
    - {id: t2v, extra_args: [--num-gpus, "2"]}
compatible_strategies: []
"""


def with_backend(name):
    return VLLM_FILES[VLLM_RECIPE].replace("[--trust", f"[--moe-backend, {name}, --trust")


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """The copy that stayed behind has another backend."""
    film = "sglang serve --model-path example/Film --attention-backend triton"
    sources = publish(
        tmp_path_factory.mktemp("moved"),
        vllm=VLLM_FILES | {VLLM_RECIPE: with_backend("stale")},
        sglang=SGLANG_FILES | {"docs/cookbook/diffusion/Film.mdx": f"```\n{film}\n```\n"},
        homes={
            HOME: {MOVED: with_backend("earlier")},
            OMNI: {"recipes/models/example/Film.yaml": FILM},
        },
    )
    commit(sources[HOME].folder, {MOVED: with_backend("merged")}, "Tune the demo (#7)")
    commit(sources[HOME].folder, {MOVED: with_backend("published")})
    commit(sources[HOME].folder, {"vllm/engine.py": "pass"}, "Fix the engine (#8)")
    commit(sources[VLLM].folder, {VLLM_RECIPE: with_backend("stale") + "\n"}, "Tidy (#9)")
    return sources


@pytest.mark.parametrize(
    "link",
    [
        None,
        VLLM_LINK,
        "https://recipes.vllm.ai/vendor/Demo-NVFP4",
        f"https://github.com/{HOME}/blob/main/{MOVED}",
        f"https://github.com/{VLLM}/blob/main/{VLLM_RECIPE}",
        f"{HOME}#7",
        f"{VLLM}#9",
    ],
)
def test_every_link_leads_to_the_new_home_and_none_to_the_copy(moved, link):
    assert outcome(submitted(on("vllm", moe_backend="published"), moved, link)) == "pass"
    assert outcome(submitted(on("vllm", moe_backend="stale"), moved, link)) == "fail mismatch"


def test_a_pull_request_to_the_new_home_counts_as_it_was_merged(moved):
    assert outcome(submitted(on("vllm", moe_backend="merged"), moved, f"{HOME}#7")) == "pass"
    assert outcome(submitted(on("vllm", moe_backend="merged"), moved, VLLM_LINK)) == "fail mismatch"


@pytest.mark.parametrize(
    "link",
    [f"{HOME}#8", f"https://github.com/{HOME}/blob/main/docs/serving.md", "vendor/vllm#7"],
)
def test_the_rest_of_the_engines_repository_is_no_recipe(moved, link):
    assert outcome(submitted(on("vllm"), moved, link)) == "fail no-link"


def test_a_cited_fix_of_unknown_state_does_not_block_beside_a_page(moved):
    files = on("vllm", moe_backend="published")
    assert submitted(files, moved, f"{HOME}#99 {VLLM_LINK}").status == "pass"


def test_the_old_home_counts_for_what_has_not_moved(moved):
    assert outcome(submitted(project("vllm", model="example/Other"), moved)) == "pass"


def test_the_copy_does_not_stand_in_for_a_home_that_cannot_be_read(moved):
    result = submitted(on("vllm", moe_backend="stale"), {VLLM: moved[VLLM]})
    assert outcome(result) == "unverified unreadable"


@pytest.mark.parametrize("links", [None, "recipes.vllm.ai/example/Film"])
def test_a_vllm_omni_config_has_the_vllm_page(moved, links):
    links = links and details(f"{links} docs.sglang.io/cookbook/diffusion/Film")
    head = submitting(november.WORLD, november.VIDEO)
    result = judge("recipe-match", november.WORLD, head, outside=offline_with(moved), signoff=links)
    assert outcome(result) == "pass"
    assert [link.url.split("/blob/")[0] for one in result.findings for link in one.links] == [
        f"https://github.com/{OMNI}"
    ]


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
@pytest.mark.parametrize(
    ("model", "code"),
    [
        ("example/Demo.1-FP8", "no-page"),
        ("example/Demo2-FP8", "no-page"),
        ("example/Demo-Pro-FP8", "no-page"),
        ("example/Demo-27B", "no-page"),
        ("other/Demo-MXFP4", "no-command"),
        ("other/Demo-Quark-MXFP4-AttnFP8", "no-command"),
        ("example/Demo-FP8-V2", "no-command"),
    ],
)
def test_only_another_format_of_the_same_model_has_its_page(upstream, engine, model, code):
    for link in (None, f"{VLLM_LINK} {SGLANG_LINK}"):
        result = submitted(project(engine, model=model), upstream, link)
        (finding,) = (one for one in result.findings if one.status == "fail")
        assert (finding.code, bool(finding.links)) == (code, code == "no-command")


def test_a_near_name_is_suggested(upstream):
    result = submitted(project("vllm", model="example/Demo.1-FP8"), upstream)
    assert "`example/Demo-FP8`" in said(result, "fail")


def test_a_page_is_known_by_what_it_declares_before_its_name(tmp_path):
    later = "model: {model_id: example/Demo.1}\ncompatible_strategies: [single_node_tp]\n"
    recipes = edited(VLLM_FILES, VLLM_RECIPE, "vendor/Demo-NVFP4", "vendor/Demo.1-NVFP4")
    sources = publish(tmp_path, vllm=recipes | {"models/example/Demo.1.yaml": later})
    result = submitted(project("vllm", model="vendor/Demo.1-NVFP4"), sources)
    assert VLLM_RECIPE in result.findings[0].links[0].url
    linked = submitted(project("vllm", model="example/Demo.1"), sources, OTHER_LINK)
    assert outcome(linked) == "fail no-link"
    assert "https://recipes.vllm.ai/example/Demo.1 " in linked.findings[0].fix
