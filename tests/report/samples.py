"""A verdict that is put together by hand."""

from reviewbot.engine.finding import Finding, Link, Origin, Status
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.facts.scope import launch_changes
from reviewbot.location import Location
from tests.support.repo import PROJECT, RECIPE, edited, facts_of

FACTS = facts_of(PROJECT, edited(PROJECT, RECIPE, "0.85", "0.9"))
FAILURE = Finding(
    Status.FAIL,
    "The cache is `fp8`.",
    "Remove it.",
    Location("a b.yaml", 7),
    FACTS.head.points,
    origin=Origin.NEW,
    table=(("Setting", "This PR"), ("`kv`", "`fp8`")),
    links=(Link("recipe", "https://example.com/r"),),
)


def result(number, *findings, **fields):
    blank = Result(f"check-{number}", number, f"Title {number}", Status.PASS, "", **fields)
    return concluded(blank, findings, "Fine.")


VERDICT = Verdict(
    base="b" * 40,
    head="a" * 40,
    results=(result(0), result(1, Finding(Status.WARN, "Hm.")), result(3, FAILURE)),
    not_covered="code quality",
    signer="nvidia-owner",
    changes=launch_changes(FACTS),
)
