"""From the present state of a pull request to the gate's ruling. It writes nothing."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from reviewbot.engine.finding import Status, ask_maintainer
from reviewbot.engine.registry import selected_ids
from reviewbot.engine.steps import Actor, Step
from reviewbot.engine.verdict import Verdict
from reviewbot.errors import BrokenFile, InputError, ServiceError, Skipped, Unreadable
from reviewbot.evidence.bundle import Request
from reviewbot.evidence.github.visit import Visit
from reviewbot.evidence.github.write import State
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.facts.files import untraced_files
from reviewbot.facts.harness import harness_changes
from reviewbot.facts.owners import duties, needs_signoff
from reviewbot.facts.policy_edit import policy_edit
from reviewbot.facts.scope import launch_changes
from reviewbot.facts.unlisted import unlisted_uses
from reviewbot.gate.accept import ALL, Acceptances, acceptances, accepted_by
from reviewbot.gate.answers import command_answers, signoff_answers
from reviewbot.gate.carry import drift_since
from reviewbot.gate.facts import facts_of, policy_of, target_at
from reviewbot.gate.judge import OWNERS_CHECK, Judge, blockers, deciding
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.signoffs import Standing, standings
from reviewbot.gate.statements import commands, signoffs
from reviewbot.policy.load import shipped_policy
from reviewbot.policy.model import Policy
from reviewbot.report.draft import draft_of
from reviewbot.text import listed, sentence, shortened

# What only the checks need, so that `accept all` can do without it.
_RESULTS = ("github jobs", "github artifact", "github run ")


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
    _require_no_outage(visit, ("github ", "git "), excused=_RESULTS)
    return _with_unknown_people(ruling, visit, request)


def _require_sound(visit: Visit, request: Request) -> None:
    """The user's mistakes must not be published as faults of the repository."""
    if request.policy or request.only:
        selected_ids(policy_of(visit, request.policy), request.only)
    if request.comment and request.comment not in (each.key for each in signoffs(visit.github)):
        raise InputError(
            f"`{request.comment}` is not a sign-off by someone with write access. "
            "Give the URL of the pull request to judge it as it stands."
        )


def _changes_launches(facts: Facts) -> bool:
    """Or might, through a file whose effect is not known; or changes how they are judged."""
    try:
        questions = (harness_changes, launch_changes, untraced_files, unlisted_uses, policy_edit)
        return any(question(facts) for question in questions)
    except BrokenFile:
        return True


def _outcome(verdict: Verdict) -> tuple[State, str]:
    if verdict.is_outage:
        return "error", f"A service failed during {listed(blockers(verdict))}"
    if verdict.status is Status.FAIL:
        return "failure", f"Rejected by {listed(blockers(verdict))}"
    if awaited := [result.id for result in verdict.results if result.needs_maintainer]:
        return "pending", f"Awaiting a maintainer's /reviewbot accept for {listed(awaited)}"
    return "success", "Verified, with warnings" if verdict.status is Status.WARN else "Verified"


def _require_no_outage(
    visit: Visit, kinds: tuple[str, ...] = ("",), excused: tuple[str, ...] = ()
) -> None:
    for question, reason in visit.outages().items():
        if question.startswith(kinds) and not question.startswith(excused):
            raise ServiceError(reason)


def _with_unknown_people(ruling: Ruling, visit: Visit, request: Request) -> Ruling:
    if not (people := listed(f"`{login}`" for login in sorted(visit.github.unknown_people))):
        return ruling
    cause = (
        f"This token may not read the repository's permissions, so those of {people} are unknown"
    )
    if not request.preview:
        raise ServiceError(cause)
    notice = f"{cause}. They were taken to have write access, and to be no admins."
    preview = replace(ruling.shown, notices=(*ruling.shown.notices, notice))
    if ruling.state == "success":
        ruling = replace(ruling, state="pending", description="Who may sign could not be read")
    return replace(ruling, preview=preview)


def _unreadable(visit: Visit, policy: Policy, cause: str) -> Ruling:
    pull = visit.github.pull
    accepted = acceptances(visit, policy, lambda commit, _: commit == pull.head)
    notice = f"No check could run: {sentence(cause)}"
    verdict = Verdict(pull.base, pull.head, ())
    if command := accepted.holding.get(ALL):
        verdict = replace(verdict, notices=(notice, accepted_by(command)))
        description = f"Not verified, and accepted by {command.comment.author}"
        return Ruling("success", description, policy.gate, verdict)
    return Ruling(
        "failure",
        notice,
        policy.gate,
        verdict,
        steps=(Step(notice, Actor.MAINTAINER, ask_maintainer(ALL, "Mend that"), rejects=True),),
        notes=tuple(command_answers(visit, None, accepted)),
        preview=replace(verdict, notices=(notice,)),
        obstacle=cause,
    )


