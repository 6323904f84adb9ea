import pytest

from reviewbot.evidence.github import access
from reviewbot.evidence.outside import Outside
from reviewbot.maintenance import doctor
from reviewbot.maintenance.workflows import PLACEHOLDER, workflows
from reviewbot.policy.load import shipped_policy
from reviewbot.signoff.template import own_checklist_page
from tests.support import ROOT
from tests.support.cli import run
from tests.support.example import MAIN
from tests.support.repo import MASTER, commit, edited, facts_of

CHECKLIST = "docs/PR_REVIEW_CHECKLIST.md"
HEALTHY = MAIN | {CHECKLIST: own_checklist_page(), "infx/evals/thresholds.yaml": "default: {}"}


@pytest.fixture
def examine(tmp_path, capsys):
    def examined(files):
        commit(tmp_path, files)
        return run(capsys, "doctor", "--repo", tmp_path, "--offline", "--format", "json")

    return examined


def test_a_healthy_repository(examine):
    ran = examine(HEALTHY)
    assert (ran.code, ran.json["status"]) == (0, "pass")
    assert ran.json["checks"][1]["summary"] == "5 of 5 points resolve in full (100.0%)."


@pytest.mark.parametrize(
    ("files", "topic", "words"),
    [
        (HEALTHY | {"docs/MODELS.md": None}, "layout", "MODELS.md"),
        (edited(HEALTHY, MASTER, "agentic.yaml", "gone.yaml"), "points", "gone.yaml"),
        (
            edited(HEALTHY, CHECKLIST, "- [ ]", "- [ ] Watered the plants.\n- [ ]"),
            "checklist",
            "plants",
        ),
        (
            edited(HEALTHY, "docs/MODELS.md", "| |", "| Agentic coding (on odd days) |"),
            "models",
            "odd",
        ),
        (edited(HEALTHY, "CODEOWNERS", "@nvidia-owner", "nvidia-owner"), "owners", "skips"),
        (HEALTHY | {".github/reviewbot.yaml": "layout: {harness: [gone/*]}"}, "policy", "gone/*"),
        (edited(HEALTHY, MASTER, "cluster:h200", "cluster:z900"), "policy", "z900"),
    ],
)
def test_what_is_not_understood_is_a_warning(examine, files, topic, words):
    (result,) = (each for each in examine(files).json["checks"] if each["id"] == topic)
    assert result["status"] == "warn"
    assert any(words in finding["message"] for finding in result["findings"])


def test_configs_that_cannot_be_read_are_exit_1(examine):
    ran = examine(edited(HEALTHY, MASTER, "scenarios", "workloads"))
    assert ran.code == 1
    assert "0 of 0" not in ran.out


def test_an_unknown_layout_is_exit_2(examine):
    assert examine(HEALTHY | {MASTER: None}).code == 2


def test_a_team_that_the_token_cannot_read_needs_a_roster(monkeypatch):
    def token_access(_, teams):
        return [access.Access(f"read the team {team}", False, "404") for team in teams]

    monkeypatch.setattr(access, "token_access", token_access)
    files = HEALTHY | {"CODEOWNERS": "* @example/core"}
    token = doctor.diagnose(facts_of(files, files, outside=Outside(), audit=True), "a/b")[-2]
    assert (token.status, token.summary) == (
        "warn",
        "The token cannot read the team example/core: 404.",
    )
    assert "owners.teams" in token.findings[0].fix


PINNED = "example/reviewbot@" + "a" * 40
GATE = ".github/workflows/reviewbot.yml"
WITH_A_TOKEN = f"{PINNED} # v2\n        with: {{token: mine}}"


def installed(action=PINNED):
    return workflows({}.get, shipped_policy().runs, action)


def first_release():
    files = (ROOT / "tests/whole/released/workflows").iterdir()
    return {f".github/workflows/{file.name}": file.read_text() for file in files}


@pytest.mark.parametrize(
    ("files", "codes"),
    [
        (installed(), set()),
        (edited(installed(), GATE, PINNED, WITH_A_TOKEN), set()),
        ({path: text.replace("\n", "\r\n") for path, text in installed().items()}, set()),
        (installed(PLACEHOLDER), {"unpinned"}),
        (installed("example/bot@main"), {"unpinned"}),
        (first_release(), {"outdated-workflow"}),
        (installed() | {GATE: None}, {"missing-workflow"}),
    ],
    ids=["fresh", "a token", "crlf", "placeholder", "branch", "outdated", "missing"],
)
def test_the_workflows(examine, files, codes):
    findings = examine(HEALTHY | files).json["checks"][-1]["findings"]
    assert {finding["code"].removeprefix("workflows/") for finding in findings} == codes


def test_the_shipped_patterns_get_no_note(examine):
    (policy,) = (each for each in examine(HEALTHY).json["checks"] if each["id"] == "policy")
    assert policy["findings"] == []
