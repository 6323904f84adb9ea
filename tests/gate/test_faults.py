"""No fault or kill gives a pass, a second comment or a traceback, or lets the token out."""

import gzip
import threading
from copy import deepcopy
from itertools import count

import pytest

from reviewbot.evidence.github.api import MAX_RETRIES, Api
from reviewbot.evidence.github.archive import MAX_ARTIFACT_BYTES
from reviewbot.evidence.retry import MAX_ATTEMPTS
from reviewbot.gate.statements import MARKER
from tests.gate.scene import CODEOWNERS, FAULTY_SIGNOFF, MAIN
from tests.support.github.server import BASIC, TOKEN, Reply, refusal

# The others read nothing more from GitHub, and the registry's client has tests of its own.
FEW_CHECKS = "checks:\n  consistency: {enabled: false}\n  recipe-match: {enabled: false}\n"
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


def each_request(scene):
    """Yields each position of a run, with the world put back as it was before that run."""
    world, posts, statuses = scene.world, deepcopy(scene.world.posts), list(scene.world.statuses)
    scene.github.requests.clear()
    scene.gated()
    requests = len(scene.github.requests)
    assert requests > 15
    for position in range(requests):
        world.posts, world.statuses = deepcopy(posts), list(statuses)
        scene.github.fix()
        scene.github.requests.clear()
        yield position
        assert len(scene.github.requests) <= 2 * requests + 4 * MAX_ATTEMPTS


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_at_each_request_of_a_run(scene, fault):
    scene.start(policy=FEW_CHECKS).sign(body=FAULTY_SIGNOFF)
    for position in each_request(scene):
        struck = strike(scene, position, FAULTS[fault])
        ran, line = scene.gate(), struck[0].line
        assert len(scene.world.verdicts()) <= 1, line
        assert TOKEN not in ran.out + ran.err, line
        if "/statuses/" not in line:
            assert (ran.code, scene.state) in ((3, "error"), (0, "failure")), line
        assert "success" not in [status["state"] for status in scene.world.statuses], line


class Killed(BaseException):
    pass


@pytest.mark.parametrize("is_done", [False, True], ids=["before", "after"])
def test_a_kill_at_each_request_of_the_run_after_a_signoff_is_deleted(scene, monkeypatch, is_done):
    signoff = scene.start(policy=FEW_CHECKS).sign()
    assert scene.gated() == "success"
    scene.world.delete(signoff)
    scene.world.delete(scene.world.verdicts()[0])
    before, exchange, closed = (
        deepcopy((scene.world.posts, scene.world.statuses)),
        Api._exchange,
        [],
    )
    for last in range(scene.cost()):
        scene.world.posts, scene.world.statuses = deepcopy(before)
        positions = count()

        def dying(*args, last=last, positions=positions):
            if next(positions) < last:
                return exchange(*args)
            raise Killed(is_done and exchange(*args))

        with monkeypatch.context() as patch:
            patch.setattr(Api, "_exchange", dying)
            with pytest.raises(Killed):
                scene.gate()
        closed.append(scene.state == "pending")
        assert scene.world.statuses[len(before[1]) :] == [] or closed[-1]
        assert (scene.gated(), len(scene.world.verdicts())) == ("pending", 1)
    # It takes five requests to see the change. Until then, the workflow's last step stands in.
    assert all(closed[6:])


def test_a_passing_fault_is_retried_within_a_budget(scene, waits):
    scene.start().sign()
    scene.github.fail("/reviews", refusal(429, "Slow down", retry_after=7), times=1)
    scene.github.fail(
        "/artifacts", refusal(403, "You have exceeded a secondary rate limit"), times=1
    )
    scene.github.fail("/zips/", Reply(503), times=1)
    scene.github.fail("info/refs", Reply(503), times=1)
    scene.github.fail("POST .*/statuses/", Reply(500), times=2)
    assert scene.gated() == "success"
    assert sorted(waits) == [1, 1, 1, 2, 7, 60]

    waits.clear()
    turns = count()
    scene.world.comment("author", "/reviewbot recheck")
    scene.github.fail("/repos/", lambda answer: answer() if next(turns) % 2 else Reply(500))
    assert scene.gate().code == 3
    assert len(waits) == MAX_RETRIES


def test_an_outage_takes_back_an_earlier_pass_and_a_recheck_restores_it(scene):
    scene.start().sign()
    assert scene.gated() == "success"
    scene.github.fail("/jobs", Reply(500))
    scene.world.comment("author", "/reviewbot recheck")
    assert (scene.gate().code, scene.state) == (3, "error")
    assert "/reviewbot recheck" in scene.description
    scene.github.fix()
    assert scene.gated() == "success"
    assert len(scene.world.verdicts()) == 1


def test_an_outage_of_another_service_is_an_error_that_the_verdict_explains(scene):
    scene.start().sign()
    scene.github.fail("/v2/", Reply(429))
    assert (scene.gate().code, scene.state) == (3, "error")
    assert scene.headline == "Waiting for a service that failed"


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
    scene.start().sign()

    def race(answer):
        scene.world.comment(scene.world.viewer, MARKER)
        return answer()

    scene.github.fail("/jobs", race, times=1)
    assert scene.gated() == "success"
    assert scene.headline == "Passed"


def test_our_comment_is_posted_anew_when_it_is_deleted_under_us(scene):
    scene.start().sign()
    scene.world.comment(scene.world.viewer, MARKER)
    scene.github.fail("PATCH", lambda answer: scene.world.posts.pop() and answer())
    assert scene.gated() == "success"
    assert scene.headline == "Passed"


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
    assert "5 benchmark jobs and 1 eval job passed" in scene.verify("--format", "json").out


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
    assert any("/zips/" in line for line in scene.github.asked("storage"))
    elsewhere = f"{scene.github.storage}/moved"
    for pattern, reply in [
        ("/reviews", Reply(301, headers={"Location": elsewhere.replace("127.0.0.1", "localhost")})),
        ("/reviews", Reply(307, headers={"Location": elsewhere})),
        ("info/refs", Reply(302, headers={"Location": f"{elsewhere}/info/refs"})),
        ("/reviews", refusal(401, f"Bad credentials: {TOKEN}")),
    ]:
        scene.github.fix()
        scene.github.fail(pattern, reply)
        scene.world.comment("author", "/reviewbot recheck")
        runs.append(scene.gate())
        assert (runs[-1].code, scene.state) == (3, "error")

    stored = [request for request in scene.github.requests if request.service == "storage"]
    assert not any("moved" in request.path for request in stored)
    written = [runs, stored, scene.world.statuses, scene.world.posts, scene.summary.read_bytes()]
    text = repr([*written, gzip.decompress(bundle.read_bytes())])
    assert TOKEN not in text
    assert BASIC not in text
