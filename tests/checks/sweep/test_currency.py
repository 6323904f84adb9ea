"""Whether a sweep still speaks for the head."""

import pytest

from reviewbot.location import Location
from tests.support.repo import CHANGELOG, CONFIG, MASTER, RECIPE, submitting, told
from tests.support.story import BARS, MAIN, Story, replacing, swept, writing

SHARED = "configs/srt-recipes/agentic.yaml"
OTHER = "other-fp8-b200-sglang"
TWO_CONFIGS = {
    **MAIN,
    MASTER: MAIN[MASTER] + MAIN[MASTER].replace(CONFIG, OTHER).replace("v1", "v7"),
}


def exporting(name):
    return replacing(SHARED, "benchmark:", f"environment: {{{name}: '1'}}\nbenchmark:")


@pytest.mark.parametrize(
    "change",
    [
        writing("README.md", "A note"),
        replacing(CHANGELOG, "Refresh", "Move to the next release"),
        replacing(CHANGELOG, "XXX", "https://example.invalid/pull/7"),
        replacing(RECIPE, "name: demo", "# A comment.\n  name: renamed"),
        replacing(MASTER, "[1, 2, 4, 8, 16]", "[16, 8, 4, 2, 1]"),
        writing("infx/matrix/test_expand.py", "assert True"),
        writing(BARS, "default: {gsm8k: 0.91}"),
    ],
    ids=["docs", "wording", "link", "label", "order", "harness test", "thresholds"],
)
def test_what_changes_no_launch_keeps_the_sweep(change):
    assert swept().push(change).judge("sweep").status == "pass"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (replacing(MASTER, "v1.1.0", "v1.2.0"), "`image` changed from `lmsysorg/sglang:v1.1.0` to"),
        (replacing(MASTER, "16]", "16, 32]"), f"`{CONFIG}` gained tp8 c32"),
        (replacing(MASTER, "[1, 2, ", "[2, "), f"`{CONFIG}` lost tp8 c1"),
        (replacing(RECIPE, "        mem-fraction-static: 0.85\n", ""), "static` was removed"),
        (exporting("SGLANG_FAST"), "`SGLANG_FAST` was added, as `1`"),
        (exporting("ROUTER_PORT"), "`ROUTER_PORT` was added"),
        (writing("infx/launch/main.py", "pass"), "the harness file `infx/launch/main.py` changed"),
        (writing("utils/evals/gsm8k.yaml", "num_fewshot: 8"), "`utils/evals/gsm8k.yaml` changed"),
        (writing("infx/bench_serving/client.py", "pass"), "`infx/bench_serving/client.py` changed"),
    ],
)
def test_the_difference_that_makes_it_stale_is_named(change, said):
    result = swept().push(change).judge("sweep")
    assert result.status == "fail"
    assert said in result.summary


def test_one_difference_over_many_points_is_one_finding_at_its_line():
    result = swept().push(replacing(RECIPE, "0.85", "0.9")).judge("sweep")
    (finding,) = [finding for finding in result.findings if finding.status == "fail"]
    assert finding.message.endswith("stale: `--mem-fraction-static` changed from `0.85` to `0.9`.")
    assert (finding.where, len(finding.points)) == (Location(RECIPE, 12), 5)


def test_a_comment_in_the_harness_keeps_the_sweep():
    story = Story(main=MAIN | {"infx/launch/main.py": "start()\n"})
    story.sweep()
    story.push(writing("infx/launch/main.py", "# Starts the job.\nstart()\n"))
    assert story.judge("sweep").status == "pass"


def test_a_change_that_was_undone_is_none():
    story = swept().push(replacing(RECIPE, "0.85", "0.9")).push(writing("README.md", "A note"))
    assert story.push(replacing(RECIPE, "0.9", "0.85")).judge("sweep").status == "pass"


def test_a_harness_edit_that_was_undone_after_the_sweep_makes_it_stale():
    story = Story().push(writing(".github/workflows/run-sweep.yml", "jobs: {}"))
    story.sweep()
    story.push(writing(".github/workflows/run-sweep.yml", None)).push(writing("README.md", "Hm"))
    assert told(story.judge("sweep")) == "fail: stale"


def test_a_merge_that_touches_other_configs_is_harmless():
    story = swept(main=TWO_CONFIGS).merge_main(replacing(MASTER, "v7", "v8"))
    assert story.judge("sweep").status == "pass"


def test_a_config_that_the_changelog_names_only_later_was_not_swept():
    story = swept(main=TWO_CONFIGS).push(lambda files: submitting(files, OTHER))
    result = story.judge("sweep")
    assert told(result) == "fail: stale"
    assert result.findings[0].configs == [OTHER]


def test_plumbing_from_the_target_branch_warns():
    result = swept().merge_main(exporting("ROUTER_PORT")).judge("sweep")
    assert (result.status, result.needs_maintainer) == ("warn", False)
    assert "only plumbing: `ROUTER_PORT` was added" in result.summary


def test_anything_else_from_the_target_branch_fails():
    assert told(swept().merge_main(exporting("SGLANG_FAST")).judge("sweep")) == "fail: stale"


def test_plumbing_is_traced_to_the_target_branch_in_a_file_that_both_edit():
    story = Story().push(replacing(RECIPE, "0.85", "0.9"))
    story.sweep()
    story.merge_main(replacing(RECIPE, "PYTHONUNBUFFERED: '1'", "PYTHONUNBUFFERED: '0'"))
    assert told(story.judge("sweep")) == "warn: plumbing"
    story.push(replacing(RECIPE, "PYTHONUNBUFFERED: '0'", "PYTHONUNBUFFERED: '2'"))
    assert told(story.judge("sweep")) == "fail: stale"


def test_the_policy_grades_a_merged_harness_change_but_not_the_authors_own():
    story = swept().merge_main(writing("infx/launch/main.py", "pass"))
    assert told(story.judge("sweep")) == "fail: stale-harness"
    story.configure(harness_from_target="warn")
    assert told(story.judge("sweep")) == "warn: stale-harness"
    assert (
        told(story.push(writing("infx/launch/main.py", "exit()")).judge("sweep"))
        == "fail: own-harness stale"
    )


def test_a_server_that_changed_only_for_evals_makes_it_stale():
    for_evals = RECIPE.replace("agentic.yaml", "eval.yaml")
    row = "srt-recipe: agentic.yaml"
    main = replacing(MASTER, row, f"{row}, eval-srt-recipe: eval.yaml")(MAIN)
    story = swept(main={**main, for_evals: MAIN[RECIPE]}).push(replacing(for_evals, "0.85", "0.5"))
    assert "in evals, `--mem-fraction-static` changed" in story.judge("sweep").summary


def test_a_launch_that_can_no_longer_be_worked_out_is_not_taken_as_current():
    result = swept().push(writing(RECIPE, "base: [")).judge("sweep")
    assert result.blocks
    assert any("cannot be shown to be current" in finding.message for finding in result.findings)


@pytest.mark.parametrize(("name", "merged"), [("tmpl", "fail"), ("multinode-tmpl", "pass")])
def test_a_merged_harness_file_matters_only_to_the_kind_of_point_that_uses_it(name, merged):
    change = writing(f".github/workflows/benchmark-{name}.yml", "jobs: {}")
    assert swept().merge_main(change).judge("sweep").status == merged
    assert told(swept().push(change).judge("sweep")) == "fail: own-harness stale"
