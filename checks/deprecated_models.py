"""No submitted point is of a model, scenario, precision or arm that MODELS.md has retired."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from reviewbot.benchmarks.models.model import Deprecation, ModelUse, submission_of
from reviewbot.benchmarks.point import SCENARIOS, Point
from reviewbot.engine.finding import Finding, ask_maintainer, fail, graded, hold, warn
from reviewbot.engine.launches import gap_finding
from reviewbot.engine.settings import doubt_findings
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.models import model_list, proposed_model_list
from reviewbot.facts.scope import Affected, affected, launch_changes, submitted_points
from reviewbot.launch.speculation import drafting_launch, speculation_doubts, speculation_of
from reviewbot.policy.section import Section, Severity
from reviewbot.text import shortened

TITLE = "Deprecated models"
NOT_APPLICABLE = "No config is added or changed."
PASSED = "MODELS.md lists every submitted model and scenario as active."
CODES = {
    "deprecated": "The point is retired.",
    "unlisted-model": "The model has no row in `MODELS.md`, or its checkpoint has another prefix.",
    "unlisted-scenario": "The model's row lacks the scenario.",
    "lists-itself": "The pull request adds its own scenario to the row.",
    "unclear-row": "The model's row is not understood.",
    "no-model-list": "There is no `MODELS.md`.",
}


class UnlistedGrades(Section):
    """What it means when MODELS.md is silent."""

    KEY = "models"
    unlisted_model: Severity
    unlisted_scenario: Severity


def applies(facts: Facts) -> bool:
    return bool(submitted_points(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    if model_list(facts).path is None:
        fix = "Add one, or set `layout.models` in the policy if it has moved."
        yield warn("no-model-list", "", "The target branch has no MODELS.md to judge by.", fix)
        return
    for item in affected(facts):
        if item.submitted and item.point.scenario not in SCENARIOS and not item.head.launches:
            yield from (replace(gap_finding(gap), points=(item.point,)) for gap in item.head.gaps)
        elif item.submitted:
            it = submission_of(item.point)
            findings = [*_deprecated(facts, item, it)] or _renamed(facts, item, it)
            findings = findings or [*_doubtful(facts, item, it)]
            yield from (replace(finding, points=(item.point,)) for finding in findings)


def _deprecated(facts: Facts, item: Affected, it: ModelUse) -> Iterator[Finding]:
    drafting, plain = (
        model_list(facts).deprecation(it._replace(speculates=speculates), facts.as_of)
        for speculates in (True, False)
    )
    subject = f"`{it.prefix}` {it.precision} {it.scenario}"
    if drafting and plain:
        fix = "Remove these points. A deleted config needs a changelog entry with `retired: true`."
        yield _failure(item, subject, drafting, fix)
    elif rule := drafting or plain:
        # Only one arm is deprecated, and the launch tells which this is. Its label may not.
        launch = drafting_launch(item.head)
        drafts = speculation_of(item.head, facts.policy) is not None
        if launch is None:
            yield from map(gap_finding, item.head.gaps)
        elif doubts := speculation_doubts(launch, facts.policy):
            yield from doubt_findings(doubts)
        elif drafts == bool(drafting):
            arm = f"{subject} {'with' if drafts else 'without'} speculative decoding"
            fix = f"Turn it {'off' if drafts else 'on'} for these points, or remove them."
            yield replace(_failure(item, arm, rule, fix), where=launch.where)


def _failure(item: Affected, subject: str, rule: Deprecation, fix: str) -> Finding:
    ended = f"; its last day was {rule.since - timedelta(1)} (UTC)" if rule.since else ""
    quote = f"{rule.quote.where} says: “{shortened(rule.quote.text, 400)}”"
    message = f"{subject} is deprecated{ended}. {quote}"
    return fail("deprecated", subject, message, fix, item.point.entry.at("model-prefix"))


def _renamed(facts: Facts, item: Affected, it: ModelUse) -> list[Finding]:
    """Every rule about a model goes by its prefix, so another prefix would escape them."""
    checkpoint = item.point.model
    known = _listed_prefixes(facts).get(checkpoint.lower(), [])
    if not known or it.prefix in known:
        return []
    message = f"The target branch runs `{checkpoint}` as `{known[0]}`, and not as `{it.prefix}`."
    fix = ask_maintainer("deprecated-models", f"Use `model-prefix: {known[0]}`")
    return [hold("unlisted-model", it.prefix, message, fix, item.point.entry.at("model-prefix"))]


@fact
def _listed_prefixes(facts: Facts) -> dict[str, list[str]]:
    """By checkpoint, all that the target branch gives it, if MODELS.md has one of them."""
    found: dict[str, list[str]] = {}
    for entry in facts.base.configs.values():
        checkpoint, prefix = (str(entry.get(key)).lower() for key in ("model", "model-prefix"))
        found.setdefault(checkpoint, []).append(prefix)
    return {key: some for key, some in found.items() if any(map(model_list(facts).model, some))}


@fact
def _added_points(facts: Facts) -> set[Point]:
    changes = () if facts.audit else launch_changes(facts)
    return {run.point for change in changes for run in change.added}


def _doubtful(facts: Facts, item: Affected, it: ModelUse) -> Iterator[Finding]:
    """What MODELS.md neither retires nor plainly allows."""
    models, policy = model_list(facts), facts.policy.of(UnlistedGrades)
    puzzles = [puzzle for puzzle in models.puzzles if puzzle.selector.selects(it)]
    for puzzle in puzzles:
        words = shortened(puzzle.words, 400)
        message = f"MODELS.md says of `{it.prefix}` what reviewbot does not understand: “{words}”"
        fix = "Read it, and check that it allows this."
        # Upstream deletes the points that it retires, so only a new one is in real doubt.
        is_new = item.point in _added_points(facts)
        subject = f"{it.prefix} {words}"
        yield warn("unclear-row", subject, message, fix, puzzle.where, needs_maintainer=is_new)
    if puzzles or models.is_listed(it):
        return
    model, where = models.model(it.prefix), item.point.entry.at("model-prefix")
    if proposed_model_list(facts).is_listed(it):
        if model:
            message = f"This pull request itself lists {it.scenario} for `{it.prefix}`."
            fix = "Check that this was agreed."
            yield warn("lists-itself", f"{it.prefix} {it.scenario}", message, fix, model.row.where)
    elif model:
        quote = f"{model.row.where} says: “{shortened(model.row.text, 400)}”"
        message = f"{it.scenario} is not an active scenario of `{it.prefix}`. {quote}"
        fix = "Remove these points, or add the scenario to that row."
        subject = f"{it.prefix} {it.scenario}"
        yield graded(policy.unlisted_scenario, "unlisted-scenario", subject, message, fix, where)
    else:
        message = f"`{it.prefix}` has no row in the support matrix of {models.path}."
        fix = "Add one, or fix the prefix."
        yield graded(policy.unlisted_model, "unlisted-model", it.prefix, message, fix, where)
