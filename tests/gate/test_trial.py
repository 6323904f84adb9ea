"""Living beside upstream's automation: trial mode, its verifier's comments, and `compare`."""

import pytest

from tests.gate.events import PUSH
from tests.gate.scene import FAULTY_SIGNOFF, POLICY, bump
from tests.support.github.server import refusal
from tests.support.github.world import BOT

ON_TRIAL = "gate: {mode: trial}\n"
TRIAL = "codeowner-signoff-verify (trial)"
OUTAGE = refusal(502, "Bad Gateway")


def described(scene):
    """Every status so far is a success under the trial's context."""
    assert {(it["context"], it["state"]) for it in scene.world.statuses} == {(TRIAL, "success")}
    return scene.world.status(context=TRIAL)["description"]


def test_on_trial_the_status_succeeds_and_says_what_it_would_be(scene):
    scene.start(policy=ON_TRIAL).gate()
    assert described(scene).startswith("Would wait: Awaiting a CODEOWNER's sign-off")
    scene.sign(body=FAULTY_SIGNOFF)
    scene.gate()
    assert described(scene) == "Would reject: Rejected by checklist"
    assert scene.headline.startswith("Rejected")
    assert "on trial" in scene.verdict()
    assert scene.cost() <= 5


@pytest.mark.parametrize("pattern", ["/jobs", "/reviews", "/pulls/7$", "/pulls(/7)?$", r"\.git/"])
def test_on_trial_an_outage_blocks_nothing(scene, pattern):
    scene.start(policy=ON_TRIAL).sign()
    scene.github.fail(pattern, OUTAGE)
    assert scene.gate().code == 3
    assert described(scene).startswith("Would show an error")


@pytest.mark.parametrize(("policy", "state"), [(ON_TRIAL, None), ("", "error")])
def test_where_the_mode_cannot_be_read_only_an_enforcing_status_is_replaced(scene, policy, state):
    scene.start(policy=policy).sign()
    scene.gate()
    scene.github.fail(r"\.git/|/contents/", OUTAGE)
    assert (scene.gate().code, scene.state) == (3, state)


@pytest.mark.parametrize("args", [(), ("--policy", "strict")])
def test_neither_a_broken_policy_nor_another_one_ends_the_trial(scene, args):
    scene.start(policy=f"{ON_TRIAL}checs: 3\n").gate("issue_comment", None, *args)
    assert described(scene).startswith("Would")


@pytest.mark.parametrize(("main", "head"), [("", ON_TRIAL), (ON_TRIAL, "")])
def test_the_mode_comes_from_the_default_branch(scene, main, head):
    scene.start({**bump(), POLICY: scene.policy(head)}, policy=main).gate()
    assert {each["context"] == TRIAL for each in scene.world.statuses} == {bool(main)}


def test_ending_the_trial_gives_open_pull_requests_the_enforcing_status(scene):
    scene.start(policy=ON_TRIAL).sign(body=FAULTY_SIGNOFF)
    scene.gate()
    scene.world.commit("main", {POLICY: scene.policy("gate: {mode: enforce}\n")})
    scene.gate(*PUSH)
    assert scene.state == "failure"
    assert "on trial" not in scene.verdict()


def upstream_says(scene, signoff, header, *rows, author=BOT):
    lines = [f"<!-- codeowner-signoff-verify signoff={signoff.key} -->", f"## {header}", *rows]
    lines.append(f"Assessed commit: `{scene.world.head()}`.")
    return scene.world.comment(author, "\n\n".join(lines))


def test_upstreams_verdict_and_ours_leave_each_other_alone(scene):
    theirs = upstream_says(scene, scene.start().sign(), "✅✅✅ **Verdict: PASS** ✅✅✅")
    assert scene.gated() == "success"
    assert (len(theirs.revisions), len(scene.world.verdicts())) == (1, 2)
    assert "<!-- codeowner-signoff-verify" not in scene.world.verdicts()[1].body


def test_compare_lists_the_rules_on_which_the_two_differ(scene):
    signoff = scene.start().sign(body=FAULTY_SIGNOFF)
    scene.world.open(bump(), number=8)
    rows = (
        "❌ Check 3 (Recipe: upstream): FAIL — no PASS here",
        "✅ Check 5 (Template): PASS — all ticked",
        "⚠️ Check 4 (Reuse): WARN — none",
    )
    upstream_says(scene, signoff, "❌❌❌ **REJECTED** ❌❌❌", *rows)
    upstream_says(scene, signoff, "✅✅✅ **Verdict: PASS** ✅✅✅", author="author")
    scene.world.pulls[7].state, posts = "closed", len(scene.world.posts)

    report = scene.run("compare", "example/bench", *scene.sources, "--format", "json").json
    (pull,) = report["pulls"]
    assert (report["looked_at"], pull["ours"], pull["upstream"]) == (2, "fail", "fail")
    assert [(it["check"], it["ours"], it["theirs"]) for it in pull["differences"]] == [
        ("recipe-match", "pass", "fail"),
        ("checklist", "fail", "pass"),
    ]
    text = scene.run("compare", scene.github.web, *scene.sources).out
    assert "Rule 5 (checklist): ours fail, upstream pass" in text
    assert (len(scene.world.posts), scene.world.statuses) == (posts, [])


@pytest.mark.parametrize("name", ["example/absent", "bench"])
def test_compare_names_a_wrong_repository(scene, name):
    assert scene.run("compare", name).code == 2
