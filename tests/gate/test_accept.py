"""`/reviewbot accept`."""

import pytest

from reviewbot.errors import Unreadable
from tests.gate.scene import CODEOWNERS, FAULTY_SIGNOFF, MAIN, POLICY, SIGNOFF, bump
from tests.support.repo import CHANGELOG, MASTER, RECIPE

ACCEPT = "/reviewbot accept checklist The form is being revised."


def test_a_warning_that_needs_a_maintainer_waits_for_one(scene):
    changes = {**bump(), MASTER: bump()[MASTER].replace("lmsysorg/", "vendor/")}
    scene.start(changes).sign(body=f"{SIGNOFF}Exception upstream-images: a new architecture")
    assert scene.gated() == "pending"
    assert scene.description == "Awaiting a maintainer's /reviewbot accept for upstream-images"

    scene.world.comment("admin", "/reviewbot accept upstream-images Agreed until the next release")
    assert scene.gated() == "success"
    assert "Accepted by `admin`: “Agreed until the next release”" in scene.verdict()
    assert scene.headline.startswith("Passed")


def test_an_override_carries_over_as_a_signoff_does(scene):
    scene.start(policy="owners:\n  maintainers: [helper]\n").sign(body=FAULTY_SIGNOFF)
    scene.world.comment("helper", ACCEPT)
    scene.replace(CHANGELOG, "[Refresh]", "[Use the new image]")
    assert scene.gated() == "success"
    assert scene.headline.startswith("Passed, with")

    head = scene.replace(RECIPE, "0.85", "0.9")
    scene.sweep()
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {head}")
    assert scene.gated() == "failure"
    assert "by `helper` has no effect: what would be merged has changed" in scene.verdict()


def test_unsound_commands_have_no_effect_and_the_comment_says_why(scene):
    scene.start().sign(body=FAULTY_SIGNOFF)
    say = scene.world.comment
    say("admin", "/reviewbot accept sweep Another check")
    say("stranger", ACCEPT)
    say("nvidia-owner", ACCEPT)
    say("admin", "/reviewbot accept checklist <reason>")
    say("admin", "/reviewbot accept checklists A typo")
    say("admin", f"> {ACCEPT}\n\n```\n{ACCEPT}\n```\n\n    {ACCEPT}\n\nYou could ask for {ACCEPT}")
    say("admin", f"No.\n\nFrom: Author ***@***.***>\nSubject: Re: Refresh\n\n{ACCEPT}")
    say("admin", f"<blockquote>\n\n{ACCEPT}\n</blockquote>\n\nNo.")
    say("admin", ACCEPT, "pullrequestreview", state="DISMISSED")
    scene.world.edit(say("admin", "Thanks"), ACCEPT, "author")
    assert scene.gated() == "failure"
    for why in ("are not a maintainer", "gives no reason", "names no check", "`author` edited it"):
        assert why in scene.verdict()
    assert scene.verdict().count("has no effect") == 5


def test_all_overrides_every_check_but_is_no_signoff(scene):
    scene.start().world.runs.remove(scene.swept)
    command = scene.world.comment("admin", "/reviewbot accept all The cluster is down")
    assert scene.gated() == "pending"
    scene.sign(body=FAULTY_SIGNOFF)
    assert scene.gated() == "success"
    scene.world.delete(command)
    assert scene.gated() == "failure"


@pytest.mark.parametrize(
    ("on_main", "in_pull", "cause"),
    [
        ({}, {MASTER: None, "moved/nvidia.yaml": MAIN[MASTER]}, "No master config found"),
        ({POLICY: "version: 1\nchecks: 3\n"}, {}, POLICY),
        ({POLICY: "version: 1\nchecks: {absent: {number: 99}}\n"}, {}, "not installed"),
        ({CODEOWNERS: None}, {}, "CODEOWNERS"),
    ],
    ids=["layout", "policy", "check", "owners"],
)
def test_all_opens_a_repository_that_cannot_be_read(scene, on_main, in_pull, cause):
    scene.start().world.commit("main", on_main)
    scene.world.push(in_pull)
    scene.sign()
    scene.world.comment("admin", ACCEPT)
    assert scene.gated() == "failure"
    assert cause in scene.verdict()

    scene.world.comment("admin", "/reviewbot accept all We are moving things")
    assert scene.gated() == "success"
    assert "Accepted by `admin`: “We are moving things”" in scene.verdict()

    scene.world.push({"README.md": "Hello\n"})
    assert scene.gated() in ("failure", "pending")


def test_a_cause_that_was_cut_short_still_fits_the_status(scene, monkeypatch):
    def standings(*_):
        raise Unreadable("`a…` and `b…` " * 20)

    monkeypatch.setattr("reviewbot.gate.decide.standings", standings)
    assert scene.start().gated() == "failure"
    assert scene.description.startswith("No check could run: a... and b...")


def test_all_opens_a_repository_that_trips_a_bug(scene, monkeypatch):
    monkeypatch.delenv("REVIEWBOT_DEBUG")
    monkeypatch.setattr("reviewbot.gate.decide.standings", lambda *_: 1 / 0)
    scene.start().sign()
    assert scene.gated() == "failure"
    assert "ZeroDivisionError" in scene.verdict()
    scene.world.comment("admin", "/reviewbot accept all Reported")
    assert scene.gated() == "success"
