"""Which links of a sign-off count, and what they lead to."""

import pytest

from reviewbot.cookbook.library import MAX_LINKS
from reviewbot.errors import ServiceError
from reviewbot.evidence.github import upstream as github
from reviewbot.evidence.github.port import UpstreamPull
from reviewbot_checks.recipe_match.pages import recipe_link
from tests.support.cookbook import (
    SGLANG,
    SGLANG_FILES,
    SGLANG_GENERATOR,
    SGLANG_LINK,
    SGLANG_PAGE,
    VLLM,
    VLLM_FILES,
    VLLM_LINK,
    VLLM_RECIPE,
    offline_with,
    project,
    publish,
    said,
    submitted,
)
from tests.support.repo import commit, edited, facts_of, judge, submitting

VLLM_PULL = f"https://github.com/{VLLM}/pull/7"
SGLANG_PULL = f"https://github.com/{SGLANG}/pull/7"


@pytest.fixture
def answer(monkeypatch):
    """Sets what GitHub says of any upstream pull request."""

    def set_to(reply):
        def upstream_pull(*_):
            if isinstance(reply, Exception):
                raise reply
            return reply

        monkeypatch.setattr(github, "upstream_pull", upstream_pull)

    return set_to


@pytest.mark.parametrize(
    ("engine", "text"),
    [
        ("vllm", f"See [the recipe]({VLLM_LINK}?hardware=h200&features=a%2Cb)."),
        ("vllm", "<http://Recipes.vLLM.ai/EXAMPLE/demo-fp8/>"),
        ("vllm", "recipes.vllm.ai/example/Demo-FP8."),
        ("vllm", "https://recipes.vllm.ai/vendor/Demo-NVFP4"),
        ("vllm", f"https://github.com/{VLLM}/blob/main/{VLLM_RECIPE}#L3"),
        ("vllm", f"https://recipes.vllm.ai/example/Other and {VLLM_LINK}, {SGLANG_LINK}"),
        ("sglang", f"{SGLANG_LINK}#hw=b200&quant=fp8"),
        ("sglang", SGLANG_LINK.lower()),
        ("sglang", "https://lmsysorg.mintlify.app/cookbook/autoregressive/Example/Demo"),
        ("sglang", "https://cookbook.sglang.io/autoregressive/Example/Demo"),
        ("sglang", "https://docs.sglang.io/cookbook/old/Demo"),
        ("sglang", f"https://github.com/sgl-project/sgl-docs/pull/1 {SGLANG_LINK}"),
    ],
)
def test_links_that_count(upstream, engine, text):
    assert submitted(project(engine), upstream, text).status == "pass"


@pytest.mark.parametrize(
    ("engine", "text", "words"),
    [
        ("vllm", "It follows the recipe.", f"Link {VLLM_LINK} in"),
        ("vllm", SGLANG_LINK, "no link to the vLLM cookbook page"),
        ("vllm", f"<!-- {VLLM_LINK} -->", "no link"),
        ("vllm", "https://recipes.vllm.ai.example.invalid/example/Demo-FP8", "no link"),
        ("vllm", "https://example.invalid/?u=recipes.vllm.ai/example/Demo-FP8", "no link"),
        ("vllm", "https://recipes.vllm.ai/", "front page"),
        ("vllm", "https://recipes.vllm.ai/example/Missing", "is not a page"),
        ("vllm", "https://recipes.vllm.ai/example/Other", f"Link {VLLM_LINK} in"),
        ("vllm", "https://github.com/vendor/recipes/pull/1", f"is not in {VLLM}"),
        ("vllm", f"https://github.com/{VLLM}/blob/topic/{VLLM_RECIPE}", "neither a published"),
        ("sglang", f"https://github.com/{SGLANG}/commit/abc123", "neither a published"),
        ("sglang", "https://docs.sglang.io/cookbook/intro", "front page"),
        ("sglang", "https://github.com/sgl-project/sgl-cookbook/pull/1", "retired"),
    ],
)
def test_links_that_do_not(upstream, engine, text, words):
    assert words in said(submitted(project(engine), upstream, text), "fail")


def test_a_link_may_stand_in_an_item(upstream):
    files, signoff = project("vllm"), f"As a PR reviewer and CODEOWNER\n- [x] Recipe: {VLLM_LINK}"
    options = {"outside": offline_with(upstream), "signoff": signoff}
    assert judge("recipe-match", files, submitting(files), **options).status == "pass"


