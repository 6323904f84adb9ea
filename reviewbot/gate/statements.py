"""The sign-offs and commands on a pull request, and whether they are their authors' own words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reviewbot.evidence.github.port import Comment, PullRequest
from reviewbot.markup import visible_lines
from reviewbot.signoff.comment import is_signoff
from reviewbot.signoff.quotes import with_quotes_marked

# Upstream's verifier overwrites any comment that starts with its own marker.
MARKER = "<!-- reviewbot verdict -->"

# Near misses too, so that they can be answered.
ADDRESS = re.compile(r"/review[-_ ]?bot\b", re.I)
_COMMAND = re.compile(
    rf"(?P<address>{ADDRESS.pattern}\S*)\s*(?P<verb>\S*)\s*(?P<subject>\S*)\s*(?P<rest>.*)", re.I
)
# Markdown shows a line that is indented this far as code.
_CODE_INDENT = 4


@dataclass(frozen=True)
class CommentCommand:
    """A line `/reviewbot <verb> <subject> <rest>`. The verb is empty if the address is mistyped."""

    comment: Comment
    line: str
    verb: str
    subject: str
    rest: str


def is_marked(comment: Comment) -> bool:
    """Whether it claims to be our verdict. Anyone can make that claim."""
    return comment.body.startswith(MARKER)


def forms(github: PullRequest) -> list[Comment]:
    """The filled checklists of anyone, oldest first."""
    return [each for each in _by_people(github.comments()) if is_signoff(each.body, each.author)]


def signoffs(github: PullRequest) -> list[Comment]:
    """Those of people with write access."""
    return [each for each in forms(github) if github.permission(each.author).can_write]


def commands(comments: Iterable[Comment], verb: str | None = None) -> Iterator[CommentCommand]:
    """Whoever wrote them, newest first. A quoted command, or one shown as code, is none."""
    for comment in reversed(_by_people(comments)):
        if comment.dismissed or not ADDRESS.search(comment.body):
            continue
        for line in with_quotes_marked(visible_lines(comment.body)):
            is_prose = line.kind == "prose" and line.indent < _CODE_INDENT
            if found := _COMMAND.fullmatch(line.text) if is_prose else None:
                said = _word(found["verb"]) if found["address"].lower() == "/reviewbot" else ""
                if verb in (None, said):
                    subject = _word(found["subject"])
                    yield CommentCommand(comment, line.text, said, subject, found["rest"])


def other_editor(github: PullRequest, comment: Comment) -> str | None:
    """Someone besides its author who has ever edited it. GitHub lets any writer do that."""
    editors = (edit.editor for edit in github.edits(comment))
    return next((login for login in editors if login.lower() != comment.author.lower()), None)


def why_no_writer(github: PullRequest, login: str) -> str | None:
    permission = github.permission(login)
    if permission.can_write:
        return None
    if permission.is_custom:
        role = f"their role `{permission.role}` is a custom one"
        return f"{role}, and only the built-in roles write, maintain and admin count"
    return "they have no write access"


def _word(text: str) -> str:
    return text.strip("`:.,!").lower()


def _by_people(comments: Iterable[Comment]) -> list[Comment]:
    return [each for each in comments if not each.by_bot and not is_marked(each)]
