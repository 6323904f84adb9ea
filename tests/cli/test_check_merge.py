"""`check` judges the head merged into the target's tip."""

import pytest

from reviewbot.benchmarks.changelog_merge import merged_changelog
from reviewbot.evidence.git import git
from tests.support.cli import run
from tests.support.november import PATCH, SETUP, with_script
from tests.support.repo import MASTER, PROJECT, RECIPE, commit, edited, submitting

SCRIPT = f"{SETUP}/prepare.sh"
BASE = PROJECT | {SCRIPT: "true\n"}


@pytest.fixture
def check(tmp_path, capsys):
    def checked(on_main, on_branch, only, is_committed=True):
        commit(tmp_path, BASE)
        git("-C", str(tmp_path), "branch", "change")
        commit(tmp_path, on_main, "Move on")
        git("-C", str(tmp_path), "switch", "-q", "change")
        for path, text in on_branch.items():
            (tmp_path / path).write_text(text)
        if is_committed:
            commit(tmp_path, {})
        stored = sorted((tmp_path / ".git").rglob("*"))
        ran = run(capsys, "check", "--repo", tmp_path, "--only", only, "--offline", "--format=json")
        assert sorted((tmp_path / ".git").rglob("*")) == stored
        found = (one for result in ran.json["checks"] for one in result["findings"])
        return ran.code, [(one["code"], one["line"]) for one in found if one["status"] == "fail"]

    return checked


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_patch_to_a_script_that_main_has_begun_to_use(check, is_committed):
    code, found = check(
        with_script("true\n", BASE), {SCRIPT: PATCH}, "engine-patches", is_committed
    )
    assert (code, [line for _, line in found]) == (1, [1])


@pytest.mark.parametrize("is_committed", [True, False])
def test_both_sides_edit_the_master_file_and_append_to_the_changelog(check, is_committed):
    main = submitting(BASE | {MASTER: "# One\n# Two\n" + BASE[MASTER]}, "other")
    head = submitting(edited(BASE, MASTER, "lmsysorg/", "vendor/"))
    code, found = check(main, head, "upstream-images", is_committed)
    assert (code, [line for _, line in found]) == (1, [2])


def test_main_has_moved_the_project(check):
    moved = {f"inferencex-e2e/{path}": text for path, text in submitting(BASE, "other").items()}
    head = submitting(edited(BASE, RECIPE, "0.85", "0.9"))
    assert check(dict.fromkeys(BASE) | moved, head, "engine-patches") == (0, [])


def test_any_other_conflict_does_not_pass(check):
    main, head = (edited(BASE, RECIPE, "0.85", value) for value in ("0.7", "0.9"))
    assert check(main, head, "engine-patches") == (1, [("merge/conflict", None)])


def test_a_conflict_that_is_resolved_and_not_yet_committed(check, tmp_path, capsys):
    main, head = (edited(BASE, RECIPE, "0.85", value) for value in ("0.7", "0.9"))
    check(main, head, "engine-patches")
    person = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    git("-C", str(tmp_path), *person, "merge", "main", may_object=True)
    (tmp_path / RECIPE).write_text(head[RECIPE].replace("0.9", "0.8"))
    assert run(capsys, "check", "--repo", tmp_path, "--only", "engine-patches").code == 0


def entries(*names):
    lines = (f"- config-keys: [{name[0]}]\n  pr-link: {name[1:] or 'XXX'}\n" for name in names)
    return "\n".join(lines).encode()


@pytest.mark.parametrize(
    ("head", "target", "merged"),
    [
        (entries("a1", "b"), entries("a1", "c2"), entries("a1", "c2", "b")),
        (entries("a1", "c", "b"), entries("a1", "c2"), entries("a1", "c2", "b")),
        (entries("a1", "a"), entries("a1", "c2"), entries("a1", "c2", "a")),
        (entries("a9"), entries("a1", "c2"), entries("a9", "c2")),
        (entries("a9"), entries("a8", "c2"), None),
        (b"", entries("a1", "c2"), None),
    ],
    ids=[
        "appended",
        "already there",
        "like an old one",
        "a link corrected",
        "corrected twice",
        "emptied",
    ],
)
def test_the_changelogs_conflict(head, target, merged):
    assert merged_changelog(entries("a1"), head, target) == merged
