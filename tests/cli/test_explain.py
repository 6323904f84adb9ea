import subprocess

import pytest

from tests.support.cli import run
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, commit, edited


def test_json_lists_each_point_with_its_launch(tmp_path, capsys):
    sha = commit(tmp_path, PROJECT)
    report = run(capsys, "explain", "--repo", tmp_path, "--ref", "main", "--format", "json").json
    first, second = report["points"]
    assert (report["schema"], report["ref"], second["point"]["conc"]) == (1, sha, 8)
    assert (first["config"], first["source"], first["variant"]) == (CONFIG, RECIPE, "override_all")
    assert (first["speculation"], first["unresolved"]) == (None, [])
    (launch,) = first["launches"]
    assert (launch["role"], launch["engine"]) == ("agg", "sglang")
    assert launch["argv"][launch["argv"].index("--mem-fraction-static") + 1] == "0.85"


def test_one_point_prints_a_command_that_a_shell_reads_back(tmp_path, capsys):
    awkward = r'''note: "it's $(odd) \"x\"\n##[y]\e"'''
    commit(tmp_path, edited(PROJECT, RECIPE, "mem-fraction-static: 0.85", awkward))
    args = ("explain", "--repo", tmp_path, "--config", "demo-*", "--point", "c8")
    (point,) = run(capsys, *args, "--format", "json").json["points"]
    program, *words = point["launches"][0]["argv"]
    script = f"""{program}() {{ printf '%s\\0' "$PYTHONUNBUFFERED" "$@"; }}\n"""
    echoed = subprocess.check_output(["bash", "-c", script + run(capsys, *args).out], text=True)
    assert echoed.split("\0")[:-1] == ["1", *words]


def test_a_change_is_grouped_over_its_points(tmp_path, capsys):
    base = commit(tmp_path, PROJECT)
    head = edited(edited(PROJECT, RECIPE, "0.85", "0.9"), MASTER, "[4, 8]", "[4, 8, 16]")
    args = ("explain", "--repo", tmp_path, "--base", base, "--head", commit(tmp_path, head))
    assert run(capsys, *args).out.split() == [
        *(CONFIG, "+", "1", "point:", "tp8", "c16"),
        *("~", "argument", "--mem-fraction-static:", "0.85", "→", "0.9"),
        *(f"{RECIPE}:12,", "for", "every", "kept", "point"),
    ]
    ((changed,),) = (c["changed"] for c in run(capsys, *args, "--format", "json").json["changes"])
    assert (changed["points"], changed["line"]) == (["tp8 c4", "tp8 c8"], 12)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--config", "demo-fp8-b200"], f"Did you mean `{CONFIG}`?"),
        (["--point", "c99"], "no point's label"),
        (["--ref", "main", "--base", "main"], "do not go with"),
    ],
)
def test_a_wrong_selection_is_exit_2(tmp_path, capsys, args, words):
    commit(tmp_path, PROJECT)
    ran = run(capsys, "explain", "--repo", tmp_path, *args)
    assert ran.code == 2
    assert words in ran.err
