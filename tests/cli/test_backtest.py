import pytest

from reviewbot.evidence.git import git
from reviewbot.launch import snapshot
from tests.support import scripts
from tests.support.cli import run
from tests.support.repo import MASTER, PROJECT, RECIPE, commit, edited, submitting

POLICY = ".github/reviewbot.yaml"


@pytest.fixture
def backtest(tmp_path, capsys):
    """Three merges, of which the last two break `append-only`; the rule starts before the third."""
    repo = tmp_path / "repo"
    files = {**PROJECT, POLICY: "checks: {append-only: {starts: 2026-03-01}}"}
    commit(repo, files, "Start", "2026-01-01T12:00:00Z")
    for message, when, edit in [
        ("Add a point (#1)", "2026-02-01T12:00:00Z", (MASTER, "[4, 8]", "[4, 8, 16]")),
        ("Retune (#2)", "2026-03-01T01:00:00+08:00", (RECIPE, "0.85", "0.9")),
        ("Merge pull request #3 from a/b", "2026-03-02T12:00:00Z", (RECIPE, "0.9", "0.8")),
        ("Pushed directly", "2026-03-03T12:00:00Z", (RECIPE, "0.8", "0.7")),
    ]:
        files = submitting(edited(files, *edit), append_only=True)
        commit(repo, files, message, when)
    common = ("backtest", "--repo", repo, "--only", "append-only", "--offline")
    return lambda *args: run(capsys, *common, *args)


def test_each_merge_is_judged_under_the_rules_of_its_day(backtest):
    report = backtest("--since", "2026-01-01", "--format", "json").json
    outcomes = [(each["number"], each["outcome"]) for each in report["pull_requests"]]
    assert outcomes == [(1, "passed"), (2, "passed"), (3, "rejected")]


def test_the_text_gives_each_rejection_and_the_counts(backtest):
    ran = backtest("--since", "2026-02-15")
    assert ran.out.startswith("#3 rejected")
    assert "--mem-fraction-static" in ran.out
    assert ran.out.endswith("2 pull requests: 1 rejected, 1 passed.\n")


def test_a_second_policy_lists_the_verdicts_that_it_changes(backtest):
    ran = backtest("--since", "2026-01-01", "--policy", "inferencex")
    assert ran.out.startswith("#2 passed → rejected")
    assert "#3" not in ran.out
    assert "changes 1 verdict: 2 rejected, 1 passed" in ran.out


def test_a_shallow_clone_must_reach_back_far_enough(backtest, tmp_path):
    git("clone", "-q", "--depth=3", (tmp_path / "repo").as_uri(), str(tmp_path / "shallow"))
    ran = backtest("--repo", tmp_path / "shallow", "--since", "2026-01-01")
    assert (ran.code, ran.out) == (2, "")
    assert "--unshallow" in ran.err
    ran = backtest("--repo", tmp_path / "shallow", "--since", "2026-03-01")
    assert ran.out.startswith("#3 rejected")
    assert "Branch: origin/" in ran.err


def test_a_point_is_resolved_again_only_when_a_file_that_it_read_changes(
    tmp_path, capsys, monkeypatch
):
    used, unused = "benchmarks/tuning.sh", "benchmarks/other.sh"
    files = scripts.project('for f in /workspace/benchmarks/t*.sh; do source "$f"; done')
    files |= {used: "true\n", unused: "true\n"}
    commit(tmp_path, files, "Start", "2026-01-01T12:00:00Z")
    patch = "sed -i s/a/b/ /usr/lib/python3/dist-packages/vllm/{}.py\n"
    commits = []
    for number, change in enumerate(
        [
            {unused: "false\n"},
            {unused: patch.format("a")},
            {used: patch.format("b")},
            {"benchmarks/two.sh": patch.format("c")},
        ],
        1,
    ):
        commits.append(commit(tmp_path, change, f"Change (#{number})", "2026-02-01T12:00:00Z"))
    resolved, resolve = set(), snapshot.resolve_point

    def counted(project, *rest):
        resolved.add(project.tree.commit)
        return resolve(project, *rest)

    monkeypatch.setattr(snapshot, "resolve_point", counted)
    options = ("--only", "engine-patches", "--offline", "--since", "2026-01-02", "--format", "json")
    report = run(capsys, "backtest", "--repo", tmp_path, *options).json
    outcomes = [each["outcome"] for each in report["pull_requests"]]
    assert outcomes == ["passed", "passed", "rejected", "rejected"]
    # The first merge shows that the point does not read what the second changes.
    resolved.clear()
    run(capsys, "backtest", "--repo", tmp_path, "--ref", commits[1], *options)
    assert resolved == {commits[0]}
