"""What the gate writes to GitHub, and the fresh reads that decide whether it should."""

from typing import Literal

from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.port import Comment, Pull
from reviewbot.text import shortened

State = Literal["success", "pending", "failure", "error"]

MAX_DESCRIPTION = 140

AUTHORSHIP_QUERY = "query($id: ID!) { node(id: $id) { ... on Comment { viewerDidAuthor } } }"


def statuses(api: Api, repository: str, commit: str) -> dict[str, replies.StatusReply]:
    """The newest of each context."""
    path = f"/repos/{repository}/commits/{commit}/status"
    return {each.context: each for each in api.every(path, replies.StatusReply, "statuses")}


def status_of(context: str, state: State, text: str, url: str) -> replies.StatusReply:
    """With a description that GitHub takes."""
    text = text.replace("`", "").replace("…", "...")
    plain = shortened(text, MAX_DESCRIPTION - 2).replace("…", "...")
    said = "".join(c if c.isascii() and c.isprintable() else "?" for c in plain)
    return replies.StatusReply(state=state, context=context, description=said, target_url=url)


def set_status(api: Api, repository: str, commit: str, status: replies.StatusReply) -> None:
    path = f"/repos/{repository}/statuses/{commit}"
    api.write("POST", path, dict(status), replies.StatusReply, repeatable=True)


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


def delete_comment(api: Api, pull: Pull, comment: Comment) -> None:
    api.send("DELETE", f"/repos/{pull.repository}/issues/comments/{comment.id}")
