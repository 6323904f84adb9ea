"""A pull request that edits the policy."""

import pytest

from reviewbot.location import Location
from reviewbot.policy.load import REPOSITORY_POLICY as POLICY
from tests.support.repo import PROJECT, judge

RULE = "checks: {house: {number: 30, limits: {knob: {effect: is unfair, at-most: 2}}}}"
PARENT = ".github/team.yaml"


def edit(before, after, path=POLICY, others=None):
    base = PROJECT | (others or {}) | {path: before}
    return judge("coverage", base, base | {path: after})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, "version: 1\n# checks: {pareto: null}"),
        (None, "checks:\n  engine-patches:\n    # advisory: true"),
        (None, "checks: {evals: {advisory: false, enabled: true}}"),
        (None, "extends: strict"),
        (None, "not-covered: code quality"),
        (None, "checks: {pareto: {advisory: false}, metrics: {starts: 2026-01-01}}"),
        (None, "checks: {metrics: {starts: null, limits: {knob: {effect: hides them}}}}"),
        (None, RULE),
        (RULE, RULE.replace("is unfair", "is not fair")),
        ("checks: {sweep: null}", None),
        ("checks: [broken", "version: 1"),
    ],
)
def test_an_edit_that_softens_nothing_passes(before, after):
    result = edit(before, after)
    assert (result.status, result.codes) == ("pass", [])


@pytest.mark.parametrize(
    ("before", "after", "key"),
    [
        (None, "checks: {sweep: null}", "checks.sweep"),
        (None, "checks: {sweep: {enabled: false}}", "checks.sweep.enabled"),
        (None, "checks: {sweep: {advisory: true}}", "checks.sweep.advisory"),
        (None, "checks: {sweep: {starts: 2030-01-01}}", "checks.sweep.starts"),
        (None, "checks: {metrics: {starts: 2030-01-01}}", "checks.metrics.starts"),
        (None, "checks: {pareto: {awaits-maintainer: false}}", "checks.pareto.awaits-maintainer"),
        (None, "owners: {maintainers: [author]}", "owners.maintainers"),
        (None, "metrics: {frameworks: []}", "metrics.frameworks"),
        (None, "drafts: {missing-evidence: pass}", "drafts.missing-evidence"),
        (None, "coverage: {keys: {recipe: {fix: inert}}}", "coverage.keys.recipe.fix"),
        (RULE, RULE.replace("at-most: 2", "at-most: 3"), "checks.house.limits.knob.at-most"),
        (RULE, None, "checks.house"),
        (
            "coverage: {files: {a*: inert, ab: idle}}",
            "coverage: {files: {ab: idle, a*: inert}}",
            "coverage.files",
        ),
    ],
)
def test_an_edit_that_may_soften_a_check_is_held(before, after, key):
    (found,) = edit(before, after).findings
    assert (found.code, found.subject, found.needs_maintainer) == ("softer-policy", key, True)
    assert found.where.path == POLICY


@pytest.mark.parametrize(
    ("text", "line"), [("version: 1\nchecs: {}", 2), ("checks: {absent: {number: 30}}", 0)]
)
def test_a_policy_that_does_not_load_fails(text, line):
    result = edit(None, text)
    assert (result.status, result.codes) == ("fail", ["coverage/broken-policy"])
    assert result.findings[0].where == Location(POLICY, line)


def test_a_file_that_the_policy_extends_counts_too():
    child = {POLICY: "extends: team.yaml"}
    (found,) = edit("{}", "\nchecks: {sweep: {advisory: true}}", PARENT, child).findings
    assert (found.code, found.where) == ("softer-policy", Location(PARENT, 2))
    assert edit("{}", None, PARENT, child).codes == ["coverage/broken-policy"]
    assert edit("{}", "extends: strict", PARENT, child).codes == []
