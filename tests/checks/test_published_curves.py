from dataclasses import replace
from datetime import date

import pytest

from reviewbot.engine.run import run_checks
from tests.support.dashboard import RUNS, published_point
from tests.support.forms import policy_with
from tests.support.published import OnlineStory, measured
from tests.support.repo import CONFIG, MASTER, edited, submitting, told
from tests.support.runs import benchmark_row
from tests.support.story import MAIN, Story

CURVE = "demo fp8 b200 sglang agentic"
FIVE = "[1, 2, 4, 8, 16]"
SEVEN = (1, 2, 4, 8, 16, 32, 64)
LONGER = edited(MAIN, MASTER, FIVE, str(list(SEVEN)))
PASSED = ("pass: ", False)
HELD = ("warn: no-published", True)


def outcome(story):
    result = story.judge("pareto")
    return told(result), result.needs_maintainer


def chart_of(story):
    (chart,) = run_checks(story.facts(), ["pareto"]).charts
    return chart


def appended(kind=OnlineStory, **metrics):
    story = kind(lambda files: submitting(edited(files, MASTER, "16]", "16, 32]"), CONFIG, True))
    story.sweep(rows=[measured(story.points[-1], **metrics)])
    return story


def test_appended_points_count_with_the_published_ones():
    assert outcome(appended()) == PASSED
    chart = chart_of(appended())
    assert [dot.is_new for dot in chart.frontier] == [False] * 5 + [True]


def test_an_appended_point_that_dominates_others_shortens_the_frontier():
    assert outcome(appended(latency=0.26)) == ("warn: short-frontier", True)


@pytest.mark.parametrize(
    "other", [{"image": "lmsysorg/sglang:v0.9"}, {"tp": 4}, {"hardware": "h200"}]
)
def test_only_the_same_image_and_points_are_extended(dashboard, other):
    dashboard.benchmarks = [published_point(conc, **other) for conc in (1, 2, 4, 8, 16)]
    assert outcome(appended()) == HELD
    dashboard.benchmarks[:3] = map(published_point, (1, 2, 4))
    assert "pareto/short-frontier" in appended().judge("pareto").codes


def test_offline_an_appended_curve_is_skipped_but_for_its_own_faults():
    assert appended(Story).judge("pareto").status == "skipped"
    assert outcome(appended(Story, throughput=0)) == ("warn: short-frontier", True)


def test_a_whole_sweep_does_not_count_published_points():
    story = OnlineStory()
    story.measure(points=story.points[:4])
    assert outcome(story) == ("warn: frontier-loss short-frontier", True)


@pytest.mark.parametrize("fault", [(500, b"", {}), (200, b"{}", {}), (200, b"[]", {})])
def test_an_outage_an_unknown_shape_and_an_empty_curve_hold(dashboard, fault):
    for story in (OnlineStory().measure(), appended(), removing(4)):
        dashboard.faults = [fault] * 9
        assert outcome(story) == HELD


def test_results_without_known_metrics_hold(dashboard):
    for row in dashboard.benchmarks:
        row["metrics"] = {"tokens": 1}
    assert outcome(OnlineStory().measure()) == HELD


def test_a_curve_last_published_by_another_config_only_warns(dashboard):
    dashboard.benchmarks = [published_point(conc, tp=4) for conc in (1, 2, 4, 8, 16)]
    assert outcome(OnlineStory().measure()) == ("warn: no-published", False)


def test_a_new_curve_needs_nothing_published(dashboard):
    def added(files):
        entry = files[MASTER].replace(CONFIG, "new").replace("precision: fp8", "precision: fp4")
        return submitting(files | {MASTER: files[MASTER] + entry}, "new")

    assert outcome(OnlineStory(added).measure()) == PASSED
    dashboard.faults = [(500, b"", {})] * 9
    assert outcome(OnlineStory(added).measure()) == PASSED


