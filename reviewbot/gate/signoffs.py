"""Which sign-offs count for the head, and why the others do not."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from reviewbot.errors import Unreadable
from reviewbot.evidence.github.port import Comment
from reviewbot.evidence.github.visit import Visit
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.scope import needs_sweep
from reviewbot.facts.runs.sweeps import sweep
from reviewbot.gate.binding import named_commit, renewal, written_for
from reviewbot.gate.carry import ChangesSinceSignoff, drift_since
from reviewbot.gate.facts import target_at
from reviewbot.gate.statements import commands, other_editor, signoffs


@dataclass(frozen=True)
class Standing:
    signoff: Comment
    state: Literal["current", "stale", "void", "withdrawn"]
    # A sentence on why it does not count as it is, or on how it came to.
    reason: str = ""
    # When its signer last stood behind it.
    confirmed: datetime | None = None
    drift: ChangesSinceSignoff = field(default_factory=ChangesSinceSignoff)


def standings(visit: Visit, facts: Facts) -> list[Standing]:
    """Of the newest sign-off of each signer, oldest first."""
    posted = signoffs(visit.github)
    newest = {signoff.author.lower(): signoff for signoff in posted}
    return [_standing(visit, facts, each) for each in posted if each in newest.values()]


def _standing(visit: Visit, facts: Facts, signoff: Comment) -> Standing:
    subject = f"The sign-off by `{signoff.author}`"
    if signoff.dismissed:
        return Standing(signoff, "withdrawn", f"{subject} is withdrawn: its review was dismissed.")
    if editor := other_editor(visit.github, signoff):
        reason = f"{subject} is void, since `{editor}` edited it. They can post a new one."
        return Standing(signoff, "void", reason)
    confirmation = _confirmation(visit, signoff)
    if _objects_since(visit, signoff, confirmation[1] if confirmation else signoff.created_at):
        reason = f"{subject} is withdrawn: they requested changes. `/reviewbot confirm` renews it."
        return Standing(signoff, "withdrawn", reason)
    renewals = filter(None, [confirmation, renewal(visit, facts, signoff)])
    renewed = max(renewals, key=lambda each: each[1], default=None)
    commit, moment = renewed or (written_for(visit, signoff), signoff.created_at)
    if commit is None:
        reason = f"{subject} names no commit, and the push before it cannot be dated."
        return Standing(signoff, "stale", reason, moment)
    origin = f"{subject} was {'renewed' if renewed else 'written'} for `{commit[:12]}`"
    if visit.github.retargeted_since(moment):
        reason = f"{origin}, and the pull request has been aimed at another branch since."
        return Standing(signoff, "stale", reason, moment)
    if commit == facts.head_tree.commit:
        return Standing(signoff, "current", "", moment)
    if drift := _drift(visit, facts, commit, moment):
        reason = f"{origin}, and the pull request has changed since."
        return Standing(signoff, "stale", reason, moment, drift)
    carried = f"{origin}. The pull request's own code and launches are the same since."
    return Standing(signoff, "current", carried, moment)


def _drift(visit: Visit, facts: Facts, commit: str, moment: datetime) -> ChangesSinceSignoff:
    """What the target branch changes is for `sweep` to judge, until a later commit is swept."""
    target = visit.github.target
    drift = drift_since(visit, facts, commit, target)
    if drift or (then := target_at(visit, moment)) == target:
        return drift
    try:
        passed = sweep(facts) if needs_sweep(facts) else None
    except Unreadable:
        return drift
    is_later = passed and passed.commit not in visit.git.commits_between(target, commit)
    return drift_since(visit, facts, commit, then) if is_later else drift


def _objects_since(visit: Visit, signoff: Comment, moment: datetime) -> bool:
    """A review that holds the sign-off itself counts too."""
    own = (c for c in visit.github.comments() if c.author.lower() == signoff.author.lower())
    return any(each.objects and each.created_at >= moment for each in own)


def _confirmation(visit: Visit, signoff: Comment) -> tuple[str, datetime] | None:
    """The commit and the time of the signer's newest sound `/reviewbot confirm`."""
    for command in commands(visit.github.comments(), "confirm"):
        comment = command.comment
        if comment.author.lower() == signoff.author.lower() and (
            comment.created_at >= signoff.created_at
        ):
            commit = named_commit(visit, command.subject, comment.created_at)
            if commit and not other_editor(visit.github, comment):
                return commit, comment.created_at
    return None
