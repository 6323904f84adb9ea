import pytest

from reviewbot.benchmarks.changelog import added_entries
from reviewbot.errors import BrokenFile, InputError
from reviewbot.location import Location
from tests.support.repo import CHANGELOG, CONFIG, MASTER, PROJECT, edited, facts_of, submitting

ROW = "{tp: 8, kv-offloading: none, conc-list: [4, 8], srt-recipe: agentic.yaml}"


def snapshot(files):
    return facts_of(files, files).head


def with_row(row, files=PROJECT):
    return snapshot(edited(files, MASTER, ROW, row))


def test_a_range_doubles_and_keeps_its_end():
    points = with_row("{tp: 4, ep: 4, conc-start: 4, conc-end: 20}").points
    assert [point.label for point in points] == [f"tp4 ep4 c{n}" for n in (4, 8, 16, 20)]


def test_a_multi_node_fixed_length_job_keeps_its_list():
    files = edited(PROJECT, MASTER, "multinode: false", "multinode: true")
    files = edited(
        files,
        MASTER,
        "agentic-coding:\n    -",
        "fixed-seq-len:\n    - isl: 8192\n      osl: 1024\n     ",
    )
    row = "{conc-list: [4, 8], prefill: {num-worker: 2, tp: 4}, decode: {num-worker: 1, tp: 8}}"
    (point,) = with_row(row, files).points
    assert point.label == "8192/1024 2P:tp4 1D:tp8 c4,8"
    assert (point.fields["max-model-len"], point.fields["exp-name"]) == (9472, "demo_8k1k")


def test_offloading_gets_the_workers_share_of_memory():
    files = edited(
        PROJECT, MASTER, "- search-space:", "- dram-utilization: 0.5\n      search-space:"
    )
    row = "{tp: 4, kv-offloading: dram, kv-offload-backend: {name: hicache}, conc-list: [1]}"
    assert with_row(row, files).points[0].fields["total-cpu-dram-gb"] == 524


def test_a_field_that_upstream_adds_later_is_carried():
    assert with_row("{tp: 8, conc-list: [1], novel: 3}").points[0].fields["novel"] == 3


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("{conc-list: [1]}", "`tp` is missing"),
        ("{tp: 8, conc-list: []}", "`conc-list` must list"),
        ("{tp: 8, conc-start: 8, conc-end: 4}", "is above"),
        ("{tp: 8, conc-start: 1, conc-end: 1000000000000}", "past the limit"),
        (f"{{tp: 8, conc-list: {list(range(1, 3000))}}}", "points per config"),
    ],
)
def test_a_broken_row_is_a_problem_at_its_line(row, words):
    broken = with_row(row)
    (problem,) = broken.problems
    assert words in problem.reason
    assert (problem.where, broken.points) == (Location(MASTER, 13), ())


def test_a_repeated_config_key_is_a_problem():
    (problem,) = snapshot({**PROJECT, MASTER: PROJECT[MASTER] * 2}).problems
    assert "defined twice" in problem.reason


@pytest.mark.parametrize(
    ("old", "new"), [("", "inferencex-e2e/"), ("configs/nvidia", ".github/configs/nvidia")]
)
def test_the_project_is_found_in_each_layout(old, new):
    moved = {path.replace(old, new, 1): text for path, text in PROJECT.items()}
    assert len(snapshot(moved).points) == 2


def test_an_unknown_layout_is_an_error():
    with pytest.raises(InputError, match="no master config found"):
        snapshot({f"elsewhere/{path}": text for path, text in PROJECT.items()})


def entries(head):
    facts = facts_of(PROJECT, head)
    return added_entries(facts.base.project, facts.head.project)


def test_an_appended_entry_is_found_at_its_line():
    (entry,) = entries(submitting(PROJECT, "demo-*", append_only=True))
    assert (entry.where, entry.append_only) == (Location(CHANGELOG, 5), True)
    assert entry.names(CONFIG)
    assert not entry.names("other")


def test_an_entry_put_first_is_found_and_a_reworded_one_is_not():
    reworded = edited(PROJECT, CHANGELOG, "First submission", "Initial")
    assert entries(reworded) == ()
    (entry,) = entries({**reworded, CHANGELOG: "- config-keys: [x]\n" + reworded[CHANGELOG]})
    assert entry.patterns == ("x",)


def test_a_changelog_of_one_file_for_each_pull_request():
    (entry,) = entries({**PROJECT, "perf-changelog/42.yaml": f"config-keys: [{CONFIG}]"})
    assert entry.names(CONFIG)


def test_a_broken_changelog_names_its_line():
    with pytest.raises(BrokenFile, match=f"{CHANGELOG}:4: `config-keys` must be a list"):
        entries({**PROJECT, CHANGELOG: PROJECT[CHANGELOG] + "- config-keys: one\n"})