def test_the_name_comes_from_the_policy_or_else_from_the_checkpoint(dashboard):
    story = OnlineStory().measure()
    assert outcome(story) == PASSED
    dashboard.names = {"Big Demo": ["demo", "other"]}
    dashboard.benchmarks += [published_point(4, model="other", metrics={"tput_per_gpu": 9000})]
    story.policy = policy_with("published", models={"demo": "Big Demo"})
    assert outcome(story) == PASSED
    asked = [query["model"] for _, query, _ in dashboard.requests]
    assert asked == ["Demo-FP8", "Demo", "Big Demo"]


@pytest.mark.parametrize(
    ("change", "metrics"),
    [
        ({"throughput": 0.89}, ["throughput"]),
        ({"latency": 1.11, "ttft": 2}, ["end-to-end latency", "time to first token"]),
        ({"speed": 0.8}, ["interactivity"]),
    ],
)
def test_a_point_over_a_tenth_worse_warns(change, metrics):
    story = OnlineStory().measure({8: change})
    assert outcome(story) == ("warn: regression", False)
    finding = story.judge("pareto").findings[0]
    assert (finding.subject, [point.label for point in finding.points]) == (CURVE, ["tp8 c8"])
    assert [row[1] for row in finding.table[1:]] == metrics


@pytest.mark.parametrize(
    "change", [{"throughput": 0.9}, {"ttft": 1.1}, {"ttft": 0.1, "speed": 1.2}]
)
def test_a_tenth_worse_or_any_better_passes(change):
    assert outcome(OnlineStory().measure({8: change})) == PASSED


def test_a_fixed_length_point_is_compared_by_its_medians(dashboard):
    main = edited(
        MAIN,
        MASTER,
        "agentic-coding:\n    -",
        "fixed-seq-len:\n    - isl: 8192\n      osl: 1024\n     ",
    )
    fixed = {"benchmark_type": "single_turn", "isl": 8192, "osl": 1024}
    times = {"median_ttft": 1.0, "p90_ttft": 1.0}
    dashboard.benchmarks = [published_point(4, metrics=times, **fixed)]
    for slow, said in (("p90_ttft", "pass: "), ("median_ttft", "warn: regression")):
        story = OnlineStory(main=main)
        story.sweep(
            rows=[benchmark_row(p, *p.concurrencies, **times | {slow: 2}) for p in story.points]
        )
        assert outcome(story) == (said, False)


@pytest.mark.parametrize(("recipe", "said"), [("fast", "warn: regression"), ("slow", "pass: ")])
def test_of_two_points_in_one_slot_the_fingerprint_tells_which_is_meant(dashboard, recipe, said):
    dashboard.benchmarks[3]["recipe_fingerprint"] = "fast"
    dashboard.benchmarks += [published_point(8, metrics={"p90_ttft": 5}, recipe_fingerprint="slow")]
    story = OnlineStory().measure({8: {"ttft": 10, "recipe_fingerprint": recipe}})
    assert outcome(story) == (said, False)


def test_a_published_sweep_is_compared_with_what_it_replaced(dashboard):
    own = {"date": "2026-11-20", "run_url": f"{RUNS}/101/attempts/1"}
    dashboard.benchmarks += [published_point(8, metrics={"p90_ttft": 5}, **own)]
    assert outcome(OnlineStory().measure({8: {"ttft": 10}})) == ("warn: regression", False)
    assert dashboard.requests[-1][1] == {"model": "Demo", "date": "2026-11-19"}


def test_the_gain_at_equal_interactivity_is_told():
    story = OnlineStory().measure({4: {"throughput": 1.2}, 16: {"throughput": 0.95}})
    told_there = "-5.0% (at 33 tokens/s per user) to +20.0% (at 67)"
    assert told_there in chart_of(story).caption
    assert any(told_there in finding.message for finding in story.judge("pareto").findings)


@pytest.mark.parametrize(
    ("conc", "metrics"), [(6, {"tput_per_gpu": 400}), (64, {}), (1, {"p90_intvty": 200})]
)
def test_a_sweep_that_replaces_another_configs_better_points_warns(dashboard, conc, metrics):
    dashboard.benchmarks += [published_point(conc, tp=4, metrics=metrics)]
    assert outcome(OnlineStory().measure()) == ("warn: frontier-loss", False)


