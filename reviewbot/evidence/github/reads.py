"""Reading a pull request's state as it is at this moment."""

from typing import Any

from reviewbot.errors import InputError
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import PAGE_SIZE, Api, Refused
from reviewbot.evidence.github.port import Comment, CommentKind, Pull, Run
from reviewbot.evidence.github.url import Address


def read_pull(api: Api, address: Address) -> Pull:
    path = f"/repos/{address.repository}/pulls/{address.number}"
    try:
        return api.get(path, replies.PullReply).record()
    except Refused as refusal:
        if refusal.status != 404:
            raise InputError(f"{refusal.reason}. Check the token.") from None
        name = f"{address.repository}#{address.number}"
        raise InputError(f"there is no pull request {name}, or the token cannot see it") from None


def read_run(api: Api, repository: str, run_id: int) -> Run | None:
    found = api.find(f"/repos/{repository}/actions/runs/{run_id}", replies.RunReply)
    return found.record() if found else None


def branch_query(pull: Pull) -> dict[str, Any]:
    return {"branch": pull.head_branch, "event": "pull_request"}


def own_runs(pull: Pull, listed: list[replies.RunReply]) -> tuple[Run, ...]:
    """Newest first. Another fork can have a branch of the same name."""
    runs = sorted((run.record() for run in listed), key=lambda run: (run.created_at, run.id))
    return tuple(run for run in reversed(runs) if run.head_repository == pull.head_repository)


def read_comments(
    api: Api, pull: Pull, *, inline: bool = True, only_ends: bool = False
) -> tuple[Comment, ...]:
    def listed(area: str, what: str) -> list[replies.CommentReply]:
        path = f"/repos/{pull.repository}/{area}/{pull.number}/{what}"
        shape = replies.CommentReply
        return api.ends(path, shape) if only_ends else api.every(path, shape)

    kinds: dict[CommentKind, list[replies.CommentReply]] = {
        "issuecomment": listed("issues", "comments"),
        "pullrequestreview": listed("pulls", "reviews"),
    }
    reviews = {review.id: review for review in kinds["pullrequestreview"]}
    kinds["discussion_r"] = listed("pulls", "comments") if inline else []
    found = (
        comment.record(kind, reviews.get(comment.pull_request_review_id or 0))
        for kind, comments in kinds.items()
        for comment in comments
    )
    # A comment comes twice when the pages shift between two requests.
    unique = {comment.key: comment for comment in found if comment}
    return tuple(sorted(unique.values(), key=lambda comment: (comment.created_at, comment.id)))


def newest_runs(api: Api, pull: Pull) -> tuple[Run, ...]:
    """One page of the branch's runs."""
    path, query = f"/repos/{pull.repository}/actions/runs", branch_query(pull)
    return own_runs(
        pull, api.get(path, replies.RunPage, per_page=str(PAGE_SIZE), **query).workflow_runs
    )
