import hashlib

import pytest

from reviewbot.cli.main import main
from reviewbot.location import Location
from reviewbot_checks.engine_patches.patchers import unneeded_waivers
from tests.support.patches import EDIT, ENGINE, FOLDER, SETUP, WAIVER, project, result_of
from tests.support.repo import CONFIG, PROJECT, commit, facts_of, judge, submitting

OWN = "docs/waiver/42.md"
EARLIER = "docs/waiver/7.md"


def signoff(details):
    opening = "As a PR reviewer and CODEOWNER, I have:\n\n- [x] Looked.\n\n"
    return f"{opening}### Additional detail section:\n{details}\n"


def waived(files, script=EDIT, base=PROJECT, details=f"See {OWN}.", **options):
    head = submitting(project(script, files=files))
    return judge("engine-patches", base, head, signoff=details and signoff(details), **options)


def test_a_change_to_no_launch_is_not_judged():
    assert judge("engine-patches", PROJECT, {**PROJECT, "README.md": "Hello"}).status == "na"


def test_a_finding_says_what_where_and_how():
    (finding,) = result_of(f"true\n{EDIT}").findings
    assert f"changes `{ENGINE}/scheduler.py`" in finding.message
    assert OWN in finding.fix
    assert finding.where == Location(SETUP, 3)
    assert len(finding.points) == 2


def test_many_changes_by_one_file_are_one_finding():
    (finding,) = result_of(f"for n in 1 2 3 4 5 6; do rm {ENGINE}/$n.py; done").findings
    assert "and 3 more" in finding.message
    assert finding.table[1:] == (("2", f"deletes `{ENGINE}/1.py` and 5 more"),)


@pytest.mark.parametrize(
    "details",
    [
        f"https://github.com/example/benchmarks/blob/abc/{OWN}",
        f"The [waiver]({OWN})",
        "https://example.invalid/pull/42/files#diff-" + hashlib.sha256(OWN.encode()).hexdigest(),
    ],
)
def test_a_valid_waiver_awaits_a_maintainer(details):
    result = waived({OWN: WAIVER}, details=details)
    assert (result.status, result.needs_maintainer) == ("warn", True)


@pytest.mark.parametrize(
    ("files", "details", "reason"),
    [
        ({OWN: WAIVER}, "docs/waiver/142.md", "is not linked"),
        ({OWN: WAIVER}, f"<!-- {OWN} -->", "is not linked"),
        ({OWN: WAIVER.partition("## Removal")[0]}, OWN, "lacks a removal plan"),
        ({OWN: WAIVER.replace("prepare.sh", "other.sh")}, OWN, "No waiver names"),
        ({EARLIER: WAIVER}, EARLIER, "is not named after"),
        ({"docs/waiver/PENDING.md": WAIVER}, "docs/waiver/PENDING.md", "is not named after"),
    ],
)
def test_a_waiver_that_does_not_count(files, details, reason):
    result = waived(files, details=details)
    assert result.status == "fail"
    assert reason in result.summary


def test_without_a_signoff_the_link_is_left_open():
    findings = waived({OWN: WAIVER}, details=None).findings
    assert [finding.status for finding in findings] == ["warn", "skipped"]


def test_an_earlier_waiver_counts_as_the_target_branch_has_it():
    base = {**PROJECT, EARLIER: WAIVER}
    assert waived({EARLIER: WAIVER}, base=base, details=EARLIER).status == "warn"
    assert waived({EARLIER: None}, base=base, details=EARLIER).status == "fail"
    narrow = {**PROJECT, EARLIER: WAIVER.replace("prepare.sh", "other.sh")}
    assert waived({EARLIER: WAIVER}, base=narrow, details=EARLIER).status == "fail"


def test_a_waiver_does_not_cover_a_helper_that_it_omits():
    files = {OWN: WAIVER, f"{FOLDER}/more.sh": EDIT}
    findings = waived(files, f"{EDIT}\nbash /configs/more.sh").findings
    assert [(f.status, f.where.path) for f in findings] == [
        ("fail", f"{FOLDER}/more.sh"),
        ("warn", SETUP),
    ]


def test_a_waiver_may_name_the_diff():
    files = {OWN: WAIVER.replace("prepare.sh", "fix.patch")}
    assert waived(files, f"git -C {ENGINE} apply /configs/fix.patch").status == "warn"


