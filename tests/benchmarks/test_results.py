import pytest

from reviewbot.benchmarks.point import AGENTIC, FIXED_LENGTH, Point
from reviewbot.benchmarks.results import (
    MAX_ROWS,
    curve_of,
    read_measurement,
    read_slot,
    rows_in,
    slots_of,
)
from reviewbot.errors import Unreadable
from reviewbot_checks.pareto.frontier import frontier, is_plottable
from tests.support.runs import benchmark_row


def point(scenario=FIXED_LENGTH, **changes):
    fields = {
        "image": "vllm/vllm-openai:v1",
        "model": "org/Demo",
        "model-prefix": "demo",
        "precision": "fp8",
        "framework": "vllm",
        "runner": "cluster:b200-east",
        "spec-decoding": "none",
        "tp": 8,
        "conc": 4,
    }
    fields |= {"isl": 8192, "osl": 1024} if scenario == FIXED_LENGTH else {}
    fields |= {name.replace("_", "-"): value for name, value in changes.items()}
    return Point("demo", scenario, fields, {}, {}, "vllm")


def measured(of, **changes):
    return read_measurement(benchmark_row(of, 4, **changes))


def plotted(*pairs):
    return [measured(point(), median_e2el=x, tput_per_gpu=y) for x, y in pairs]


def test_a_fixed_length_row_is_plotted_by_its_median():
    row = measured(point(), median_e2el=7.5, p90_e2el=30, tput_per_gpu=410)
    assert (row.latency, row.throughput) == (7.5, 410)
    assert str(row.curve) == "demo fp8 b200 vllm 8192/1024"


def test_an_agentic_row_is_plotted_by_its_p90_whether_nested_or_flat():
    metrics = {
        "latency": {"e2el": {"p50": 9, "p90": 33}},
        "throughput": {"per_gpu": {"total_tput_tps": 700}},
    }
    nested = measured(point(AGENTIC), request_metrics=metrics)
    flat = measured(point(AGENTIC), request_metrics=None, p90_e2el=33, tput_per_gpu=700)
    assert (nested.latency, nested.throughput) == (flat.latency, flat.throughput) == (33, 700)


@pytest.mark.parametrize(
    "change", [{"image": "other:1"}, {"tp": 2}, {"kv_offloading": "dram"}, {"runner": "b200"}]
)
def test_image_topology_offload_and_cluster_do_not_split_a_curve(change):
    assert measured(point(**change)).curve == curve_of(point())


@pytest.mark.parametrize(
    "change",
    [
        {"model_prefix": "other"},
        {"precision": "fp4"},
        {"runner": "h200"},
        {"framework": "sglang"},
        {"isl": 1024},
        {"spec_decoding": "mtp"},
    ],
)
def test_what_splits_a_fixed_length_curve(change):
    assert measured(point(**change)).curve != curve_of(point())


def test_speculation_does_not_split_an_agentic_curve():
    drafted = measured(point(AGENTIC, spec_decoding="mtp"))
    assert drafted.curve == curve_of(point(AGENTIC))


@pytest.mark.parametrize("bad", [0, -1, None, "12", True, float("nan"), float("inf"), 10**400, []])
def test_a_value_that_is_not_a_positive_finite_number_is_set_aside(bad):
    rows = plotted((bad, 5), (5, bad), (6, 1))
    assert [is_plottable(row) for row in rows] == [False, False, True]
    assert frontier(rows) == rows[2:]


@pytest.mark.parametrize(
    ("pairs", "kept"),
    [
        ([(3, 30), (1, 10), (2, 20)], [(1, 10), (2, 20), (3, 30)]),
        ([(1, 10), (2, 5), (3, 9), (4, 11)], [(1, 10), (4, 11)]),
        ([(1, 5), (1, 10)], [(1, 10)]),
        ([(1, 10), (2, 10), (2, 10)], [(1, 10), (2, 10)]),
        ([], []),
    ],
    ids=["unordered", "dominated", "same latency", "plateau and duplicate", "empty"],
)
def test_frontier(pairs, kept):
    assert [(row.latency, row.throughput) for row in frontier(plotted(*pairs))] == kept


