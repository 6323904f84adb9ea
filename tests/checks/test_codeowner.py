import pytest

from reviewbot.errors import Unreadable
from reviewbot.facts.owners import is_maintainer, needs_signoff
from reviewbot.signoff.codeowners import parse_codeowners
from tests.support.forms import CLEAN, CODEOWNERS, OWNED, policy_with
from tests.support.github.memory import ADMIN, WRITE, MemoryPullRequest, pull_of
from tests.support.repo import MASTER, edited, facts_of, judge, submitting, told

NVIDIA = submitting(edited(OWNED, MASTER, "v1.0.0", "v1.1.0"))
BOTH = {**NVIDIA, "configs/amd-master.yaml": ""}
TEAMS = {"example/core": ["core-member"], "example/green": ["green-member"]}


def signed(signer, head=NVIDIA, base=OWNED, **options):
    return judge("codeowner", base, head, signoff=CLEAN, signer=signer, **options)


@pytest.mark.parametrize(
    ("pattern", "owned", "others"),
    [
        ("*.js", ["a.js", "x/y/a.js"], ["a.json", "A.JS"]),
        ("docs/*", ["docs/my file.md"], ["docs/deep/a.md", "x/docs/a.md"]),
        ("apps/", ["apps/a", "x/apps/b/c"], ["apps", "myapps/a"]),
        ("/build/logs/", ["build/logs/a/b"], ["x/build/logs/a"]),
        ("**/logs", ["logs/a", "x/y/logs/a/b"], ["x/logs2/a"]),
        ("a/**/b", ["a/b", "a/x/y/b"], ["x/a/b"]),
        ("MODELS.md", ["MODELS.md", "docs/MODELS.md"], ["MODELS_zh.md"]),
        (r"my\ file?", ["my file1"], ["my file"]),
    ],
)
def test_patterns_match_as_on_github(pattern, owned, others):
    owners = parse_codeowners(f"{pattern} @owner")
    assert [path for path in owned + others if owners.rule_for(path)] == owned


def test_the_last_valid_line_decides():
    owners = parse_codeowners("* @one\na @two # ask @three\nb\n!c @four\n[cd] @five\nd six\n")
    assert [owners.rule_for(path).owners for path in "abcd"] == [("two",), (), ("one",), ("one",)]
    assert [where.line for where in owners.invalid] == [4, 5, 6]


@pytest.mark.parametrize(
    ("signer", "status"),
    [
        ("nvidia-OWNER", "pass"),
        ("green-member", "pass"),
        ("amd-owner", "fail"),
        ("core-member", "fail"),
    ],
)
def test_a_specific_line_takes_its_own_owners(signer, status):
    assert signed(signer, github=MemoryPullRequest(teams=TEAMS)).status == status


def test_a_failure_names_the_file_the_line_and_the_owners():
    (finding,) = signed("nvidia-owner", BOTH).findings
    assert (finding.status, finding.code) == ("fail", "not-owner")
    assert "configs/amd-master.yaml" in finding.message
    assert "amd-owner" in finding.fix
    assert finding.where == (CODEOWNERS, 2)


@pytest.mark.parametrize(("signer", "status"), [("amd-owner", "pass"), ("stranger", "fail")])
def test_the_catch_all_line_takes_anyone_in_the_file(signer, status):
    github = MemoryPullRequest(teams=TEAMS)
    assert signed(signer, submitting(OWNED), github=github).status == status


def test_an_unreadable_team_is_no_pass_until_it_has_a_roster():
    assert told(signed("green-member")) == "unverified: unknown-team"
    assert told(signed("amd-owner", BOTH)) == "unverified: unknown-team"
    rostered = policy_with("owners", teams={"@Example/Green": ("Green-Member",)})
    assert signed("green-member", policy=rostered).status == "pass"
    assert told(signed("amd-owner", policy=rostered)) == "fail: not-owner"


def test_an_unreadable_core_team_does_not_block_a_named_owner():
    base = {**OWNED, CODEOWNERS: OWNED[CODEOWNERS] + "perf-changelog.yaml @example/core\n"}
    head = submitting(edited(base, MASTER, "v1.0.0", "v1.1.0"))
    policy = policy_with("owners", core_teams=("example/core",))
    assert signed("nvidia-owner", head, base, policy=policy).status == "pass"
    assert told(signed("nvidia-owner", head, base)) == "unverified: unknown-team"


def test_one_signoff_from_each_vendor_covers_both():
    assert signed("nvidia-owner", BOTH, cosigners=("amd-owner",)).status == "pass"
    github = MemoryPullRequest(teams=TEAMS)
    assert told(signed("stranger", cosigners=("nvidia-owner",), github=github)) == "fail: not-owner"


def test_a_pull_request_cannot_name_its_own_owner():
    head = {**BOTH, CODEOWNERS: "* @stranger\n"}
    assert told(signed("stranger", head)) == "fail: not-owner unknown-team"


def test_signing_ones_own_pull_request_is_up_to_the_policy():
    github = MemoryPullRequest(pull_of(author="NVIDIA-owner"), teams=TEAMS)
    strict = {"github": github, "policy": policy_with("owners", own_pull_request="fail")}
    assert signed("nvidia-owner", github=github).status == "pass"
    assert told(signed("nvidia-owner", **strict)) == "fail: own-work"
    assert (
        told(signed("amd-owner", BOTH, cosigners=("nvidia-owner",), **strict)) == "fail: not-owner"
    )


@pytest.mark.parametrize("text", [None, "# nobody\n"])
def test_no_codeowners_is_no_exemption(text):
    base = {**OWNED, CODEOWNERS: text}
    assert told(signed("nvidia-owner", submitting(base), base)) == "unverified: unreadable"
    with pytest.raises(Unreadable):
        needs_signoff(facts_of(base, NVIDIA))


def test_files_of_the_core_team_and_of_admins_need_no_signoff():
    options = {"policy": policy_with("owners", core_teams=("example/core",))}
    amd = {**OWNED, "configs/amd-master.yaml": ""}
    assert not needs_signoff(facts_of(OWNED, submitting(OWNED), **options))
    assert needs_signoff(facts_of(OWNED, amd, **options))
    options["github"] = MemoryPullRequest(permissions={"amd-owner": ADMIN})
    assert not needs_signoff(facts_of(OWNED, amd, **options))
    assert judge("codeowner", OWNED, amd, **options).status == "na"


def test_maintainers_are_admins_and_whom_the_policy_lists():
    github = MemoryPullRequest(permissions={"admin": ADMIN, "writer": WRITE})
    policy = policy_with("owners", maintainers=("Listed",))
    facts = facts_of(OWNED, NVIDIA, github=github, policy=policy)
    assert [is_maintainer(facts, who) for who in ("admin", "listed", "writer")] == [
        True,
        True,
        False,
    ]