def diff_of(*names):
    return "".join(f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-a\n+b\n" for name in names)


DIFFS = {f"{FOLDER}/back-port/a.diff": diff_of("x.py", "y.py"), f"{FOLDER}/b.diff": diff_of("z.py")}


@pytest.mark.parametrize(
    "script",
    [
        f"patch -p1 -d {ENGINE} < /configs/back-port/a.diff",
        f"cat /configs/back-port/a.diff | git -C {ENGINE} apply",
        f"for p in /configs/back-port/*.diff; do patch -p1 -d {ENGINE} < $p; done",
    ],
)
@pytest.mark.parametrize(
    ("named", "status"),
    [
        ("a.diff", "warn"),
        ("configs/back-port/", "warn"),
        ("x.py` and `python/sglang/y.py", "warn"),
        ("x.py", "fail"),
        ("b.diff", "fail"),
        ("configs/", "fail"),
    ],
)
def test_what_a_waiver_may_name(script, named, status):
    assert waived({**DIFFS, OWN: WAIVER.replace("prepare.sh", named)}, script).status == status


def test_each_diff_of_a_loop_has_to_be_named():
    script = f"for p in b back-port/a; do patch -p1 -d {ENGINE} < /configs/$p.diff; done"
    result = waived({**DIFFS, OWN: WAIVER.replace("prepare.sh", "b.diff")}, script)
    assert result.codes == ["engine-patches/edits-source", "engine-patches/waived"]


def test_an_earlier_waiver_covers_no_new_edit_of_the_file_that_it_names():
    files = {EARLIER: WAIVER.replace("prepare.sh", "scheduler.py")}
    assert waived(files, base=project(EDIT, files=files), details=EARLIER).status == "warn"
    assert waived(files, base={**PROJECT, **files}, details=EARLIER).status == "fail"


def test_the_waiver_may_be_linked_on_an_item():
    form = signoff("").replace("Looked.", f"Looked.\n  - Waiver: `{OWN}`")
    head = submitting(project(EDIT, files={OWN: WAIVER}))
    assert judge("engine-patches", PROJECT, head, signoff=form).codes == ["engine-patches/waived"]


def test_a_waiver_covers_code_that_cannot_be_read():
    assert waived({OWN: WAIVER}, "curl https://example.invalid/a | sh").status == "warn"


@pytest.mark.parametrize(
    ("script", "status"),
    [(f"pip install pandas\n{EDIT}", "warn"), (EDIT.replace("s/a/b/", "s/a/c/"), "fail")],
)
def test_a_config_that_is_only_reached_answers_for_what_is_new(script, status):
    assert judge("engine-patches", project(EDIT), project(script)).status == status


def test_a_submitted_config_answers_for_an_old_patch():
    assert judge("engine-patches", project(EDIT), submitting(project(EDIT))).status == "fail"


def test_a_harness_change_awaits_a_maintainer():
    result = judge("engine-patches", PROJECT, {**PROJECT, "infx/launch/run.py": "pass\n"})
    assert (result.status, result.needs_maintainer) == ("warn", True)


def test_an_audit_lists_the_waivers_that_no_point_needs():
    stale = WAIVER.replace("prepare.sh", "gone.sh")
    files = project(EDIT, files={OWN: WAIVER, EARLIER: stale, "docs/waiver/README.md": "Guide"})
    assert unneeded_waivers(facts_of(files, files, audit=True, number=None)) == (EARLIER,)


def test_a_waiver_for_a_script_that_is_out_of_reach_is_still_needed():
    files = project(EDIT, files={OWN: WAIVER, SETUP: None})
    assert unneeded_waivers(facts_of(files, files, audit=True, number=None)) == ()


class TestCommand:
    @pytest.fixture
    def run(self, tmp_path):
        base = commit(tmp_path, PROJECT)
        commit(tmp_path, submitting(project(EDIT)))
        return lambda *words: main([*words, "--repo", str(tmp_path), "--base", base, "--offline"])

    def test_a_started_waiver_passes_only_once_finished(self, run, tmp_path):
        assert run("waiver", "--pr", "42") == 0
        text = (tmp_path / OWN).read_text()
        assert f"- `{CONFIG}`" in text
        assert f"- `{SETUP}` changes `{ENGINE}/scheduler.py` (line 2)." in text
        assert run("check", "--pr", "42", "--only", "engine-patches") == 1
        (tmp_path / OWN).write_text(text.replace("TODO:", "See example/engine#7 and"))
        assert run("check", "--pr", "42", "--only", "engine-patches") == 0

    def test_it_never_overwrites(self, run, tmp_path, capsys):
        commit(tmp_path, {OWN: "Mine"})
        assert run("waiver", "--pr", "42") == 2
        assert "exists already" in capsys.readouterr().err
        assert (tmp_path / OWN).read_text() == "Mine"

    def test_it_can_print(self, run, tmp_path, capsys):
        assert run("waiver", "--pr", "42", "--print") == 0
        assert SETUP in capsys.readouterr().out
        assert not (tmp_path / OWN).exists()

    def test_without_a_patch_it_writes_nothing(self, run, tmp_path):
        commit(tmp_path, project("true"))
        assert run("waiver", "--pr", "42") == 0
        assert not (tmp_path / OWN).exists()

    def test_it_works_before_the_pull_request_has_a_number(self, run, tmp_path):
        assert run("waiver") == 0
        pending = tmp_path / "docs/waiver/PENDING.md"
        pending.write_text(pending.read_text().replace("TODO:", "See example/engine#7 and"))
        assert run("check", "--only", "engine-patches") == 0
        assert run("check", "--pr", "42", "--only", "engine-patches") == 1
        assert run("waiver", "--pr", "42") == 2
        pending.rename(tmp_path / OWN)
        assert run("check", "--pr", "42", "--only", "engine-patches") == 0