def removing(conc, entry=submitting, **changes):
    left = str([each for each in SEVEN if each != conc])
    story = OnlineStory(lambda files: entry(edited(files, MASTER, str(list(SEVEN)), left)), LONGER)
    return story.measure(dict.fromkeys(SEVEN, changes)) if entry is submitting else story


@pytest.fixture
def seven(dashboard):
    dashboard.benchmarks = list(map(published_point, SEVEN))
    return {row["conc"]: row["metrics"] for row in dashboard.benchmarks}


@pytest.mark.parametrize("conc", [1, 8, 64])
@pytest.mark.parametrize("entry", [submitting, dict], ids=["swept", "unswept"])
def test_removing_a_frontier_point_is_held(seven, conc, entry):
    seven[conc]["tput_per_gpu"] *= 1.09
    result = removing(conc, entry).judge("pareto")
    assert (result.codes[0], result.needs_maintainer) == ("pareto/removed-frontier", True)
    assert result.findings[0].subject == f"{CURVE} tp8 c{conc}"


def test_it_fails_where_the_check_is_not_advisory(seven):
    story = removing(64)
    story.policy = policy_with("checks", pareto={"advisory": False})
    assert told(story.judge("pareto")) == "fail: removed-frontier"


@pytest.mark.parametrize("entry", [submitting, dict], ids=["swept", "unswept"])
@pytest.mark.parametrize("throughput", [100, 280], ids=["dominated", "under the line"])
def test_a_point_that_the_frontier_does_not_need_may_go(seven, entry, throughput):
    seven[8]["tput_per_gpu"] = throughput
    assert outcome(removing(8, entry)) == PASSED


def test_a_better_head_covers_a_point_but_is_not_extrapolated(seven):
    assert outcome(removing(64, throughput=1.25)) == PASSED
    assert outcome(removing(1, speed=1.12)) == PASSED
    assert outcome(removing(1, throughput=9)) == ("warn: removed-frontier", True)


def test_a_removed_point_without_a_published_result_is_held(seven):
    del seven[8]["mean_intvty"]
    assert outcome(removing(8)) == HELD


def test_renaming_a_config_removes_only_what_it_drops(seven):
    def renamed(last):
        def change(files):
            moved = edited(edited(files, MASTER, CONFIG, "new"), MASTER, ", 64]", last)
            return submitting(moved, "new")

        return OnlineStory(change, LONGER).measure()

    assert outcome(renamed(", 64]")) == PASSED
    assert outcome(renamed("]")) == ("warn: removed-frontier", True)


def test_retiring_a_config_is_not_judged(dashboard):
    other = MAIN[MASTER].replace(CONFIG, "other").replace(FIVE, "[32]")
    story = OnlineStory(
        lambda files: files | {MASTER: other}, MAIN | {MASTER: MAIN[MASTER] + other}
    )
    assert (story.judge("pareto").status, dashboard.requests) == ("na", [])


def test_removals_and_regressions_have_a_start_date(seven):
    facts = replace(removing(64, ttft=3).facts(), as_of=date(2026, 10, 31))
    assert run_checks(facts, ["pareto"]).results[0].status == "pass"


def test_the_chart_marks_dominated_points_and_leaves_out_what_cannot_be_drawn():
    changes = {1: {"throughput": 0}, 2: {"latency": 1e300}, 8: {"throughput": 0.5}}
    chart = chart_of(OnlineStory().measure(changes))
    new = {dot.concurrency: dot.on_frontier for dot in chart.dots if dot.is_new}
    assert new == {4: True, 8: False, 16: True}
    assert [dot.concurrency for dot in chart.published_frontier] == [1, 2, 4, 8, 16]


def test_without_the_dashboard_the_sweep_alone_is_drawn(dashboard):
    dashboard.faults = [(500, b"", {})] * 9
    assert [dot.is_new for dot in chart_of(OnlineStory().measure()).dots] == [True] * 5
    assert run_checks(OnlineStory().facts(), ["pareto"]).charts == ()
