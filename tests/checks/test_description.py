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
        f"| From | To |\n|---|---|\n| {OTHER} | {NOW} |",
        f"Bump {OTHER} (ROCm 7.0) to {NOW}.",
        f"Current image: {OTHER}\nNew image: {NOW}",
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
        ("新增并发 4、12。", "12"),
        ("This PR adds concurrency 4,8,128 to the TP8 arm.", "128"),
        (f"The image is now {OTHER}.", OTHER),
        ("Use golden synthetic AL 3.1 for throughput.", "3.1"),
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
        "At concurrency 64, 1,319 samples pass.",
        "Run at concurrency 64, 128 requests each.",
        "At concurrency 32 and 64, offload doubles the rate.",
        "Concurrency 1,024",
        "Skip concurrency 128 and 256.",
        "Add a guard and exclude the concurrency 128 and 256 points.",
        "Concurrency 128 and 256 time out.",
        "Concurrency 128, 256 (not run)",
        "跳过并发 128 和 256。",
        "Branch owner-a/InferenceX:retune.",
        "Use owner-a/inferencex:retune.",
        f"The fix landed in {OTHER}.",
        "Real AL is 2.7 on GSM8K.",
        "AL is 2.7 on GSM8K.",
        "Use the real AL 2.7.",
        "真实接受长度为 2.7。",
        "Draft length 5 gives no gain.",
        "| | A | B |\n|-|-|-|\n| Draft length | 2 | 5 |",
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


def test_a_pass_names_the_kinds_that_it_read():
    (finding,) = judged("Draft length 3").findings
    assert "(draft length)" in finding.message
    assert "Not read:" in finding.message


def test_a_local_run_without_a_changelog_entry_skips():
    assert judge("description", FILES, FILES).status == "skipped"
