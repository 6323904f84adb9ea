"""A pull request's comments of all three kinds, in as few requests as can be."""

from contextlib import suppress

from reviewbot.errors import Unreadable
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import PAGE_SIZE, Api
from reviewbot.evidence.github.port import Comment, CommentKind, Pull
from reviewbot.evidence.github.reads import read_comments

COMMENTS_QUERY = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      comments(first: 100) { totalCount nodes { ...said } }
      latest: comments(last: 100) { totalCount nodes { ...said } }
      reviews(first: 100) {
        totalCount
        nodes { ...said state comments(first: 100) { totalCount nodes { ...said } } }
      }
    }
  }
}
fragment said on Comment { id body createdAt author { login } }
"""


class _Said(replies.GraphShape):
    id: str
    body: str
    created_at: replies.Moment
    author: replies.User | None
    state: str = ""
    comments: "_List | None" = None

    def record(self, kind: CommentKind, state: str = "") -> Comment:
        author = self.author.login if self.author else replies.GHOST
        return Comment(
            kind,
            0,
            author,
            self.body,
            self.created_at,
            dismissed=state == "DISMISSED",
            node_id=self.id,
            objects=state == "CHANGES_REQUESTED",
        )


class _List(replies.GraphShape):
    total_count: int
    nodes: list[_Said]


class _Lists(replies.GraphShape):
    comments: _List
    latest: _List
    reviews: _List


def glance_at_comments(api: Api, pull: Pull) -> tuple[Comment, ...]:
    """Good only for telling whether they changed: they may lack their ids and their order."""
    if pull.inline_count == 0 and (pull.comment_count or 0) <= PAGE_SIZE:
        return read_comments(api, pull, inline=False)
    with suppress(Unreadable):
        return _in_one_query(api, pull)
    return read_comments(api, pull)


def _in_one_query(api: Api, pull: Pull) -> tuple[Comment, ...]:
    owner, _, name = pull.repository.partition("/")
    variables = {"owner": owner, "name": name, "number": pull.number}
    lists = api.query(COMMENTS_QUERY, variables, "repository.pullRequest", _Lists)
    talk = {each.id: each for each in (*lists.comments.nodes, *lists.latest.nodes)}
    nested = [lists.reviews, *filter(None, (each.comments for each in lists.reviews.nodes))]
    if len(talk) < lists.comments.total_count or any(len(x.nodes) < x.total_count for x in nested):
        raise Unreadable("there are more comments than one query holds")
    found = [each.record("issuecomment") for each in talk.values()]
    for review in (each for each in lists.reviews.nodes if each.state != "PENDING"):
        found.append(review.record("pullrequestreview", review.state))
        inline = review.comments.nodes if review.comments else ()
        found += [each.record("discussion_r", review.state) for each in inline]
    return tuple(found)