def test_the_dashboards_mark_narrows_the_frontier_when_rows_carry_it():
    rows = [
        measured(point(), median_e2el=x, tput_per_gpu=x, isOnNormalizedInteractivityFrontier=mark)
        for x, mark in [(1, True), (2, False), (3, None)]
    ]
    assert frontier(rows) == rows[:1]


@pytest.mark.parametrize("content", ["text", None, [1], [[{}]]])
def test_a_file_without_rows_is_unreadable(content):
    with pytest.raises(Unreadable, match="does not hold result rows"):
        list(rows_in({"agg.json": content}, "results_bmk"))


def test_too_many_rows_name_the_limit():
    with pytest.raises(Unreadable, match="limit of 20,000 rows"):
        list(rows_in({"agg.json": [{}] * (MAX_ROWS + 1)}, "results_bmk"))


def test_a_row_of_nonsense_belongs_to_no_curve():
    row = read_measurement({"hw": [], "conc": "²", "isl": {}, "request_metrics": 7})
    assert row.curve != curve_of(point(AGENTIC))
    assert (row.slot.concurrency, row.latency) == (None, None)


@pytest.mark.parametrize("lengths", [{}, {"isl": 8192}, {"osl": 1024}])
def test_another_scenario_need_not_state_its_lengths(lengths):
    its = point("video", **lengths)
    row = benchmark_row(point(), 4) | {"isl": None, "osl": None} | lengths
    assert curve_of(its) == read_measurement(row).curve
    assert "None" not in f"{curve_of(its)} {its.shape}"


def test_agentic_interactivity_prefers_the_whole_responses_time_between_tokens():
    def speed(**times):
        latency = {name: {"p90": value} for name, value in times.items()}
        return measured(point(AGENTIC), request_metrics={"latency": latency}).interactivity

    assert speed(full_response_itl=0.02, itl=0.01, intvty=100) == 50
    assert (speed(itl=0.01), speed(intvty=80), speed(itl=0), speed()) == (100, 80, None, None)


WORKER = {"num-worker": 2, "tp": 4, "ep": 4, "dp-attn": True}
PREFILL = {
    "prefill_num_workers": 2,
    "prefill_tp": 4,
    "prefill_ep": 4,
    "prefill_dp_attention": "True",
}
DECODE = {"decode_num_workers": 1, "decode_tp": 8, "decode_ep": 1, "decode_dp_attention": False}


@pytest.mark.parametrize(
    ("fields", "row", "name"),
    [
        ({}, {"tp": "8", "ep": 1, "dp_attention": "false"}, "tp8 c4"),
        ({}, {**DECODE, "decode_num_workers": 0, "offload_mode": "off"}, "tp8 c4"),
        ({"kv_offloading": "dram"}, {"tp": 8, "kv_offloading": "dram"}, "tp8 offload c4"),
        ({"kv_offloading": "dram"}, {**DECODE, "offload_mode": "on"}, "tp8 offload c4"),
        (
            {"prefill": WORKER, "decode": {"tp": 8}, "disagg": True},
            {"is_multinode": True, **PREFILL, **DECODE},
            "2×tp4/ep4/dpa+tp8 c4",
        ),
        (
            {"worker": WORKER},
            {"is_multinode": True, **PREFILL, "decode_num_workers": 0, "decode_tp": 0},
            "2×tp4/ep4/dpa c4",
        ),
        (
            {"worker": WORKER},
            {"is_multinode": True, "disagg": False, **PREFILL, **DECODE},
            "2×tp4/ep4/dpa c4",
        ),
    ],
)
def test_a_point_and_its_row_have_one_slot(fields, row, name):
    (slot,) = slots_of(point(**fields))
    assert (slot, str(slot)) == (read_slot({"conc": 4, **row}), name)
