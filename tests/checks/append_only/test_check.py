import pytest

from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, edited, judge, submitting

LONGER = edited(PROJECT, MASTER, "[4, 8]", "[4, 8, 16]")


def appended(files):
    return judge("append-only", PROJECT, submitting(files, append_only=True))


def test_it_applies_only_when_claimed():
    assert judge("append-only", PROJECT, submitting(LONGER)).status == "na"


def test_a_new_concurrency_passes():
    assert appended(LONGER).status == "pass"


def test_a_new_row_with_its_own_recipe_passes():
    row = "      - {tp: 8, kv-offloading: none, conc-list: [64], srt-recipe: large.yaml}\n"
    recipe = {RECIPE.replace("agentic", "large"): PROJECT[RECIPE].replace("0.85", "0.9")}
    assert appended({**PROJECT, **recipe, MASTER: PROJECT[MASTER] + row}).status == "pass"


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        (RECIPE, "0.85", "0.9", "`--mem-fraction-static`: `0.85` → `0.9`"),
        (RECIPE, "PYTHONUNBUFFERED", "OTHER", "variable"),
        (MASTER, "v1.0.0", "v1.1.0", "`image`"),
        (MASTER, "[4, 8, 16]", "[8, 16]", "tp8 c4"),
        ("configs/srt-recipes/agentic.yaml", "bash /", "bash -x /", "benchmark.command"),
        ("configs/srt-recipes/agentic.yaml", "srt_agentic.sh", "other.sh", "cannot start"),
    ],
)
def test_any_change_to_an_existing_point_fails(path, old, new, words):
    result = appended(edited(LONGER, path, old, new))
    assert result.status == "fail"
    assert any(words in each.message and each.configs == [CONFIG] for each in result.findings)


def test_a_config_that_the_entry_does_not_name_must_stay_too():
    base = {**PROJECT, MASTER: PROJECT[MASTER] + PROJECT[MASTER].replace(CONFIG, "other")}
    head = submitting(LONGER, append_only=True)
    (finding,) = judge("append-only", base, head).findings
    assert (finding.status, finding.configs) == ("fail", ["other"])


def test_every_new_entry_must_be_append_only():
    assert "is not append-only" in appended(submitting(LONGER)).summary


def test_a_new_config_has_no_curve_to_append_to():
    head = {**PROJECT, MASTER: PROJECT[MASTER] + PROJECT[MASTER].replace(CONFIG, "other")}
    result = judge("append-only", PROJECT, submitting(head, "other", append_only=True))
    assert (result.status, result.findings[0].configs) == ("fail", ["other"])


@pytest.mark.parametrize("path", ["infx/launch/run.py", "infx/bench_serving/client.py"])
def test_code_that_is_not_read_leaves_it_unverified(path):
    result = appended({**LONGER, path: "pass"})
    assert (result.status, result.findings[0].where.path) == ("unverified", path)
