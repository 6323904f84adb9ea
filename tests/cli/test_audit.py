import json

import pytest

from tests.support.cli import run
from tests.support.example import CONFIG, MAIN, REJECTED, SCRIPT
from tests.support.repo import MASTER, commit


@pytest.fixture
def audit(tmp_path, capsys):
    def audited(files, *args):
        commit(tmp_path / "repo", files)
        common = ("--only", "engine-patches", "--offline", "--format", "json")
        return run(capsys, "audit", "--repo", tmp_path / "repo", *common, *args)

    return audited


def test_every_config_is_judged_without_a_change(audit):
    assert audit(MAIN).code == 0
    ran = audit(REJECTED)
    (finding,) = ran.json["checks"][0]["findings"]
    assert (ran.code, finding["path"], finding["configs"]) == (1, SCRIPT, [CONFIG])


def test_a_baseline_hides_what_is_known_until_it_spreads(audit, tmp_path):
    baseline = tmp_path / "baseline.json"
    baseline.write_text(audit(REJECTED).out, "utf-16")
    moved = audit({SCRIPT: "\n\n" + REJECTED[SCRIPT]}, "--baseline", baseline)
    assert (moved.code, moved.json["checks"][0]["summary"]) == (0, "Nothing new; 1 finding known.")
    copied = REJECTED[MASTER] + REJECTED[MASTER].replace(CONFIG, "another")
    spread = audit({MASTER: copied}, "--baseline", baseline)
    assert (spread.code, spread.json["checks"][0]["findings"][0]["configs"]) == (1, ["another"])


OTHER = "configs/other-master.yaml"
TWO_VENDORS = REJECTED | {
    OTHER: REJECTED[MASTER].replace(CONFIG, "another"),
    ".github/CODEOWNERS": f"* @org/core\n{MASTER} @first\n{OTHER} @second @org/rivals\n",
    ".github/reviewbot.yaml": "extends: inferencex\nowners: {teams: {org/rivals: [third]}}\n",
}


@pytest.mark.parametrize(
    ("args", "configs"),
    [
        ([], [CONFIG, "another"]),
        (["--config", "ano*"], ["another"]),
        (["--owner", "@First"], [CONFIG]),
        (["--owner", "org/rivals"], ["another"]),
        (["--owner", "third"], ["another"]),
    ],
)
def test_an_audit_is_narrowed_by_config_or_owner(audit, args, configs):
    (finding,) = audit(TWO_VENDORS, *args).json["checks"][0]["findings"]
    assert sorted(finding["configs"]) == sorted(configs)


@pytest.mark.parametrize(
    "args", [["--config", "none"], ["--owner", "nobody"], ["--owner", "first", "--config", "ano*"]]
)
def test_a_choice_of_no_config_is_exit_2_and_no_pass(audit, args):
    assert audit(TWO_VENDORS, *args).code == 2


def test_a_broken_config_fails_only_the_audits_that_choose_it(audit):
    files = MAIN | {MASTER: MAIN[MASTER] + "broken: {image: x}\n"}
    assert audit(files, "--only", "consistency", "--config", CONFIG).code == 0
    assert audit(files, "--only", "consistency", "--config", "broken").code == 1


def test_a_narrow_audit_calls_no_waiver_needless(audit):
    files = MAIN | {"docs/waiver/7.md": "A waiver for `other.sh`.\n"}
    assert audit(files).json["verdict"] == "warn"
    assert audit(files, "--config", CONFIG).json["verdict"] == "pass"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not the output of"),
        ("[]", "not the output of"),
        ('{"schema": 2, "checks": []}', "newer"),
    ],
)
def test_a_file_that_is_no_baseline_is_exit_2(audit, tmp_path, text, words):
    (tmp_path / "baseline.json").write_text(text)
    ran = audit(MAIN, "--baseline", tmp_path / "baseline.json")
    assert ran.code == 2
    assert words in ran.err


def without_codes(report):
    """As audits were saved before findings had codes, and in other words."""
    for finding in report["checks"][0]["findings"]:
        del finding["code"], finding["subject"]
        finding["message"] = f"Once worded thus: {finding['message']}"
    return report


@pytest.mark.parametrize("saved", [lambda report: report, without_codes], ids=["codes", "older"])
def test_a_baseline_hides_only_the_edits_that_it_saw(audit, tmp_path, saved):
    edit = "sed -i s/{}/x/ /sgl-workspace/sglang/python/sglang/a.py\n"

    def editing(*words):
        return {**REJECTED, SCRIPT: "".join(map(edit.format, words))}

    baseline = tmp_path / "baseline.json"
    baseline.write_text(json.dumps(saved(audit(editing("a", "b")).json)))
    assert audit(editing("b", "a"), "--baseline", baseline).code == 0
    assert audit(editing("b"), "--baseline", baseline).code == 0
    (new,) = audit(editing("a", "b", "c"), "--baseline", baseline).json["checks"][0]["findings"]
    assert new["code"] == "engine-patches/edits-source"


def test_an_older_baseline_of_a_commit_that_is_gone_still_hides_what_it_lists(audit, tmp_path):
    baseline = tmp_path / "baseline.json"
    baseline.write_text(json.dumps(without_codes(audit(REJECTED).json) | {"head": "1" * 40}))
    ran = audit(REJECTED, "--baseline", baseline)
    assert ran.code == 0
    assert "lacks its commit" in ran.err
