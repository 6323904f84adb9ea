"""No fault gives a pass, a second comment or a traceback, and none lets the token out."""

import gzip
import threading
from itertools import count

import pytest

from reviewbot.evidence.github.api import MAX_RETRIES
from reviewbot.evidence.github.archive import MAX_ARTIFACT_BYTES
from reviewbot.evidence.retry import MAX_ATTEMPTS
from tests.gate.scene import CODEOWNERS, MAIN
from tests.support.github.server import BASIC, TOKEN, Reply, refusal

FAULTS = {
    "5xx": lambda answer: refusal(502, "Bad Gateway"),
    "rate limit": lambda answer: refusal(
        403, "API rate limit exceeded", x_ratelimit_remaining=0, x_ratelimit_reset=2**32
    ),
    # GitHub does what was asked, and the reply is lost.
    "lost reply": lambda answer: answer() and Reply(0),
}


def strike(scene, position, fault):
    """From the request at `position` on, fail it and each attempt to repeat it."""
    positions, struck = count(), []

    def interfere(request, answer):
        if next(positions) == position:
            struck.append(request)
        is_struck = struck and (request.line, request.query) == (struck[0].line, struck[0].query)
        return fault(answer) if is_struck else answer()

    scene.github.interfere = interfere
    return struck


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_at_each_request_of_a_run(scene, fault):
    # The registry's client has tests of its own.
    scene.start(policy="checks:\n  consistency: {enabled: false}\n").sign()
    world, posts = scene.world, list(scene.world.posts)
    assert scene.gated() == "success"
    requests = len(scene.github.requests)
    assert requests > 20

    for position in range(requests):
        world.posts, world.statuses = list(posts), []
        scene.github.requests.clear()
        struck = strike(scene, position, FAULTS[fault])
        ran, line = scene.gate(), struck[0].line
        assert len(world.verdicts()) <= 1, line
        assert len(scene.github.requests) <= requests + 4 * MAX_ATTEMPTS, line
        assert TOKEN not in ran.out + ran.err, line
        if line.endswith("/status"):
            # Reading the old status only saves a write.
            assert (ran.code, scene.state) == (0, "success")
        elif "/statuses/" in line:
            assert (ran.code, scene.state) == (3, "error" if fault == "lost reply" else None)
        else:
            # Before the first reply, no commit is known to put a status on.
            assert (ran.code, scene.state) == (3, "error" if position else None), line


def test_a_passing_fault_is_retried_within_a_budget(scene, waits):
    scene.start().sign()
    scene.github.fail("/reviews", refusal(429, "Slow down", retry_after=7), times=1)
    scene.github.fail("/jobs", refusal(403, "You have exceeded a secondary rate limit"), times=1)
    scene.github.fail("/zips/", Reply(503), times=1)
    scene.github.fail("info/refs", Reply(503), times=1)
    scene.github.fail("POST .*/statuses/", Reply(500), times=2)
    assert scene.gated() == "success"
    assert waits == [1, 7, 60, 1, 1, 2]

    waits.clear()
    turns = count()
    scene.github.fail("/repos/", lambda answer: answer() if next(turns) % 2 else Reply(500))
    assert scene.gate().code == 3
    assert len(waits) == MAX_RETRIES


def test_an_outage_takes_back_an_earlier_pass_and_a_recheck_restores_it(scene):
    scene.start().sign()
    assert scene.gated() == "success"
    scene.github.fail("/jobs", Reply(500))
    assert (scene.gate().code, scene.state) == (3, "error")
    assert "/reviewbot recheck" in scene.description
    scene.github.fix()
    assert scene.gated() == "success"
    assert len(scene.world.verdicts()) == 1


def test_an_outage_of_another_service_is_an_error_that_the_verdict_explains(scene):
    scene.start().sign()
    scene.github.fail("/v2/", Reply(429))
    assert (scene.gate().code, scene.state) == (3, "error")
    assert "Check 18 (consistency): FAIL — Could not verify" in scene.verdict()


def test_a_comment_that_timed_out_is_not_posted_twice(scene, monkeypatch):
    scene.start().sign()
    has_given_up = threading.Event()

    def stall(answer):
        reply = answer()
        has_given_up.wait()
        return reply

    scene.github.fail("POST .*/comments", stall, times=1)
    with monkeypatch.context() as patch:
        patch.setattr("reviewbot.evidence.github.api.TIMEOUT_SECONDS", 2)
        ran = scene.gate()
    has_given_up.set()
    assert (ran.code, scene.state) == (3, "error")
    assert "timed out" in ran.err
    assert scene.gated() == "success"
    assert len(scene.world.verdicts()) == 1


