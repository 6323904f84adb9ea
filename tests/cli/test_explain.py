import pytest

from tests.support.cli import run
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, commit, edited

OFFLOAD = "kv-offloading: dram, kv-offload-backend: {name: disk}"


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


def test_a_change_is_grouped_over_its_points(tmp_path, capsys):
    base = commit(tmp_path, PROJECT)
    head = edited(edited(PROJECT, RECIPE, "0.85", "0.9"), MASTER, "[4, 8]", "[4, 8, 16]")
    args = ("explain", "--repo", tmp_path, "--base", base, "--head", commit(tmp_path, head))
    text = run(capsys, *args).out
    assert "~ --mem-fraction-static: 0.85 → 0.9" in text
    assert f"{RECIPE}:12" in text
    assert "**`0.85` → `0.9`**" in run(capsys, *args, "--format", "markdown").out
    ((changed,),) = (c["changed"] for c in run(capsys, *args, "--format", "json").json["changes"])
    assert (changed["points"], changed["line"]) == (["tp8 c4", "tp8 c8"], 12)


def test_json_pairs_the_runs_that_only_have_another_label(tmp_path, capsys):
    base = commit(tmp_path, PROJECT)
    commit(tmp_path, edited(PROJECT, MASTER, "kv-offloading: none", OFFLOAD))
    report = run(capsys, "explain", "--repo", tmp_path, "--base", base, "--format", "json").json
    (change,) = report["changes"]
    assert (len(change["added"]), len(change["removed"])) == (2, 2)
    assert change["relabelled"][0] == {"config": CONFIG, "before": "tp8 c4", "after": "tp8 disk c4"}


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
