import json

import click
import pytest
from markdown_it import MarkdownIt

from reviewbot.facts.scope import launch_changes
from reviewbot.report.changes import changes_list, changes_text
from reviewbot.report.sections import abridged
from reviewbot.report.table import Cell, tables_of
from tests.support.november import SPLIT, SPLIT_RECIPE, WORLD
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, edited, facts_of


def curve(first, second):
    """Two points, each with arguments of its own."""
    overrides = "".join(
        f"override_c{conc}: {json.dumps({'roles': {'agg': {'args': args}}})}\n"
        for conc, args in ((4, first), (8, second))
    )
    row = "- {{tp: 8, conc-list: [{0}], srt-recipe: 'agentic.yaml:override_c{0}'}}"
    master = PROJECT[MASTER].rpartition("- {")[0] + f"{row.format(4)}\n      {row.format(8)}\n"
    return edited(PROJECT, RECIPE, "override_all: {}\n", overrides) | {MASTER: master}


def changes(base, head):
    return launch_changes(facts_of(base, head))


def named(rows, only_changed=False):
    return {
        f"{row.key.role} {row.key.name}".strip(): list(map(tuple, row.cells))
        for row in rows
        if row.is_changed or not only_changed
    }


BASE = curve({"batch": 4, "pages": 1}, {"batch": 8, "pages": 2})
HEAD = edited(curve({"batch": 4, "pages": 1}, {"batch": 12, "pages": 2}), RECIPE, "0.85", "0.9")


def test_the_terminal_shows_changes_then_what_varies_then_the_rest():
    assert click.unstyle(changes_text(changes(BASE, HEAD))).splitlines()[:9] == [
        f"{CONFIG}: 2 points changed",
        "  ~ --mem-fraction-static: 0.85 → 0.9",
        "",
        "    tp8      c4  c8",
        "  ~ --batch  4   8 → 12",
        "    --pages  1   2",
        f"    at {RECIPE}:12,16",
        "",
        "  For all points:",
    ]


def test_markdown_marks_changes_and_links_their_lines():
    text = changes_list(changes(BASE, HEAD), "https://example.invalid/blob/1")
    link = f"[`--batch`](https://example.invalid/blob/1/{RECIPE}#L16)"
    assert f"| tp8 | c4 | c8 |\n| --- | --- | --- |\n| {link} | `4` | **`8` → `12`** |" in text
    assert text.count("--tensor-parallel-size 8") == 1


def test_a_new_config_is_whole_with_its_roles_router_and_services():
    table = next(one for one in tables_of(changes(PROJECT, WORLD)) if one.config == SPLIT)
    shared = {name: after for name, ((_, after),) in named(table.shared).items()}
    expected = {
        "image": "vllm/vllm-openai:v1.0.0",
        "prefill --tensor-parallel-size": "4",
        "decode --tensor-parallel-size": "8",
        "SHARED": "1",
        "router.version": "0.3.1",
        "mooncake_master --port": "1",
    }
    assert table.is_new
    assert expected.items() <= shared.items()


def test_a_change_to_a_service_is_said_once():
    (table,) = tables_of(changes(WORLD, edited(WORLD, SPLIT_RECIPE, "--port=1", "--port=2")))
    assert named(table.shared, True) == {"mooncake_master --port": [("1", "2")]}


def test_two_services_of_one_program_both_show_their_change():
    def services(*ports):
        lines = (
            f"- {{name: s{n}, command: [mooncake_master, --port={p}]}}\n"
            for n, p in enumerate(ports)
        )
        return edited(WORLD, SPLIT_RECIPE, "services:\n", "services:\n" + "".join(lines))

    (table,) = tables_of(changes(services(2, 3), services(4, 5)))
    assert sorted(named(table.shared, True).values()) == [[("2", "4")], [("3", "5")]]


@pytest.mark.parametrize(
    ("old", "new", "name", "cell"),
    [
        ("none", "dram, kv-offload-backend: {name: disk}", "kv-offloading", ("none", "dram")),
        ("tp: 8", "tp: 8, ep: 8", "ep", ("1", "8")),
    ],
)
def test_a_relabelled_point_is_a_change(old, new, name, cell):
    (table,) = tables_of(changes(PROJECT, edited(PROJECT, MASTER, old, new)))
    assert (table.added, table.removed, named(table.shared, True)[name]) == ((), (), [cell])


def test_a_config_under_a_new_key_is_one_table():
    head = edited(edited(PROJECT, MASTER, CONFIG, "other"), MASTER, "[4, 8]", "[4]")
    (table,) = tables_of(changes(PROJECT, edited(head, RECIPE, "0.85", "0.9")))
    assert (table.former_key, [run.conc for run in table.removed]) == (CONFIG, [8])
    assert list(named(table.shared, True)) == ["--mem-fraction-static"]


def test_a_config_of_another_model_continues_nothing():
    head = edited(edited(PROJECT, MASTER, CONFIG, "other"), MASTER, "prefix: demo", "prefix: x")
    new, gone = tables_of(changes(PROJECT, head))
    assert (new.is_new, len(gone.removed)) == (True, 2)


def test_json_values_are_compared_key_by_key():
    base, head = (curve({"graph": {"mode": mode, "size": 1}}, {}) for mode in ("a", "b"))
    (table,) = tables_of(changes(base, head))
    assert named(table.varying, True) == {"--graph.mode": [("a", "b"), (None, None)]}


def test_one_change_to_many_configs_is_said_once():
    base = PROJECT | {MASTER: "".join(PROJECT[MASTER].replace(CONFIG, f"k{n}") for n in range(5))}
    text = changes_list(changes(base, edited(base, RECIPE, "0.85", "0.9")))
    assert (text.count("0.85"), "`k4`" in text) == (1, True)


def test_a_limit_drops_what_does_not_change_first():
    found = changes(BASE, HEAD)
    kept = {
        most: [
            word
            for word in ("--batch", "--pages", "image=")
            if word in changes_list(found, None, most)
        ]
        for most in (99, 7, 6, 2)
    }
    assert kept == {
        99: ["--batch", "--pages", "image="],
        7: ["--batch", "--pages"],
        6: ["--batch"],
        2: [],
    }


def test_text_from_the_change_stays_text():
    odd = "```|<b>@a\x1b\n::"
    head = edited(curve({odd: odd}, {odd: "x"}), MASTER, CONFIG, json.dumps(odd))
    found = changes(BASE, head)
    html = MarkdownIt().enable("table").render(changes_list(found))
    assert "<b>" not in html
    assert html.count("<td>") == 3 * (html.count("<tr>") - 1) > 0
    assert click.unstyle(changes_text(found)).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (("[1,4,8,12,16,20,24,99]", None), ("[1,4,8,12,…,24,99]", None)),
        (("1,2,4,8,16,32,64", None), ("1,2,4,8,16,32,64", None)),
        (("a b", "a  b"), ("a b", "a b (edited)")),
        (("x" * 300 + "1", "x" * 300 + "2"), ("…" + "x" * 50 + "1", "…" + "x" * 50 + "2")),
    ],
)
def test_an_abridged_value_still_shows_what_differs(cell, shown):
    assert abridged(Cell(*cell)) == shown
