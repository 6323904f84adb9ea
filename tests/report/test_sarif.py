"""What code scanning needs of an upload."""

import json

from reviewbot.engine.finding import Status, fail
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.location import Location
from reviewbot.report.sarif import verdict_sarif

MEANINGS = {"patch": "A file is patched."}


def run_of(*findings):
    result = Result("patches", 10, "Patches", Status.FAIL, "", findings, meanings=MEANINGS)
    return json.loads(verdict_sarif(Verdict("b", "a", (result,))))["runs"][0]


def test_a_rule_has_a_description_and_help():
    (rule,) = run_of(fail("patch", "", "Patched."))["tool"]["driver"]["rules"]
    assert all("patches" in rule[key]["text"] for key in ("fullDescription", "help"))


def test_a_rule_says_what_its_code_means():
    (rule,) = run_of(fail("patch", "", "Patched."))["tool"]["driver"]["rules"]
    assert rule["fullDescription"]["text"].startswith("A file is patched. ")


def test_two_places_of_one_cause_are_two_alerts():
    results = run_of(*(fail("patch", "x", "Patched.", "", Location("a", n)) for n in (1, 5)))
    hashes = {it["partialFingerprints"]["primaryLocationLineHash"] for it in results["results"]}
    assert len(hashes) == 2


def test_a_backslash_cannot_undo_the_escape_of_a_link():
    (result,) = run_of(fail("patch", "", r"\[here\](1)"))["results"]
    assert result["message"]["text"] == r"\\\[here\\\](1)"