def _judged(visit: Visit, request: Request, facts: Facts) -> Ruling:
    # A layout that is not understood is reported at once, and not only after a sign-off.
    _ = facts.target, facts.head
    is_waived = not needs_signoff(facts)
    if is_waived and not facts.conflicts and not _changes_launches(facts):
        _require_no_outage(visit)
        nothing = Verdict(facts.target_tree.commit, facts.head_tree.commit, ())
        return Ruling(
            "success", "No sign-off is needed", facts.policy.gate, nothing, is_silent=True
        )

    def holds(commit: str, moment: datetime) -> bool:
        # A maintainer accepts what they saw, and not what the target branch later made of it.
        return not drift_since(visit, facts, commit, target_at(visit, moment))

    found, accepted = standings(visit, facts), acceptances(visit, facts.policy, holds)
    excused = _RESULTS if ALL in accepted.holding else ()
    # Two launches that could not be worked out may look alike.
    _require_no_outage(visit, excused=excused)
    judge = Judge(visit, facts, request.only, accepted)
    verdicts = judge.together([each for each in found if each.state == "current"])
    ruling = _ruling(judge, found, verdicts, is_waived)
    _require_no_outage(visit, _RESULTS, excused)
    notes = (
        *_about_signoffs(found, verdicts, ruling),
        *signoff_answers(visit),
        *command_answers(visit, found, accepted),
    )
    # Upstream's verifier can take a form in a person's comment for their sign-off, even in a fence.
    ruling = replace(ruling, notes=notes, form="" if request.preview else _form(visit, facts))
    return replace(ruling, preview=_preview(ruling, request, judge, found, verdicts))


def _ruling(
    judge: Judge, found: Sequence[Standing], verdicts: dict[str, Verdict], is_waived: bool
) -> Ruling:
    policy, verdict = judge.facts.policy.gate, deciding(verdicts.values())
    if is_waived and (verdict is None or blockers(verdict)):
        verdict = judge.waived()
        return Ruling(*_outcome(verdict), policy, verdict)
    stale = [each for each in found if each.state == "stale"]
    command = f"/reviewbot confirm {judge.facts.head_tree.commit}"
    action = f"If it holds for the head too, comment `{command}`."
    steps = tuple(Step(it.reason, Actor.SIGNER, action, (it.signoff.author,)) for it in stale)
    if stale and (verdict is None or blockers(verdict) == [OWNERS_CHECK]):
        # As it would stand once confirmed, so that all else that is needed is said now.
        verdict = judge.verdict(stale[-1], [it for it in found if it.state in ("current", "stale")])
        signers = listed(each.signoff.author for each in stale)
        description = _besides(f"Awaiting /reviewbot confirm from {signers}", verdict)
        return Ruling("pending", description, policy, verdict, steps, drift=stale[-1].drift)
    if verdict:
        is_lacking = OWNERS_CHECK in blockers(verdict)
        return Ruling(*_outcome(verdict), policy, verdict, steps if is_lacking else ())
    verdict = judge.verdict(None)
    description = _besides("Awaiting a CODEOWNER's sign-off", verdict)
    return Ruling("pending", description, policy, verdict, tuple(_signoffs_needed(judge.facts)))


def _besides(awaited: str, verdict: Verdict) -> str:
    return f"{awaited}; blocked by {listed(names)}" if (names := blockers(verdict)) else awaited


def _signoffs_needed(facts: Facts) -> Iterator[Step]:
    specific = [duty for duty in duties(facts) if not duty.rule.is_default]
    action = "Comment `/reviewbot draft` to get the filled checklist here, then post it."
    for duty in specific or duties(facts):
        files = listed((f"`{path}`" for path in duty.paths), most=3)
        owners = listed((f"`{owner}`" for owner in duty.signers), most=12)
        yield Step(f"No owner of {files} has signed off. They are {owners}.", Actor.SIGNER, action)


def _about_signoffs(
    found: Sequence[Standing], verdicts: dict[str, Verdict], ruling: Ruling
) -> Iterator[str]:
    """What the verdict that speaks, and the steps, leave unsaid."""
    asked = {step.cause for step in ruling.steps}
    for standing in found:
        if standing.reason and standing.reason not in asked:
            yield standing.reason
        verdict = verdicts.get(standing.signoff.key, ruling.verdict)
        if own := [name for name in blockers(verdict) if name not in blockers(ruling.verdict)]:
            checks = listed(f"`{name}`" for name in own)
            yield f"The sign-off by `{standing.signoff.author}` does not pass {checks}."


def _form(visit: Visit, facts: Facts) -> str:
    """For the last writer who asked for one, until they have signed."""
    github = visit.github
    asked = (command.comment for command in commands(github.comments(), "draft"))
    if request := next((each for each in asked if github.permission(each.author).can_write), None):
        own = [each for each in signoffs(github) if each.author == request.author]
        if not own or own[-1].created_at < request.created_at:
            earlier = SignoffText(own[-1].body if own else "", request.author)
            return draft_of(facts, earlier).text
    return ""


def _preview(
    ruling: Ruling,
    request: Request,
    judge: Judge,
    found: Sequence[Standing],
    verdicts: dict[str, Verdict],
) -> Verdict | None:
    """A report in which every check passes must still say that no sign-off counts."""
    if request.comment in verdicts:
        return verdicts[request.comment]
    verdict, notices = ruling.verdict, [step.cause for step in ruling.steps]
    if request.comment:
        standing = next((each for each in found if each.signoff.key == request.comment), None)
        verdict = judge.verdict(standing if standing and standing.state == "stale" else None)
        notices = [standing.reason if standing else "Its author has since posted another sign-off."]
    return replace(verdict, notices=(*notices, *verdict.notices)) if notices else None


def _checks_alone(visit: Visit, request: Request, facts: Facts) -> Ruling:
    """For a replay that lacks what tells which sign-offs and acceptances count."""
    posted = (each for each in signoffs(visit.github) if request.comment in (None, each.key))
    standing = next((Standing(each, "stale") for each in reversed(list(posted))), None)
    verdict = Judge(visit, facts, request.only, Acceptances({}, {})).verdict(standing)
    return Ruling("pending", "Skipped", facts.policy.gate, verdict)