def test_a_legacy_page_documents_its_own_examples(upstream):
    files = project("vllm", agg={"moe-backend": "cutlass"})
    legacy = "https://docs.vllm.ai/projects/recipes/en/latest/Example/Demo.html#serving"
    assert submitted(files, upstream, legacy).status == "pass"
    assert submitted(files, upstream, VLLM_LINK).status == "fail"


def test_a_missing_link_fails_without_the_cookbook():
    assert submitted(project("vllm"), {}, "None.").status == "fail"


def test_too_many_links_are_not_followed(upstream):
    links = " ".join([VLLM_LINK, *(f"{VLLM_LINK}-{n}" for n in range(MAX_LINKS))])
    assert submitted(project("vllm"), upstream, links).status == "unverified"


@pytest.mark.parametrize(("value", "status"), [("then", "pass"), ("now", "pass"), ("odd", "fail")])
def test_a_merged_pull_request_counts_as_merged_and_as_published(tmp_path, value, status):
    sources = publish(tmp_path)
    for backend, subject in (("then", "Pick a backend (#7)"), ("now", "Revisit #7 (#70)")):
        files = edited(VLLM_FILES, VLLM_RECIPE, "[--trust", f"[--moe-backend, {backend}, --trust")
        commit(sources[VLLM].folder, files, subject)
    files = project("vllm", agg={"moe-backend": value})
    assert submitted(files, sources, f"{VLLM}#7").status == status


def test_a_pull_request_to_a_generator_leads_to_the_page_that_imports_it(tmp_path):
    moved = {path.replace("docs/", "docs_new/"): text for path, text in SGLANG_FILES.items()}
    sources, generator = publish(tmp_path, sglang=moved), "docs_new" + SGLANG_GENERATOR[4:]
    commit(sources[SGLANG].folder, edited(moved, generator, "tp 8", "tp 8 --dtype half"), "X (#7)")
    commit(sources[SGLANG].folder, dict.fromkeys(moved) | SGLANG_FILES, "Rename the folder")
    for args in ({}, {"dtype": "float16"}):
        assert submitted(project(agg=args), sources, f"{SGLANG_PULL}/files").status != "fail"


@pytest.mark.parametrize(
    ("pull", "words"),
    [
        (UpstreamPull("open", files=(SGLANG_PAGE,)), "is open"),
        (UpstreamPull("draft", files=(SGLANG_GENERATOR,)), "is a draft"),
        (UpstreamPull("closed"), "is closed"),
        (UpstreamPull("merged", "0" * 40, "topic", (SGLANG_PAGE,)), "merged only into `topic`"),
    ],
)
def test_an_unmerged_recipe_fails_even_beside_a_page(upstream, answer, pull, words):
    answer(pull)
    assert words in said(submitted(project(), upstream, f"{SGLANG_PULL} {SGLANG_LINK}"), "fail")


def test_a_pull_request_without_recipe_files_is_ignored(upstream, answer):
    answer(UpstreamPull("open", files=("python/sglang/srt/server_args.py",)))
    assert submitted(project(), upstream, f"{SGLANG_PULL} {SGLANG_LINK}").status == "pass"
    assert "touches no cookbook page" in said(submitted(project(), upstream, SGLANG_PULL), "fail")


def test_a_pull_request_of_unknown_state(upstream, answer):
    assert submitted(project(), upstream, f"{SGLANG_PULL} {SGLANG_LINK}").status == "pass"
    assert submitted(project(), upstream, SGLANG_PULL).status == "unverified"
    assert submitted(project("vllm"), upstream, f"{VLLM_PULL} {VLLM_LINK}").status == "unverified"
    answer(ServiceError("GitHub is down"))
    (finding, *_) = submitted(project(), upstream, f"{SGLANG_PULL} {SGLANG_LINK}").findings
    assert (finding.status, finding.outage) == ("unverified", True)


@pytest.mark.parametrize(
    ("files", "link"),
    [
        (project("sglang"), SGLANG_LINK),
        (project("vllm", model="vendor/Demo-NVFP4"), VLLM_LINK),
        (project("sglang", model="vendor/Demo-NVFP4"), None),
    ],
)
def test_the_link_for_a_point(upstream, files, link):
    facts = facts_of(files, files, outside=offline_with(upstream))
    assert recipe_link(facts, facts.head.points[0]) == link
