"""`reviewbot verify`, and `reviewbot replay` of what it saves."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reviewbot.gate.statements import MARKER
from tests.gate.scene import CODEOWNERS, FAULTY_SIGNOFF, MAIN, SIGNOFF, bump
from tests.support.github.server import TOKEN, Reply
from tests.support.github.world import BOT
from tests.support.repo import MASTER, RECIPE

# Each was saved by a release, and must never be saved anew.
BUNDLES = Path(__file__).with_name("bundles")
STORED_BUNDLE = BUNDLES / "v1-checklist.json"


def test_it_only_prints_unless_asked_to_post(scene):
    scene.start().sign()
    ran = scene.verify("--format", "json")
    assert (ran.code, ran.json["verdict"], ran.json["head"]) == (0, "pass", scene.world.head())
    assert {line for line in scene.github.asked() if "GET" not in line} == {"POST /api/graphql"}

    scene.world.viewer = "admin"
    assert [scene.verify("--post").code for _ in range(2)] == [0, 0]
    assert scene.state == "success"
    assert scene.headline == "Passed"


def test_a_comments_url_asks_about_that_signoff(scene):
    sound, faulty = scene.start().sign(), scene.sign("writer", FAULTY_SIGNOFF, kind="discussion_r")
    assert scene.verify(url=f"{scene.url}#{sound.key}").code == 0
    assert scene.verify(url=f"{scene.url}/files#r{faulty.id}").code == 1

    ran = scene.verify("--post", url=f"{scene.url}#{scene.world.posts[0].key}")
    assert (ran.code, scene.state) == (2, None)
    assert "is not a sign-off" in ran.err


def test_without_a_signoff_that_counts_it_previews_and_says_so(scene):
    scene.start()
    report = scene.verify("--format", "json").json
    assert report["preview"]
    assert "has signed off" in report["notices"][0]

    scene.sign()
    scene.replace(RECIPE, "0.85", "0.9")
    ran = scene.verify("--format", "json", "--only", "checklist")
    assert (ran.json["verdict"], ran.json["checks"][0]["status"]) == ("warn", "pass")
    assert "has changed since" in ran.json["notices"][0]
    assert "Gate: pending" in ran.err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("--post", "--only", "sweep"), "whole verdicts only"),
        (("--post", "--offline"), "whole verdicts only"),
        (("--post", "--as-of", "2026-01-01"), "whole verdicts only"),
        (("--only", "swep"), "Did you mean `sweep`?"),
        (("--post", "--policy", "lenient"), "no policy `lenient`"),
        (("--save", "no/such/folder/bundle"), "cannot be written"),
    ],
)
def test_bad_options_are_named_and_publish_nothing(scene, args, cause):
    ran = scene.start().verify(*args)
    assert (ran.code, ran.out, scene.state) == (2, "", None)
    assert cause in ran.err


def test_a_repository_that_is_not_understood_is_bad_input(scene):
    scene.start().world.push({MASTER: None, "moved.yaml": MAIN[MASTER]})
    ran = scene.verify()
    assert ran.code == 2
    assert "no master config found" in ran.err


def test_a_renamed_repository_is_followed(scene):
    scene.start().sign()
    moved = Reply(
        301, headers={"Location": f"{scene.github.url}/api/v3/repos/example/bench/pulls/7"}
    )
    scene.github.fail("/repos/example/old/", moved)
    assert scene.verify(url=scene.url.replace("/bench/", "/old/")).code == 0


def test_the_token_can_come_from_gh(scene, monkeypatch, tmp_path):
    scene.start().sign()
    gh = tmp_path / "bin" / "gh"
    gh.parent.mkdir()
    gh.write_text(f'#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo {TOKEN}\n')
    gh.chmod(0o755)
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv("PATH", f"{gh.parent}{os.pathsep}{os.environ['PATH']}")
    assert scene.verify().code == 0

    gh.write_text("#!/bin/sh\nexit 1\n")
    assert "--post needs a token" in scene.verify("--post").err
    assert "Check the token" in scene.verify().err


def test_a_replay_is_byte_identical_with_nothing_but_the_bundle(scene, tmp_path, monkeypatch):
    scene.start().sign(body=f"{FAULTY_SIGNOFF}- 五个点都在前沿上")
    scene.replace("perf-changelog.yaml", "[Refresh]", "[Use the new image]")
    policy, bundle = tmp_path / "policy.yaml", tmp_path / "evidence.json.gz"
    policy.write_text(scene.policy("extends: strict\n"))
    live = {
        name: scene.verify("--policy", policy, "--save", bundle, "--format", name)
        for name in ("text", "markdown", "json", "sarif")
    }
    policy.unlink()
    shutil.rmtree(scene.world.folder)
    scene.github.requests.clear()
    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path / "empty"))
    # Without a PATH there is no git either.
    monkeypatch.setenv("PATH", "")
    for name, ran in live.items():
        assert ran.code == 1
        assert scene.run("replay", bundle, "--format", name) == ran

    command = [sys.executable, "-c", "from reviewbot.cli.main import run; run()", "replay", bundle]
    elsewhere = {**os.environ, "PYTHONHASHSEED": "7", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    assert (
        subprocess.run(command, capture_output=True, env=elsewhere).stdout.decode()
        == live["text"].out
    )
    assert scene.github.requests == []


def test_a_bundle_of_the_first_version_still_replays(scene):
    ran = scene.run("replay", STORED_BUNDLE, "--format", "json")
    assert ran.code == 1
    assert [(check["id"], check["status"]) for check in ran.json["checks"]] == [
        ("codeowner", "pass"),
        ("checklist", "fail"),
    ]


@pytest.mark.parametrize(
    ("name", "status"), [("v1-changed-page.json", "pass"), ("v1-two-launchers.json", "skipped")]
)
def test_a_check_is_skipped_if_the_bundle_lacks_more_than_the_clusters(scene, name, status):
    ran = scene.run("replay", BUNDLES / name, "--format", "json")
    assert [check["status"] for check in ran.json["checks"]] == [status, status]
    assert ran.json["verdict"] == "warn"
    assert ran.json["notices"][0].startswith("The bundle lacks")


@pytest.mark.parametrize("is_signed", [True, False])
def test_whatever_a_bundle_lacks_its_replay_does_not_pass(scene, tmp_path, is_signed):
    bundle = tmp_path / "bundle"
    if is_signed:
        scene.start(bump() | {"docs/notes.md": "Notes\n"}).sign()
    else:
        scene.start(main={**MAIN, CODEOWNERS: "/amd/ @amd-owner\n"})
    live = scene.verify("--save", bundle, "--format", "json")
    assert (live.json["verdict"], "Gate: success" in live.err) == ("pass", True)
    assert scene.run("replay", bundle, "--format", "json") == live

    saved = json.loads(gzip.decompress(bundle.read_bytes()))
    for lost in saved["answers"]:
        answers = {question: it for question, it in saved["answers"].items() if question != lost}
        bundle.write_text(json.dumps(saved | {"answers": answers}))
        ran = scene.run("replay", bundle, "--format", "json")
        if ran.code == 2:
            assert "the bundle does not hold" in ran.err, lost
        else:
            assert ran.json["verdict"] != "pass", lost
            assert ran.json["notices"][0].startswith("The bundle lacks 1 piece"), lost
            assert "Gate: pending" in ran.err, lost


def test_a_replay_says_when_it_departs_from_the_saved_verdict(scene, tmp_path):
    altered = tmp_path / "altered.json"
    data = json.loads(STORED_BUNDLE.read_bytes())
    data["answers"]["github comments"]["value"][-1]["body"] = SIGNOFF
    altered.write_text(json.dumps(data))
    assert "differs from the one that reviewbot 0.1.0 saved" in scene.run("replay", altered).err


def stored_with(**fields):
    return json.dumps(json.loads(STORED_BUNDLE.read_bytes()) | fields).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (lambda: b"[]", "is not an evidence bundle"),
        (lambda: gzip.compress(stored_with())[:-20], "is damaged"),
        (lambda: stored_with(version=2), "Upgrade reviewbot"),
        (lambda: stored_with(answers={}), "does not hold the answer to `github pull`"),
        (lambda: stored_with(answers={"github pull": {"value": 3}}), "is damaged"),
        (lambda: stored_with(answers={"github pull": {"failure": "Odd"}}), "damaged bundle"),
        (lambda: gzip.compress(b" " * 2**21), "more than the limit of 1 MiB"),
    ],
)
def test_a_bad_bundle_is_named(scene, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr("reviewbot.evidence.bundle.MAX_BUNDLE_BYTES", 2**20)
    if content:
        (tmp_path / "bundle").write_bytes(content())
    ran = scene.run("replay", tmp_path / "bundle")
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_a_token_without_push_access_gets_a_verdict_that_says_what_is_unknown(scene):
    scene.start().sign()
    scene.world.viewer = "stranger"
    ran = scene.verify("--format", "json")
    assert (ran.code, ran.json["verdict"], "Gate: pending" in ran.err) == (0, "warn", True)
    assert "`nvidia-owner`" in ran.json["notices"][0]
    scene.sign(body=FAULTY_SIGNOFF)
    assert scene.verify().code == 1
    assert (scene.gate().code, scene.state) == (3, "error")


def test_saving_replaces_a_bundle_and_nothing_else(scene, tmp_path, monkeypatch):
    scene.start().sign()
    (folder := tmp_path / "saved").mkdir()
    notes, bundle = folder / "notes.md", folder / "bundle"
    notes.write_text("Mine")
    ran = scene.verify("--save", notes, "--post")
    assert (ran.code, notes.read_text(), scene.state) == (2, "Mine", None)

    shutil.copy(STORED_BUNDLE, bundle)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_the_disk)
        assert scene.verify("--save", bundle).code == 2
    assert bundle.read_bytes() == STORED_BUNDLE.read_bytes()
    assert scene.verify("--save", bundle).code == 0
    assert scene.run("replay", bundle).code == 0
    assert sorted(folder.iterdir()) == [bundle, notes]


def fill_the_disk(path, content, write=Path.write_bytes):
    if "saved" not in path.parts:
        return write(path, content)
    path.write_text("Half")
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize(
    "order", [("admin", BOT), (BOT, "admin"), ("admin", "writer"), ("lead", "lead", BOT)]
)
def test_posting_by_hand_and_the_gate_share_one_comment(scene, order):
    scene.start().sign()
    scene.world.roles["lead"] = "benchmarker"
    for scene.world.viewer in order:
        assert (scene.gate() if scene.world.viewer == BOT else scene.verify("--post")).code == 0
    assert sum(post.body.startswith(MARKER) for post in scene.world.posts) == 1


def test_of_two_verdicts_the_bots_is_kept(scene):
    scene.start().sign()
    by_hand = scene.world.comment("admin", f"{MARKER}\nOld")
    scene.world.comment(BOT, f"{MARKER}\nOlder")
    assert (scene.gated(), scene.headline) == ("success", "Passed")
    assert by_hand.body.endswith(scene.world.verdicts()[0].key)
