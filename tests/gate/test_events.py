"""From an Actions event to a status, annotations and a summary."""

import re

import pytest

from reviewbot.gate.status import CONTEXT
from tests.gate.events import dispatch, finished
from tests.gate.scene import CODEOWNERS, FAULTY_SIGNOFF, MAIN, POLICY, SIGNOFF, bump
from tests.support.github.world import REPOSITORY
from tests.support.repo import MASTER, RECIPE
from tests.support.runs import FORK_SWEEP, fork_title

FORK = "vendor/bench"
QUEUED = "9" * 40
QUEUE_BRANCH = f"gh-readonly-queue/main/pr-7-{'8' * 40}"


def test_every_event_leads_to_the_same_outcome_in_any_order(scene):
    scene.start(source=FORK).sign()
    head = scene.world.head()
    recheck = {
        "issue": {"number": 7, "pull_request": {}},
        "comment": {"body": "/reviewbot recheck"},
    }
    for event in [
        # About a commit that is long gone.
        finished("pull_request", "1" * 40, source=FORK),
        finished("pull_request_review", head),
        ("issue_comment", recheck),
        dispatch("7"),
    ]:
        scene.world.statuses.clear()
        assert (scene.gate(*event).code, scene.state) == (0, "success")
    assert len(scene.world.verdicts()) == len(scene.world.verdicts()[0].revisions) == 1


def test_a_forks_dispatched_sweep_wakes_the_gate_under_the_title_that_the_policy_gives(scene):
    title = "Sweep of {number} at {commit}"
    scene.start(source=FORK, policy=f"runs:\n  fork-sweep: {{title: '{title}'}}\n").sign()
    scene.world.runs.remove(scene.swept)
    assert scene.gated() == "failure"

    head, main = scene.world.head(), scene.world.branches["main"]
    title = title.format(number=7, commit=head[:12])
    fields = {name: FORK_SWEEP[name] for name in ("path", "event", "actor")}
    scene.sweep(**fields, title=title, head=main, branch="main", source=REPOSITORY)
    scene.gate(*finished("workflow_dispatch", main, "main", title=fork_title(7, head)))
    assert scene.state == "failure"
    scene.gate(*finished("workflow_dispatch", main, "main", title=title))
    assert scene.state == "success"


@pytest.mark.parametrize(
    "event",
    [
        finished("merge_group", QUEUED, QUEUE_BRANCH),
        (
            "merge_group",
            {"merge_group": {"head_sha": QUEUED, "head_ref": f"refs/heads/{QUEUE_BRANCH}"}},
        ),
    ],
    ids=["relayed", "direct"],
)
def test_the_merge_queues_commit_gets_the_pull_requests_outcome(scene, event):
    signoff = scene.start().sign()
    scene.gate(*event)
    assert scene.world.status(QUEUED)["state"] == "success"
    scene.world.delete(signoff)
    scene.gate(*event)
    assert scene.world.status(QUEUED)["state"] == "failure"
    assert (scene.state, scene.world.verdicts()) == (None, [])


def test_events_about_no_open_pull_request_do_nothing(scene):
    scene.start(state="closed").sign()
    for event in [
        ("issue_comment", {"issue": {"number": 7}}),
        ("issue_comment", None),
        finished("pull_request", scene.world.head()),
        finished("workflow_dispatch", QUEUED, title="A run by hand"),
    ]:
        assert scene.gate(*event).code == 0
    assert (scene.world.statuses, scene.world.verdicts()) == ([], [])


def test_a_draft_is_judged_but_stays_pending_and_a_closed_one_gets_no_status(scene):
    signoff = scene.start(draft=True).sign()
    assert (scene.gated(), scene.description) == ("pending", "A draft. Verified")
    scene.world.pulls[7].state, statuses = "closed", list(scene.world.statuses)
    scene.world.edit(signoff, FAULTY_SIGNOFF)
    assert scene.gate(*dispatch(7)).code == 0
    assert scene.headline.startswith("Rejected")
    assert scene.world.statuses == statuses


def test_a_side_branch_lends_neither_its_policy_nor_its_status(scene):
    scene.start(bump())
    lax = scene.policy("checks:\n  checklist: {advisory: true}\n")
    scene.world.commit("side", {POLICY: lax, CODEOWNERS: "* @author\n"}, parent="main")
    scene.world.pulls[7].base = "side"
    scene.sign("author", FAULTY_SIGNOFF)
    assert scene.gated() is None
    assert scene.world.status(context=f"{CONTEXT} (side)")["description"] == "Rejected by checklist"


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (dispatch("7; true"), "must be a number"),
        (dispatch("8"), "there is no pull request example/bench#8"),
        (("release", {}), "concerns no pull request"),
        (("issue_comment", {"issue": 7}), "not as GitHub sends it"),
        (finished("merge_group", QUEUED, "main"), "not a branch of the merge queue"),
    ],
)
def test_a_bad_event_is_named(scene, event, cause):
    ran = scene.gate(*event)
    assert ran.code == 2
    assert cause in ran.err


