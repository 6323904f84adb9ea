"""Which sign-offs count for the head, and why the others do not."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from reviewbot.evidence.github.port import Comment
from reviewbot.evidence.github.visit import Visit
from reviewbot.facts.core import Facts
from reviewbot.gate.binding import named_commit, written_for
from reviewbot.gate.carry import ChangesSinceSignoff, drift_since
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
    """Of every sign-off, oldest first. Only the newest of each signer can count."""
    posted = signoffs(visit.github)
    newest = {signoff.author.lower(): signoff for signoff in posted}
    return [
        _standing(visit, facts, signoff)
        if signoff is newest[signoff.author.lower()]
        else Standing(
            signoff, "withdrawn", f"`{signoff.author}` has since posted another sign-off."
        )
        for signoff in posted
    ]


def _standing(visit: Visit, facts: Facts, signoff: Comment) -> Standing:
    if signoff.dismissed:
        return Standing(signoff, "withdrawn", "The review that held this sign-off was dismissed.")
    if editor := other_editor(visit.github, signoff):
        reason = (
            f"`{editor}` edited this sign-off, so it is void. `{signoff.author}` can post anew."
        )
        return Standing(signoff, "void", reason)
    confirmation = _confirmation(visit, signoff)
    commit, moment = confirmation or (written_for(visit, signoff), signoff.created_at)
    if commit is None:
        reason = "The commit that this sign-off was written for could not be told."
        return Standing(signoff, "stale", reason, moment)
    origin = f"This sign-off was {'confirmed' if confirmation else 'written'} for `{commit[:12]}`"
    if visit.github.retargeted_since(moment):
        reason = f"{origin}, and the pull request has been aimed at another branch since."
        return Standing(signoff, "stale", reason, moment)
    if drift := drift_since(facts, visit.git, commit):
        reason = f"{origin}, and the pull request has changed since."
        return Standing(signoff, "stale", reason, moment, drift)
    carried = f"{origin}. The pull request's own code and launches are the same since."
    return Standing(signoff, "current", "" if commit == facts.head_tree.commit else carried, moment)


def _confirmation(visit: Visit, signoff: Comment) -> tuple[str, datetime] | None:
    """The commit and the time of the signer's newest sound `/reviewbot confirm`."""
    for command in commands(visit.github, "confirm"):
        comment = command.comment
        if comment.author.lower() == signoff.author.lower() and (
            comment.created_at >= signoff.created_at
        ):
            commit = named_commit(visit, command.subject, comment.created_at)
            if commit and not other_editor(visit.github, comment):
                return commit, comment.created_at
    return None
