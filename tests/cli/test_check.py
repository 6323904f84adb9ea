import pytest

from reviewbot.evidence.git import git
from tests.support.cli import run
from tests.support.repo import MASTER, PROJECT, RECIPE, commit, edited, submitting

RETUNED = submitting(edited(PROJECT, RECIPE, "0.85", "0.9"), append_only=True)
ONLY = ("--only", "append-only", "--offline")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """`main`, and the branch `change` checked out, which fails `append-only`."""
    folder = tmp_path / "repo"
    commit(folder, PROJECT)
    git("-C", str(folder), "switch", "-qc", "change")
    commit(folder, RETUNED)
    monkeypatch.chdir(folder)
    return folder


def test_with_no_refs_it_judges_the_working_tree_and_names_the_base(repo, capsys):
    ran = run(capsys, "check", *ONLY)
    assert (ran.code, ran.err[:13]) == (1, "Base: main at")
    assert f"{RECIPE}:12" in ran.out
    (repo / RECIPE).write_text(PROJECT[RECIPE])
    ran = run(capsys, "check", *ONLY)
    assert ran.code == 0
    assert "with uncommitted changes" in ran.out


def test_a_bare_clone_finds_the_pull_request_by_number(repo, tmp_path, capsys):
    bare = str(tmp_path / "bare.git")
    git("clone", "-q", "--bare", str(repo), bare)
    git("-C", bare, "update-ref", "refs/pull/7/head", "change")
    ran = run(capsys, "check", "--repo", bare, "--pr", 7, *ONLY, "--format", "json")
    assert (ran.code, ran.json["verdict"]) == (1, "fail")


def test_a_change_cannot_bend_the_policy_but_the_target_can(repo, capsys):
    lenient = {".github/reviewbot.yaml": "checks: {append-only: {advisory: true}}"}
    commit(repo, lenient)
    assert run(capsys, "check", *ONLY).code == 1
    git("switch", "-q", "main")
    commit(repo, lenient, "Relax")
    assert run(capsys, "check", "--head", "change", *ONLY).code == 0


def test_what_the_target_gained_since_the_fork_is_not_the_changes_doing(repo, capsys):
    commit(repo, submitting(edited(PROJECT, MASTER, "[4, 8]", "[4, 8, 16]"), append_only=True))
    git("switch", "-q", "main")
    commit(repo, edited(PROJECT, MASTER, "v1.0.0", "v2.0.0"))
    assert run(capsys, "check", "--head", "change", *ONLY).code == 0


def test_a_broken_file_in_the_change_is_a_finding(repo, capsys):
    commit(repo, {MASTER: PROJECT[MASTER] + "  oops: [\n"})
    ran = run(capsys, "check", *ONLY, "--format", "json")
    finding = ran.json["checks"][0]["findings"][0]
    assert (ran.code, finding["status"], finding["path"], finding["line"]) == (
        1,
        "fail",
        MASTER,
        15,
    )


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--head", "nowhere"], "`nowhere` is not a commit"),
        (["--repo", "/no/such/folder"], "as a git repository"),
        (["--only", "golden"], "Did you mean `golden-al`?"),
        (["--as-of", "yesterday"], "YYYY-MM-DD"),
        (["--policy", "lenient"], "no policy `lenient`"),
        (["--signoff", "missing.md"], "No such file"),
        (["--signoff", MASTER], "needs --signer"),
        (["--source", "recipes"], "OWNER/NAME=DIR"),
        (["--source", "a/b=/no/such/folder@main"], "is not a folder"),
        (["--format", "xml"], "is not one of"),
    ],
)
def test_a_broken_invocation_is_exit_2(repo, capsys, args, words):
    ran = run(capsys, "check", "--offline", *args)
    assert (ran.code, ran.out) == (2, "")
    assert words in ran.err


def test_a_shallow_clone_is_told_how_to_deepen(repo, tmp_path, capsys):
    clone = str(tmp_path / "shallow")
    git("clone", "-q", "--depth=1", "--no-single-branch", repo.as_uri(), clone)
    ran = run(capsys, "check", "--repo", clone, "--base", "origin/main", *ONLY)
    assert ran.code == 2
    assert "git fetch --unshallow" in ran.err


def test_a_layout_that_is_not_understood_is_never_a_pass(repo, capsys):
    commit(repo, {MASTER: None, "moved/master.yaml": PROJECT[MASTER]})
    ran = run(capsys, "check", *ONLY)
    assert ran.code == 2
    assert "no master config found" in ran.err


def test_a_source_that_nothing_reads_is_pointed_out(repo, capsys):
    assert "vllm/recipes is not used" in run(capsys, "check", *ONLY, "--source=vllm/recipes=.").err
    assert "not used" not in run(capsys, "check", *ONLY, "--source=NVIDIA/srt-slurm=.").err
