"""From the present state of a pull request to the gate's ruling. It writes nothing."""

import os
from dataclasses import dataclass, replace

from reviewbot.engine.finding import Status
from reviewbot.engine.registry import selected_ids
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.errors import BrokenFile, InputError, ServiceError, Skipped, Unreadable
from reviewbot.evidence.bundle import Request
from reviewbot.evidence.github.visit import Visit
from reviewbot.evidence.github.write import State
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.facts.files import untraced_files
from reviewbot.facts.harness import harness_changes
from reviewbot.facts.owners import needs_signoff
from reviewbot.facts.policy_edit import policy_edit
from reviewbot.facts.scope import launch_changes
from reviewbot.facts.unlisted import unlisted_uses
from reviewbot.gate.accept import ALL, Acceptances, acceptances, accepted_by, with_acceptances
from reviewbot.gate.carry import drift_since
from reviewbot.gate.facts import facts_of, policy_of
from reviewbot.gate.ruling import UNSIGNED, Ruling
from reviewbot.gate.signoffs import Standing, standings
from reviewbot.gate.statements import signoffs
from reviewbot.policy.load import shipped_policy
from reviewbot.policy.model import Policy
from reviewbot.text import listed, sentence, shortened

# The check that fails while only another owner's sign-off is missing.
_OWNERS_CHECK = "codeowner"


def decide(visit: Visit, request: Request) -> Ruling:
    """Raises `ServiceError` when GitHub failed, and `InputError` when the request is wrong."""
    _require_sound(visit, request)
    policy = shipped_policy()
    try:
        policy = policy_of(visit, request.policy)
        facts = facts_of(visit, policy, request.as_of)
        try:
            ruling = _judged(visit, request, facts)
        except Skipped:
            ruling = _checks_alone(visit, request, facts)
    except (ServiceError, Skipped):
        raise
    except (InputError, Unreadable) as error:
        ruling = _unreadable(visit, policy, str(error))
    except Exception as error:
        # A repository that trips a bug must not be locked by it either.
        if os.environ.get("REVIEWBOT_DEBUG"):
            raise
        ruling = _unreadable(visit, policy, f"reviewbot crashed with `{shortened(repr(error))}`")
    visit.require_no_outage(github_only=True)
    return ruling


def _require_sound(visit: Visit, request: Request) -> None:
    """The user's mistakes must not be published as faults of the repository."""
    if request.policy or request.only:
        selected_ids(policy_of(visit, request.policy), request.only)
    if request.comment and request.comment not in (each.key for each in signoffs(visit.github)):
        raise InputError(
            f"`{request.comment}` is not a sign-off by someone with write access. "
            "Give the URL of the pull request to judge it as it stands."
        )


def _unreadable(visit: Visit, policy: Policy, cause: str) -> Ruling:
    pull = visit.github.pull
    accepted = acceptances(visit, policy, lambda commit: commit == pull.head)
    notice = f"No check could run: {sentence(cause)}"
    shown = Verdict(pull.base, pull.head, (), (notice,))
    ruling = Ruling("failure", notice, policy.gate, shown, UNSIGNED, remarks=accepted.refused)
    if (command := accepted.holding.get(ALL)) is None:
        return replace(ruling, obstacle=cause)
    shown = replace(shown, notices=(notice, accepted_by(command)))
    description = f"Not verified, and accepted by {command.comment.author}"
    return replace(
        ruling, state="success", description=description, shown=shown, verdicts={UNSIGNED: shown}
    )


def _judged(visit: Visit, request: Request, facts: Facts) -> Ruling:
    # A layout that is not understood is reported at once, and not only after a sign-off.
    _ = facts.target, facts.head
    nothing = Verdict(facts.target_tree.commit, facts.head_tree.commit, ())
    ruling = Ruling("pending", "Awaiting a CODEOWNER's sign-off", facts.policy.gate, nothing)
    is_waived = not needs_signoff(facts)
    if is_waived and not _changes_launches(facts):
        visit.require_no_outage()
        return replace(ruling, state="success", description="No sign-off is needed")

    found = standings(visit, facts)
    accepted = acceptances(visit, facts.policy, lambda at: not drift_since(facts, visit.git, at))
    # Two launches that could not be worked out may look alike.
    visit.require_no_outage()
    judge = _Judge(visit, facts, request.only, accepted)
    verdicts, passing = judge.together([each for each in found if each.state == "current"])
    if is_waived and not passing:
        unsigned = judge.verdict(None)
        verdicts[UNSIGNED] = unsigned if visit.outside.ledger.lacking else _without_skips(unsigned)
        passing = [UNSIGNED]
    ruling = replace(ruling, verdicts=verdicts, standings=tuple(found), remarks=accepted.refused)

    stale = [each.signoff for each in found if each.state == "stale"]
    # Of verdicts that rank alike, that of the newest sign-off speaks.
    key = min(reversed(passing or verdicts), key=lambda key: _rank(verdicts[key]), default=None)
    if stale and (key is None or _blockers(verdicts[key]) == [_OWNERS_CHECK]):
        description = f"Awaiting /reviewbot confirm from {listed(each.author for each in stale)}"
        ruling = replace(ruling, description=description, key=stale[-1].key)
    elif key is not None:
        state, description = _outcome(verdicts[key])
        ruling = replace(ruling, state=state, description=description, key=key)
    return replace(ruling, shown=_shown(ruling, request, judge))