def test_a_comment_that_another_run_posts_meanwhile_is_updated(scene):
    signoff = scene.start().sign()

    def race(answer):
        marker = f"<!-- codeowner-signoff-verify signoff={signoff.key} -->"
        scene.world.comment(scene.world.viewer, marker)
        return answer()

    scene.github.fail("/jobs", race, times=1)
    assert scene.gated() == "success"
    assert "Verdict: PASS" in scene.verdict()


def test_our_comment_is_posted_anew_when_it_is_deleted_under_us(scene):
    signoff = scene.start().sign()
    scene.world.comment(
        scene.world.viewer, f"<!-- codeowner-signoff-verify signoff={signoff.key} -->"
    )
    scene.github.fail("PATCH", lambda answer: scene.world.posts.pop() and answer())
    assert scene.gated() == "success"
    assert "Verdict: PASS" in scene.verdict()


@pytest.mark.parametrize(
    ("pattern", "reply"),
    [
        ("/jobs", lambda answer: Reply(200, answer().body)),
        ("/reviews", Reply(200, b"<html>Unicorn!</html>")),
        ("/reviews", lambda answer: Reply(200, answer().body[:-1])),
        ("graphql", Reply(200, b'{"data": null, "errors": [{"message": "Something broke"}]}')),
        ("/artifacts", refusal(403, "Resource not accessible by integration")),
        ("POST .*/comments", refusal(403, "Resource not accessible by integration")),
        ("/teams/", Reply(500)),
    ],
    ids=["short list", "html", "cut off", "graphql", "cannot read", "cannot write", "team"],
)
def test_a_reply_that_is_not_the_whole_answer_is_an_error(scene, pattern, reply):
    scene.start(main={**MAIN, CODEOWNERS: "* @example/vendor\n"}).sign()
    scene.world.teams["example/vendor"] = {"nvidia-owner": "active"}
    scene.github.page_size = 6
    scene.github.fail(pattern, reply)
    assert (scene.gate().code, scene.state, scene.world.verdicts()) == (3, "error", [])


def test_lists_are_read_to_their_last_page(scene):
    scene.start()
    for _ in range(4):
        scene.world.comment("author", "Ping")
        scene.world.run()
    scene.sign()
    scene.github.page_size = 2
    assert [scene.gated(), scene.gated()] == ["success", "success"]
    assert "5 benchmark jobs and 1 eval job passed" in scene.verdict()


@pytest.mark.parametrize("name", ["eval_results_all", "results_bmk"])
@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("expired", True, "has expired"),
        ("size", MAX_ARTIFACT_BYTES + 1, "larger than the limit"),
        ("content", b"PK", "not a readable zip"),
    ],
    ids=["expired", "oversized", "damaged"],
)
def test_an_artifact_that_cannot_be_read_is_no_pass(scene, name, field, value, cause):
    scene.start().sign()
    setattr(next(each for each in scene.world.artifacts if each.name == name), field, value)
    assert scene.gated() in ("failure", "pending")
    assert cause in scene.verdict()


def test_the_token_reaches_no_log_no_bundle_and_no_other_host(scene):
    scene.start().sign()
    runs = [scene.gate()]
    (bundle,) = scene.bundles.iterdir()
    assert "GET /zips/1002" in scene.github.asked("storage")
    elsewhere = f"{scene.github.storage}/moved"
    for pattern, reply in [
        ("/reviews", Reply(301, headers={"Location": elsewhere.replace("127.0.0.1", "localhost")})),
        ("/reviews", Reply(307, headers={"Location": elsewhere})),
        ("info/refs", Reply(302, headers={"Location": f"{elsewhere}/info/refs"})),
        ("/reviews", refusal(401, f"Bad credentials: {TOKEN}")),
    ]:
        scene.github.fix()
        scene.github.fail(pattern, reply)
        runs.append(scene.gate())
        assert (runs[-1].code, scene.state) == (3, "error")

    stored = [request for request in scene.github.requests if request.service == "storage"]
    assert not any("moved" in request.path for request in stored)
    written = [runs, stored, scene.world.statuses, scene.world.posts, scene.summary.read_bytes()]
    text = repr([*written, gzip.decompress(bundle.read_bytes())])
    assert TOKEN not in text
    assert BASIC not in text