def test_outside_actions_the_gate_points_to_verify(scene, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    ran = scene.run("gate")
    assert ran.code == 2
    assert "reviewbot verify" in ran.err


def test_a_rejection_is_annotated_summarised_and_bundled(scene):
    scene.start({**bump(), MASTER: bump()[MASTER].replace("lmsysorg/", "vendor/")}).sign()
    ran = scene.gate()
    assert f"::error title=Check 6 (upstream-images),file={MASTER},line=2::" in ran.out
    assert scene.verdict() in scene.summary.read_text(encoding="utf-8")
    (bundle,) = scene.bundles.iterdir()
    assert scene.run("replay", bundle).code == 1


def test_text_from_the_pull_request_stays_text(scene):
    hostile = "@everyone <img src=x> \x1b[31m ##[error]x ::stop-commands::x %0A 😀"
    override = (
        '        json-model-override-args: "{\\"num_hidden_layers\\": \\"\\n::error::x\\"}"\n'
    )
    recipe = MAIN[RECIPE].replace("      env:\n", f"{override}      env:\n")
    image = bump()[MASTER].replace("lmsysorg/", "vendor/")
    scene.start({**bump(), RECIPE: recipe, MASTER: image, f"amd/{hostile[:21]},line=1": "x"})
    scene.sign(body=f"{SIGNOFF}Exception upstream-images: {hostile}")
    scene.world.comment("writer", f"/reviewbot accept `@everyone`<b> {hostile}")
    gated, printed = scene.gate(), scene.verify()

    prose = re.sub(r"(`+).*?\1|\\.|<https://[\w./#-]+>", "", scene.verdict().partition("\n")[2])
    assert "everyone" in prose
    assert set(re.findall(r"@\w[\w-]*", prose)) <= {"@nvidia-owner"}
    assert set(re.findall(r"</?(\w+)", prose)) == {"details", "summary", "br", "sub"}
    assert "%250A" in gated.out
    for line in gated.out.splitlines():
        assert re.match(
            r"::(error|warning) title=Check \d+ \([\w-]+\)(,file=[^,:]+)?(,line=\d+)?::", line
        )
    log = gated.err + printed.out + printed.err
    assert not re.search(r"(?m)^\s*::", log)
    assert not re.search(r"\x1b|##\[", log + gated.out + scene.verdict())


def test_a_verdict_too_long_for_github_loses_detail_but_no_step(scene):
    scene.start().sign()
    variables = "".join(f"        SETTING_{n}: {'x' * 500}\n" for n in range(400))
    head = scene.replace(RECIPE, "      env:\n", f"      env:\n{variables}")
    assert scene.gated() == "pending"
    for said in (f"/reviewbot confirm {head}", "is stale", "was cut to fit"):
        assert said in scene.verdict()


def test_an_apps_comment_is_found_again_once_the_policy_names_it(scene):
    scene.start().sign()
    scene.world.viewer = "gatekeeper[bot]"
    assert "Add `gatekeeper[bot]` to `gate.logins`" in scene.gate().err
    scene.world.commit("main", {POLICY: scene.policy("gate:\n  logins: ['gatekeeper[bot]']\n")})
    assert scene.gated() == "success"
    assert len(scene.world.verdicts()) == 1


def test_an_app_posts_once_even_when_the_policy_that_names_it_is_broken(scene):
    scene.start().world.commit("main", {POLICY: "gate: {logins: ['gatekeeper[bot]']}\nchecks: 3"})
    scene.world.viewer = "gatekeeper[bot]"
    assert [scene.gated(), scene.gated()] == ["failure", "failure"]
    assert "No check could run" in scene.verdict()


def test_nothing_said_against_one_branch_holds_against_another(scene):
    scene.start().world.commit("side", {"unreviewed.py": "pass\n"}, parent="main")
    scene.world.retarget("side")
    head = scene.world.push(bump(), parent="side")
    scene.sweep()
    scene.sign(body=FAULTY_SIGNOFF)
    scene.world.comment("admin", "/reviewbot accept checklist Only a side branch")
    scene.gate()
    assert scene.world.status(context=f"{CONTEXT} (side)")["state"] == "success"

    scene.world.retarget("main")
    assert scene.gated() == "pending"
    assert "aimed at another branch" in scene.verdict()
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {head}")
    assert (scene.gated(), scene.description) == ("failure", "Rejected by checklist")
