import pytest

from tests.support.github.memory import MemoryPullRequest, pull_of
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import CONFIG, judge, submitting

FILES = project(aggregated(DRAFTING), row={"conc-list": [4, 8, 16], "spec-decoding": "mtp"})
NOW, OTHER = "lmsysorg/sglang:v1.0.0", "lmsysorg/sglang:v0.9.0"


def judged(body):
    github = MemoryPullRequest(pull_of(body=body))
    return judge("description", FILES, submitting(FILES), github=github)


@pytest.mark.parametrize(
    "body",
    [
        f"Bumps `{CONFIG}` from `{OTHER}` to `docker.io/{NOW}`.",
        f"Image: {OTHER} → {NOW}",
        f"Replace {OTHER} with {NOW}",
        f"Uses {NOW} (was {OTHER}).",
        f"将镜像从 {OTHER} 升级到 {NOW}。",
        f"| | Before | After |\n|---|---|---|\n| Image | {OTHER} | {NOW} |",
        "conc-list: [4, 16]",
        "Replaces the points at concurrency 1, 2 with concurrency 4, 8.",
        "Concurrency from [1, 2] to [4, 8, 16]",
        "并发：4、8、16",
        "Draft length 3, acceptance length 2.80",
        "草稿长度从 2 改为 3，接受长度为 2.8。",
    ],
)
def test_true_claims_pass(body):
    assert judged(body).status == "pass"


@pytest.mark.parametrize(
    ("body", "wrong"),
    [
        (f"Bumps the image from `{NOW}` to `{OTHER}`.", OTHER),
        (f"镜像更新为{OTHER}。", OTHER),
        ("Tunes `demo-fp8-h200-sglang`.", "demo-fp8-h200-sglang"),
        ("Sweeps concurrency 4, 8 and 32.", "32"),
        ("conc [4, 8] -> [4, 8, 64]", "64"),
        ("并发 4/8/12", "12"),
        ('Sets `"num_speculative_tokens": 5`', "5"),
        ("Drafts 2 speculative tokens.", "2"),
        ("SGLANG_SIMULATE_ACC_LEN=3.1", "3.1"),
        ("| Setting | Value |\n|---|---|\n| Acceptance length | 2.9 |", "2.9"),
    ],
)
def test_a_false_claim_warns_and_is_quoted(body, wrong):
    (finding,) = judged(body).findings
    assert finding.status == "warn"
    assert f"`{wrong}`" in finding.message.rpartition("”")[2]


@pytest.mark.parametrize(
    "body",
    [
        "Tidies the recipe.",
        f"Previously this ran {OTHER}.",
        f"{OTHER} was removed from the registry.",
        f"> Use {OTHER}\n\n```\nimage: {OTHER}\n```\n<!-- {OTHER} -->\n~~{OTHER}~~",
        "Drops concurrency 32, 64.",
        "Memory is tight at concurrency 32.",
        "See benchmarks/run.sh:12 and https://example.invalid/a/b:c",
        "## Earlier attempts\n\nDraft length 5",
    ],
)
def test_history_quotations_and_remarks_claim_nothing(body):
    assert judged(body).status == "na"


def test_too_many_claims_name_the_limit():
    (finding,) = judged("\n".join(f"Draft length {n}" for n in range(300))).findings
    assert "limit" in finding.message


def test_a_local_run_skips():
    assert judge("description", FILES, submitting(FILES)).status == "skipped"