def _checks_alone(visit: Visit, request: Request, facts: Facts) -> Ruling:
    """For a replay that lacks what tells which sign-offs and acceptances count."""
    posted = (each for each in signoffs(visit.github) if request.comment in (None, each.key))
    standing = next((Standing(each, "stale") for each in reversed(list(posted))), None)
    shown = _Judge(visit, facts, request.only, Acceptances({}, ())).verdict(standing)
    return Ruling("pending", "Skipped", facts.policy.gate, shown)


def _changes_launches(facts: Facts) -> bool:
    """Or might, through a file whose effect is not known; or changes how they are judged."""
    try:
        questions = (harness_changes, launch_changes, untraced_files, unlisted_uses, policy_edit)
        return any(question(facts) for question in questions)
    except BrokenFile:
        return True


@dataclass(frozen=True)
class _Judge:
    visit: Visit
    facts: Facts
    only: tuple[str, ...] | None
    accepted: Acceptances

    def together(self, current: list[Standing]) -> tuple[dict[str, Verdict], list[str]]:
        """Each sign-off's verdict, and the keys of those that pass.

        One that is rejected covers no file for the others, so they are judged again without it.
        """
        verdicts: dict[str, Verdict] = {}
        while True:
            signers = [each.signoff.author for each in current]
            verdicts |= {each.signoff.key: self.verdict(each, *signers) for each in current}
            passing = [each for each in current if not _blockers(verdicts[each.signoff.key])]
            if len(passing) == len(current):
                return verdicts, [each.signoff.key for each in passing]
            current = passing

    def verdict(self, standing: Standing | None, *signers: str) -> Verdict:
        facts = self.facts
        if standing:
            signoff, git, target = standing.signoff, self.visit.git, facts.target_tree.commit
            then = standing.confirmed and git.commit_at(target, standing.confirmed)
            cosigners = tuple(login for login in signers if login != signoff.author)
            text = SignoffText(signoff.body, signoff.author)
            facts = facts.signed(text, cosigners, git.tree(then or target))
        return with_acceptances(run_checks(facts, self.only), self.accepted)


def _shown(ruling: Ruling, request: Request, judge: _Judge) -> Verdict:
    key = request.comment or ruling.key
    if key in ruling.verdicts:
        return ruling.verdicts[key]
    standing = next((each for each in ruling.standings if each.signoff.key == key), None)
    verdict = ruling.shown
    if request.preview:
        verdict = judge.verdict(standing if standing and standing.state == "stale" else None)
    notice = standing.reason if standing else sentence(ruling.description)
    return replace(verdict, notices=(notice, *verdict.notices))


def _without_skips(verdict: Verdict) -> Verdict:
    """What needs a sign-off to read does not apply where none is needed."""

    def settled(result: Result) -> Result:
        if result.status is Status.SKIPPED:
            return replace(result, status=Status.NA, summary="No sign-off is needed.")
        findings = (each for each in result.findings if each.status is not Status.SKIPPED)
        return replace(result, findings=tuple(findings))

    return replace(verdict, results=tuple(map(settled, verdict.results)))


def _blockers(verdict: Verdict) -> list[str]:
    return [result.id for result in verdict.results if result.blocks]


def _rank(verdict: Verdict) -> tuple[bool, bool, bool]:
    """Lowest for the verdict that says most about what stands in the way."""
    is_incomplete = _OWNERS_CHECK in _blockers(verdict)
    return is_incomplete, not verdict.is_outage, not verdict.needs_maintainer


def _outcome(verdict: Verdict) -> tuple[State, str]:
    if verdict.is_outage:
        return "error", f"A service failed during {listed(_blockers(verdict))}"
    if verdict.status is Status.FAIL:
        return "failure", f"Rejected by {listed(_blockers(verdict))}"
    if awaited := [result.id for result in verdict.results if result.needs_maintainer]:
        return "pending", f"Awaiting a maintainer's /reviewbot accept for {listed(awaited)}"
    return "success", "Verified, with warnings" if verdict.status is Status.WARN else "Verified"
