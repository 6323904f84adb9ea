"""A maintainer's `/reviewbot accept`: whether it holds, and what it makes of a verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from reviewbot.engine import softening
from reviewbot.engine.finding import Link, Status, warn
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.evidence.github.visit import Visit
from reviewbot.gate.binding import written_for
from reviewbot.gate.statements import CommentCommand, commands, other_editor
from reviewbot.policy.model import Policy
from reviewbot.text import shortened

ALL = "all"
MAX_REASON = 400


@dataclass(frozen=True)
class Acceptances:
    # By check id, or `all`.
    holding: dict[str, CommentCommand]
    # Why other commands of people with write access had no effect, newest first.
    refused: tuple[str, ...]

    def of(self, check: str) -> CommentCommand | None:
        return self.holding.get(check) or self.holding.get(ALL)


def acceptances(visit: Visit, policy: Policy, holds: Callable[[str], bool]) -> Acceptances:
    """`holds` says whether what was said about a commit carries over to the head."""
    holding: dict[str, CommentCommand] = {}
    refused = []
    for command in commands(visit.github, "accept"):
        if command.subject in holding:
            continue
        author = command.comment.author
        permission = visit.github.permission(author)
        objection = None
        if permission.is_admin or policy.owners.is_maintainer(author):
            if not (objection := _objection(visit, policy, holds, command)):
                holding[command.subject] = command
        elif permission.can_write:
            objection = "they are not a maintainer"
        if objection:
            said = f"`/reviewbot accept {shortened(command.subject, 40)}` by `{author}`"
            refused.append(f"{said} has no effect: {objection}.")
    return Acceptances(holding, tuple(dict.fromkeys(refused)))


def _objection(
    visit: Visit, policy: Policy, holds: Callable[[str], bool], command: CommentCommand
) -> str | None:
    if command.subject != ALL and command.subject not in policy.checks:
        return "it names no check"
    if not any(map(str.isalnum, command.rest.replace("<reason>", ""))):
        return "it gives no reason"
    if editor := other_editor(visit.github, command.comment):
        return f"`{editor}` edited it"
    if visit.github.retargeted_since(command.comment.created_at):
        return "the pull request has been aimed at another branch since"
    commit = written_for(visit, command.comment)
    if commit is None:
        return "its commit could not be told. Post it again with a line `Commit: <full id>`"
    return None if holds(commit) else f"the pull request has changed since `{commit[:12]}`"


def accepted_by(command: CommentCommand) -> str:
    return f"Accepted by `{command.comment.author}`: “{shortened(command.rest, MAX_REASON)}”"


def with_acceptances(verdict: Verdict, accepted: Acceptances) -> Verdict:
    results = (_accepted(result, accepted.of(result.id)) for result in verdict.results)
    return replace(verdict, results=tuple(results))


def _accepted(result: Result, command: CommentCommand | None) -> Result:
    if command is None or not (result.blocks or result.needs_maintainer):
        return result
    links = (Link("comment", command.comment.url),)
    record = warn("accepted", "", accepted_by(command), links=links)
    findings = map(softening.accepted, result.findings)
    summary = f"{record.message} {result.summary}"
    return replace(result, status=Status.WARN, summary=summary, findings=(record, *findings))
