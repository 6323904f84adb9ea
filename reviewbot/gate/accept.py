"""A maintainer's `/reviewbot accept`: whether it holds, and what it makes of a verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches

from reviewbot.engine import softening
from reviewbot.engine.finding import Link, Status, warn
from reviewbot.engine.merging import MERGE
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
    # Why other commands had no effect.
    refused: dict[CommentCommand, str]

    def of(self, check: str) -> CommentCommand | None:
        return self.holding.get(check) or self.holding.get(ALL)


# Whether what was said about a commit, at a moment, carries over to the head.
Holds = Callable[[str, datetime], bool]


def acceptances(visit: Visit, policy: Policy, holds: Holds) -> Acceptances:
    holding: dict[str, CommentCommand] = {}
    refused = {}
    for command in commands(visit.github.latest_comments(), "accept"):
        if command.subject in holding:
            continue
        if objection := _objection(visit, policy, holds, command):
            refused[command] = objection
        else:
            holding[command.subject] = command
    return Acceptances(holding, refused)


def _objection(visit: Visit, policy: Policy, holds: Holds, command: CommentCommand) -> str | None:
    author, moment = command.comment.author, command.comment.created_at
    if not (policy.owners.is_maintainer(author) or visit.github.permission(author).is_admin):
        is_known = author not in visit.github.unknown_people
        return "they are not a maintainer" if is_known else "their role could not be read"
    if command.subject != ALL and command.subject not in policy.checks:
        near = get_close_matches(command.subject, [ALL, *policy.checks], n=1)
        return "it names no check" + "".join(f". The nearest is `{name}`" for name in near)
    if not any(map(str.isalnum, command.rest.replace("<reason>", ""))):
        return "it gives no reason"
    if editor := other_editor(visit.github, command.comment):
        return f"`{editor}` edited it"
    if visit.github.retargeted_since(moment):
        return "the pull request has been aimed at another branch since"
    commit = written_for(visit, command.comment)
    if commit is None:
        return "its commit could not be told. Post it again with a line `Commit: <full id>`"
    if not holds(commit, moment):
        return f"what would be merged has changed since it was written, for `{commit[:12]}`"
    return None


def accepted_by(command: CommentCommand) -> str:
    return f"Accepted by `{command.comment.author}`: “{shortened(command.rest, MAX_REASON)}”"


def with_acceptances(verdict: Verdict, accepted: Acceptances) -> Verdict:
    results = (_accepted(result, accepted.of(result.id)) for result in verdict.results)
    return replace(verdict, results=tuple(results))


def _accepted(result: Result, command: CommentCommand | None) -> Result:
    # No word of a maintainer's tells what a conflict will be resolved to.
    if command is None or result.id == MERGE or not (result.blocks or result.needs_maintainer):
        return result
    links = (Link("comment", command.comment.url),)
    record = warn("accepted", "", accepted_by(command), links=links)
    findings = map(softening.accepted, result.findings)
    summary = f"{record.message} {result.summary}"
    return replace(result, status=Status.WARN, summary=summary, findings=(record, *findings))
