"""Every fix can be followed: a faulty change that is mended in the fix's own words passes."""

import re
from pathlib import Path

import pytest

from reviewbot.engine.finding import COMMON_CODES
from reviewbot.engine.steps import steps_of
from tests.conftest import SHIPPED_CHECKS
from tests.fixes import changelogs, launches, signoffs, sweeps
from tests.fixes.pull import Pull

CASES = [*launches.CASES, *changelogs.CASES, *sweeps.CASES, *signoffs.CASES]

# A fix must not trade one fault for another, so these judge every mended change too.
LOCAL_CHECKS = (
    "upstream-images", "deprecated-models", "architecture", "chat-template", "engine-patches",
    "golden-al", "append-only", "draft-precision", "metrics", "consistency", "model-precision",
    "coverage",
)  # fmt: skip

# Under both shipped policies, these only ever warn or hold.
NEVER_BLOCK = {
    "sweep": "plumbing other-run started-by-hand own-harness evals-only",
    "evals": "no-evals zero-bar unevaluated-kernel no-published",
    "recipe-match": "minor-differences unknown-page-keys unproven-mismatch",
    "reuse-command": "missing unusable-label",
    "checklist": "explained disclaimed unclear reported-veto",
    "upstream-images": "unknown-publisher floating-tag branch-image",
    "deprecated-models": "unlisted-model lists-itself unclear-row no-model-list",
    "architecture": "unknown-edit rewrites-weights eval-server-differs eval-patches-differ "
    "eval-server-unknown evidence-linked",
    "engine-patches": "changes-what-runs adds-to-image waived unneeded-waiver harness-change",
    "golden-al": "adaptive other-conditions",
    "draft-precision": "rewrites-weights patches-draft unlisted-draft storage-unread "
    "unexplained-conversion",
    "pareto": "short-frontier no-results few-points regression frontier-loss no-published",
    "description": "wrong-claim unknown-config too-many-claims untold-change",
    "metrics": "left-to-default",
    "consistency": "unlabelled-draft repeated-key shared-name video-not-asked "
    "absent-offload other-offload",
    "model-precision": "unproven-engine",
    "accuracy": "evidence-linked lowered-checkpoint recorded-veto reported-veto",
    "coverage": "unused-file softer-policy",
}
# Safeguards that no known input reaches: the resolvers report such a launch first, as `unreadable`.
UNREACHABLE = {"chat-template/no-client", "upstream-images/unknown-image"}
# Both shipped policies make its check advisory, so it is a hold.
ADVISORY = {"pareto/removed-frontier"}
# The last two block, but one is a third party's and the other a bug of reviewbot's.
COMMON_WITHOUT_A_CASE = {"verified", "skipped", "accepted", "unlisted", "violation", "crash"}


def code_of(step):
    return step.problem and step.problem.result.code_of(step.problem.finding)


@pytest.mark.parametrize("case", CASES, ids=[case.code for case in CASES])
def test_following_the_fix_passes(case, request):
    check = case.code.partition("/")[0]
    pull = Pull(case.given, request.getfixturevalue)
    pull.make(case.fault)
    steps = steps_of(faulty := pull.verdict([check]))
    assert faulty.results[0].blocks
    assert case.code in map(code_of, steps), steps
    actor, action = next((one.actor, one.action) for one in steps if code_of(one) == case.code)
    assert actor == case.actor
    said = re.search("(.+?)".join(map(re.escape, case.words.split("…"))), action)
    assert said, action

    pull.make(case.remedy(*said.groups()) if said.groups() else case.remedy)
    mended = pull.verdict({check, *LOCAL_CHECKS})
    left = [(step.actor, step.rejects, code_of(step), step.cause) for step in steps_of(mended)]
    assert [each[:2] for each in left] == [("maintainer", False)] * case.is_held, left
    (result,) = (result for result in mended.results if result.id == check)
    assert result.status != "skipped"
    assert case.is_held or case.code not in result.codes


@pytest.mark.parametrize("check", sorted(SHIPPED_CHECKS.names))
def test_each_code_has_a_case_or_never_blocks(check):
    module = SHIPPED_CHECKS[check].load()
    tried = {case.code for case in CASES} | UNREACHABLE | ADVISORY
    untried = {code for code in module.CODES if f"{check}/{code}" not in tried}
    advice = "Add a `Case` for a code that can block, and list any other in `NEVER_BLOCK`."
    assert untried == set(NEVER_BLOCK.get(check, "").split()), advice


@pytest.mark.parametrize("check", NEVER_BLOCK)
def test_no_code_that_is_listed_as_never_blocking_is_given_as_a_failure(check):
    main = Path(SHIPPED_CHECKS[check].load().__file__)
    files = main.parent.glob("*.py") if main.name == "__init__.py" else [main]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    failing = re.findall(r'\b(?:fail|unverified)\(\s*"([\w-]+)"', source)
    assert not set(failing) & set(NEVER_BLOCK[check].split())


def test_each_common_code_that_blocks_has_a_case():
    tried = {case.code.partition("/")[2] for case in CASES}
    assert set(COMMON_CODES) - tried == COMMON_WITHOUT_A_CASE
