"""What the gate writes to GitHub, and the fresh reads that decide whether it should."""

from contextlib import suppress
from typing import Literal

from reviewbot.errors import Unreadable
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.port import Comment, Pull
from reviewbot.text import shortened

State = Literal["success", "pending", "failure", "error"]

MAX_DESCRIPTION = 140

AUTHORSHIP_QUERY = "query($id: ID!) { node(id: $id) { ... on Comment { viewerDidAuthor } } }"


def set_status(
    api: Api, repository: str, commit: str, context: str, state: State, text: str, url: str
) -> None:
    """Unless it is set already: a commit takes only 1,000 statuses for one context."""
    text = text.replace("`", "").replace("…", "...")
    plain = shortened(text, MAX_DESCRIPTION - 2).replace("…", "...")
    description = "".join(c if c.isascii() and c.isprintable() else "?" for c in plain)
    body = {"state": state, "context": context, "description": description, "target_url": url}
    with suppress(Unreadable):
        path = f"/repos/{repository}/commits/{commit}/status"
        if body in map(dict, api.every(path, replies.StatusReply, "statuses")):
            return
    path = f"/repos/{repository}/statuses/{commit}"
    api.write("POST", path, body, replies.StatusReply, repeatable=True)


def conversation(api: Api, pull: Pull) -> list[Comment]:
    listed = api.every(
        f"/repos/{pull.repository}/issues/{pull.number}/comments", replies.CommentReply
    )
    return list(filter(None, (comment.record("issuecomment", None) for comment in listed)))


def own_login(api: Api) -> str | None:
    """The person whose token this is. None for that of a workflow or an App."""
    user = api.find("/user", replies.User, absent=(403,))
    return user.login if user else None


def is_own(api: Api, comment: Comment) -> bool:
    """Whether this token wrote it. An App can ask that, although it cannot ask who it is."""
    return api.query(AUTHORSHIP_QUERY, {"id": comment.node_id}, "node.viewerDidAuthor", bool)


def add_comment(api: Api, pull: Pull, body: str) -> replies.CommentReply:
    path = f"/repos/{pull.repository}/issues/{pull.number}/comments"
    return api.write("POST", path, {"body": body}, replies.CommentReply, repeatable=False)


def edit_comment(api: Api, pull: Pull, comment: Comment, body: str) -> None:
    path = f"/repos/{pull.repository}/issues/comments/{comment.id}"
    api.write("PATCH", path, {"body": body}, replies.CommentReply, repeatable=True)
