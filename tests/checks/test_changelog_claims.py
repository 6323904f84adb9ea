import json

import pytest

from tests.support.github.memory import MemoryPullRequest, pull_of
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import CHANGELOG, CONFIG, MASTER, edited, judge, submitting

OLD, NEW, OTHER = (f"lmsysorg/sglang:v1.0.{n}" for n in range(3))


def serving(**args):
    row = {"spec-decoding": "mtp"} if args == DRAFTING else {}
    return project(aggregated({name.replace("_", "-"): v for name, v in args.items()}), row=row)


def judged(base, head, text, **options):
    entry = f"- config-keys: [{CONFIG}]\n  description: [{json.dumps(text)}]\n"
    return judge("description", base, {**head, CHANGELOG: head[CHANGELOG] + entry}, **options)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"Update the image to {NEW}.", "pass"),
        (f"Bump {OLD} (ROCm 7.0) to {NEW}.", "pass"),
        (f"Current image: {OLD}\nNew image: {NEW}", "pass"),
        (f"| 旧 | 新 |\n|-|-|\n| {OLD} | {NEW} |", "pass"),
        (f"Switch {OLD} for {NEW}", "pass"),
        (f"Update the image to {OTHER}.", "warn"),
        (f"Use {OLD}.", "warn"),
        (f"Bump {OLD} (ROCm 7.0) to {OTHER}.", "warn"),
        ("Retune memory.", "na"),
    ],
)
def test_an_entry_is_read_in_a_local_run(text, status):
    result = judged(serving(), edited(serving(), MASTER, OLD, NEW), text)
    assert result.status == status
    assert [one.where.path for one in result.findings if one.where] == [CHANGELOG] * (
        status == "warn"
    )


def test_the_title_is_read():
    github = MemoryPullRequest(pull_of(title=f"[NV] Bump to {OTHER}"))
    result = judge("description", serving(), submitting(serving()), github=github)
    assert result.codes == ["description/wrong-claim"]


@pytest.mark.parametrize(
    ("before", "after", "subject"),
    [
        ({"kv_cache_dtype": "bf16"}, {"kv_cache_dtype": "fp8_e4m3"}, "kv-cache-dtype=fp8_e4m3"),
        ({"kv_cache_dtype": "fp8_e4m3"}, {}, "kv-cache-dtype="),
        ({}, {"mamba_ssm_dtype": "bfloat16"}, "mamba-ssm-dtype=bfloat16"),
        ({}, {"quantization": "w8a8_int8"}, "quantization=w8a8_int8"),
        ({}, DRAFTING, "speculative method=mtp"),
    ],
)
@pytest.mark.parametrize("text", ["Retune the FP8 config.", "Give the cache more memory."])
def test_a_change_that_the_entry_omits_warns_until_the_fix_is_followed(
    before, after, subject, text
):
    base, head = serving(**before), serving(**after)
    (finding,) = judged(base, head, text).findings
    assert (finding.status, finding.code, finding.subject) == ("warn", "untold-change", subject)
    assert judged(base, head, f"{text} {finding.fix.partition(': ')[2]}").codes == []


@pytest.mark.parametrize(
    "text",
    [
        "Use an FP8 KV cache.",
        "Set kv_cache_dtype.",
        "Leave BF16 KV behind.",
        "Quantize the KV cache.",
        "KV缓存改为FP8。",
    ],
)
def test_a_change_may_be_told_in_any_words(text):
    base, head = serving(kv_cache_dtype="bf16"), serving(kv_cache_dtype="fp8_e4m3")
    assert judged(base, head, text).codes == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"kv_cache_dtype": "bf16"}, {"kv_cache_dtype": "bfloat16"}),
        ({}, {"kv_cache_dtype": "auto"}),
        ({}, {"chunked_prefill_size": 4096}),
    ],
)
def test_another_spelling_or_tuning_need_not_be_told(before, after):
    assert judged(serving(**before), serving(**after), "Tidy.").status == "na"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Set `--page-size` to `64`.", "na"),
        ("Change `--page_size` from `16` to `64` at tp8 c4.", "na"),
        ("Change `--page-size` from `16` to `32`.", "warn"),
        ("Set `--chunked-prefill-size` to `8192`.", "warn"),
        ("We tried to set `--page-size` to `32`.", "na"),
    ],
)
def test_a_written_entry_is_outdated_once_its_change_is_undone(text, status):
    assert judged(serving(), serving(page_size=64), text).status == status


@pytest.mark.parametrize("title", ["Not run:", "**Skipped:**", "## Excluded"])
def test_a_list_of_what_was_left_out_claims_nothing(title):
    listing = "\n- Concurrency 128, 256"
    assert judged(serving(), serving(), title + listing).status == "na"
    assert judged(serving(), serving(), f"Changes:{listing}").status == "warn"
