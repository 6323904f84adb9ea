"""The sign-offs and commands on a pull request, and whether they are their authors' own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewbot.evidence.github.port import Comment, PullRequest
from reviewbot.markup import visible_lines
from reviewbot.report.markdown import marker
from reviewbot.signoff.comment import is_signoff
from reviewbot.signoff.quotes import with_quotes_marked

_MARKER = re.compile(re.escape(marker("KEY")).replace("KEY", r"([\w-]+)"))
_COMMAND = re.compile(r"/reviewbot\s+(?P<verb>\S+)\s*(?P<subject>\S*)\s*(?P<rest>.*)", re.I)
# Markdown shows a line that is indented this far as code.
_CODE_INDENT = 4


@dataclass(frozen=True)
class CommentCommand:
    """A line `/reviewbot <verb> <subject> <rest>`."""

    comment: Comment
    verb: str
    subject: str
    rest: str


def marked_key(comment: Comment) -> str | None:
    """The sign-off that a comment claims to be the verdict on. Anyone can make that claim."""
    found = _MARKER.match(comment.body)
    return found[1] if found else None


def signoffs(github: PullRequest) -> list[Comment]:
    """Those of people with write access, oldest first."""
    return [
        comment
        for comment in _by_people(github)
        if is_signoff(comment.body, comment.author) and github.permission(comment.author).can_write
    ]


def commands(github: PullRequest, verb: str) -> Iterator[CommentCommand]:
    """Whoever wrote them, newest first. A quoted command, or one shown as code, is none."""
    for comment in reversed(_by_people(github)):
        if comment.dismissed or "/reviewbot" not in comment.body.lower():
            continue
        for line in with_quotes_marked(visible_lines(comment.body)):
            is_prose = line.kind == "prose" and line.indent < _CODE_INDENT
            found = _COMMAND.fullmatch(line.text) if is_prose else None
            if found and found["verb"].lower() == verb:
                yield CommentCommand(
                    comment, verb, found["subject"].strip("`:.,").lower(), found["rest"]
                )


def other_editor(github: PullRequest, comment: Comment) -> str | None:
    """Someone besides its author who has ever edited it. GitHub lets any writer do that."""
    editors = (edit.editor for edit in github.edits(comment))
    return next((login for login in editors if login.lower() != comment.author.lower()), None)


def _by_people(github: PullRequest) -> list[Comment]:
    return [each for each in github.comments() if not each.by_bot and marked_key(each) is None]
