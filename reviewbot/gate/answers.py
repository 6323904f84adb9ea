"""What the comment tells people whose command or sign-off had no effect."""

from collections.abc import Iterator, Sequence
from itertools import islice

from reviewbot.evidence.github.visit import Visit
from reviewbot.gate.accept import Acceptances
from reviewbot.gate.binding import named_commit
from reviewbot.gate.signoffs import Standing
from reviewbot.gate.statements import CommentCommand, commands, forms, other_editor, why_no_writer
from reviewbot.text import shortened

# Of each kind, the newest.
MAX_ANSWERS = 5

_USAGE = (
    "it is no command. There are `/reviewbot confirm <commit>`, `/reviewbot accept <check> "
    "<reason>`, `/reviewbot draft` and `/reviewbot recheck`"
)


def command_answers(
    visit: Visit, standings: Sequence[Standing] | None, accepted: Acceptances
) -> list[str]:
    """A mistake is forgotten once its author has given a later command that works.

    `standings` is None where the sign-offs could not be judged.
    """
    answers: dict[str, None] = {}
    succeeded: dict[str, CommentCommand] = {}
    for command in commands(visit.github.latest_comments()):
        author = command.comment.author
        if author in succeeded and succeeded[author].comment != command.comment:
            continue
        if objection := accepted.refused.get(command) or _objection(visit, standings, command):
            line = shortened(command.line.replace("`", ""), 60)
            answers[f"`{line}` by `{author}` has no effect: {objection}."] = None
        elif command.verb != "recheck":
            succeeded[author] = command
        if len(answers) == MAX_ANSWERS:
            break
    return list(answers)


def signoff_answers(visit: Visit) -> Iterator[str]:
    github = visit.github
    authors = dict.fromkeys(form.author for form in reversed(forms(github)))
    refused = ((login, why) for login in authors if (why := why_no_writer(github, login)))
    for login, why in islice(refused, MAX_ANSWERS):
        yield f"The sign-off by `{login}` does not count: {why}."


def _objection(
    visit: Visit, standings: Sequence[Standing] | None, command: CommentCommand
) -> str | None:
    comment = command.comment
    if command.verb in ("accept", "recheck"):
        return None
    if command.verb not in ("confirm", "draft"):
        return _USAGE
    if (
        (why := why_no_writer(visit.github, comment.author))
        or command.verb == "draft"
        or standings is None
    ):
        return why
    signed = (each for each in standings if each.signoff.author.lower() == comment.author.lower())
    if (standing := next(signed, None)) is None:
        return "they have no sign-off to confirm"
    if standing.signoff.created_at > comment.created_at:
        return None
    if editor := other_editor(visit.github, comment):
        return f"`{editor}` edited it"
    if named_commit(visit, command.subject, comment.created_at) is None:
        return f"it names no commit of this pull request. The head is `{visit.github.pull.head}`"
    return None
