"""A pull request on GitHub, with every answer kept in the ledger."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import MAX_PAGES, PAGE_SIZE, Api, Refused
from reviewbot.evidence.github.archive import read_artifact
from reviewbot.evidence.github.history import History
from reviewbot.evidence.github.port import (
    Artifact,
    Comment,
    CommentKind,
    Edit,
    Job,
    Membership,
    Permission,
    Pull,
    Push,
    Run,
)
from reviewbot.evidence.github.url import Address
from reviewbot.evidence.ledger import Ledger

T = TypeVar("T")

# GitHub lists only the newest runs that match a filter. What is older counts as never having run.
MAX_LISTED_RUNS = 1_000

# REST names no editor, and `editor` here is only the last one.
HISTORY_QUERY = """
query($id: ID!, $after: String) {
  node(id: $id) {
    ... on Comment {
      userContentEdits(first: 100, after: $after) {
        nodes { editedAt editor { login } diff }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}
"""

RETARGET_QUERY = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      timelineItems(
        last: 1, itemTypes: [BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT]
      ) {
        nodes {
          ... on BaseRefChangedEvent { createdAt }
          ... on AutomaticBaseChangeSucceededEvent { createdAt }
        }
      }
    }
  }
}
"""


def read_pull(api: Api, address: Address) -> Pull:
    path = f"/repos/{address.repository}/pulls/{address.number}"
    try:
        return api.get(path, replies.PullReply).record()
    except Refused as refusal:
        if refusal.status != 404:
            raise InputError(f"{refusal.reason}. Check the token.") from None
        name = f"{address.repository}#{address.number}"
        raise InputError(f"there is no pull request {name}, or the token cannot see it") from None


def read_comments(api: Api, pull: Pull) -> tuple[Comment, ...]:
    def listed(area: str, what: str) -> list[replies.CommentReply]:
        return api.every(
            f"/repos/{pull.repository}/{area}/{pull.number}/{what}", replies.CommentReply
        )

    kinds: dict[CommentKind, list[replies.CommentReply]] = {
        "issuecomment": listed("issues", "comments"),
        "pullrequestreview": listed("pulls", "reviews"),
    }
    reviews = {review.id: review for review in kinds["pullrequestreview"]}
    kinds["discussion_r"] = listed("pulls", "comments")
    found = (
        comment.record(kind, reviews.get(comment.pull_request_review_id or 0))
        for kind, comments in kinds.items()
        for comment in comments
    )
    # A comment comes twice when the pages shift between two requests.
    unique = {comment.key: comment for comment in found if comment}
    return tuple(sorted(unique.values(), key=lambda comment: (comment.created_at, comment.id)))


class GitHubPullRequest:
    """Implements `port.PullRequest`. With a sealed ledger it sends nothing."""

    def __init__(self, api: Api, pull: Pull, git: History, ledger: Ledger) -> None:
        self.pull = pull
        self._api = api
        self._git = git
        self._ledger = ledger
        self._home = f"/repos/{pull.repository}"

    @cached_property
    def target(self) -> str:
        """The tip of the target branch; for a closed pull request, the tip that it last met."""
        return self._git.tip(self.pull.base_branch) if self.pull.is_open else self.pull.base

    def commits(self) -> tuple[str, ...]:
        # From git, since the API stops at 250.
        return self._git.commits_between(self.target, self.pull.head)

    def comments(self) -> tuple[Comment, ...]:
        return self._ask(
            "comments", lambda: read_comments(self._api, self.pull), tuple[Comment, ...]
        )

    def edits(self, comment: Comment) -> tuple[Edit, ...]:
        def fetch() -> tuple[Edit, ...]:
            edits: list[Edit] = []
            variables: dict[str, str | None] = {"id": comment.node_id, "after": None}
            for _ in range(MAX_PAGES):
                within = "node.userContentEdits"
                revisions = self._api.query(HISTORY_QUERY, variables, within, replies.Revisions)
                edits += [revision.record() for revision in revisions.nodes]
                if not revisions.page_info.has_next_page:
                    # GitHub lists the newest first, and two can share a second.
                    edits.reverse()
                    return tuple(sorted(edits, key=lambda edit: edit.at))
                variables["after"] = revisions.page_info.end_cursor
            raise Unreadable(f"{comment.url} has more edits than the limit of {len(edits):,}")

        return self._ask(f"edits {comment.key}", fetch, tuple[Edit, ...])

    def retargeted_since(self, moment: datetime) -> bool:
        """Whether it has been aimed at another branch, which changes its diff but not its head."""

        def fetch() -> datetime | None:
            owner, _, name = self.pull.repository.partition("/")
            variables = {"owner": owner, "name": name, "number": self.pull.number}
            within = "repository.pullRequest.timelineItems.nodes"
            events = self._api.query(RETARGET_QUERY, variables, within, list[replies.Event])
            return events[-1].created_at if events else None

        last = self._ask("retargeted", fetch, datetime | None)
        return last is not None and last >= moment

    def pushes(self) -> tuple[Push, ...]:
        """The branch's latest pushes, newest first. Empty where the token cannot see them."""

        def fetch() -> tuple[Push, ...]:
            if not self.pull.head_repository:
                return ()
            path = f"/repos/{self.pull.head_repository}/activity"
            query = {"ref": f"refs/heads/{self.pull.head_branch}", "per_page": str(PAGE_SIZE)}
            try:
                listed = self._api.get(path, list[replies.Activity], **query)
            except Refused:
                return ()
            return tuple(Push(each.after, each.timestamp) for each in listed if each.is_push)

        return self._ask("pushes", fetch, tuple[Push, ...])

    def permission(self, login: str) -> Permission:
        def fetch() -> Permission:
            path = f"{self._home}/collaborators/{_segment(login)}/permission"
            found = self._api.find(path, replies.PermissionReply)
            return Permission(found.permission, found.role_name) if found else Permission()

        return self._ask(f"permission {login.lower()}", fetch, Permission)

    def membership(self, team: str, login: str) -> Membership:
        organisation, _, slug = team.lower().removeprefix("@").partition("/")
        path = f"/orgs/{_segment(organisation)}/teams/{_segment(slug)}"

        def is_visible() -> bool:
            return self._api.find(path, replies.Team, absent=(403, 404)) is not None

        def is_member() -> bool:
            found = self._api.find(f"{path}/memberships/{_segment(login)}", replies.Membership)
            return found is not None and found.state == "active"

        # A 404 for a member means "no" only where the team itself can be seen.
        if not self._ask(f"team {organisation}/{slug}", is_visible, bool):
            return "unknown"
        question = f"member {organisation}/{slug} {login.lower()}"
        return "member" if self._ask(question, is_member, bool) else "outsider"

    def runs(self, head: str) -> tuple[Run, ...]:
        return self._ask(f"runs {head}", lambda: self._runs(head_sha=head), tuple[Run, ...])

    def branch_runs(self) -> tuple[Run, ...]:
        def fetch() -> tuple[Run, ...]:
            runs = self._runs(branch=self.pull.head_branch, event="pull_request")
            # Another fork can have a branch of the same name.
            return tuple(run for run in runs if run.head_repository == self.pull.head_repository)

        return self._ask("branch runs", fetch, tuple[Run, ...])

    def run(self, run_id: int) -> Run | None:
        def fetch() -> Run | None:
            found = self._api.find(f"{self._home}/actions/runs/{run_id}", replies.RunReply)
            return found.record() if found else None

        return self._ask(f"run {run_id}", fetch, Run | None)

    def jobs(self, run_id: int) -> tuple[Job, ...]:
        def fetch() -> tuple[Job, ...]:
            path = f"{self._home}/actions/runs/{run_id}/jobs"
            jobs = self._api.every(path, replies.JobReply, "jobs", filter="all")
            return tuple(job.record() for job in sorted(jobs, key=lambda job: job.id))

        return self._ask(f"jobs {run_id}", fetch, tuple[Job, ...])

    def artifacts(self, run_id: int, name: str | None = None) -> tuple[Artifact, ...]:
        def fetch() -> tuple[Artifact, ...]:
            path = f"{self._home}/actions/runs/{run_id}/artifacts"
            named = {"name": name} if name else {}
            found = self._api.every(path, replies.ArtifactReply, "artifacts", None, **named)
            return tuple(each.record() for each in sorted(found, key=lambda each: each.id))

        return self._ask(f"artifacts {run_id} {name or '*'}", fetch, tuple[Artifact, ...])

    def artifact_json(self, artifact: Artifact) -> Mapping[str, Any]:
        return self._ask(
            f"artifact {artifact.id}",
            lambda: read_artifact(self._api, self.pull.repository, artifact),
            dict,
        )

    def _runs(self, **query: str) -> tuple[Run, ...]:
        path = f"{self._home}/actions/runs"
        runs = self._api.every(path, replies.RunReply, "workflow_runs", MAX_LISTED_RUNS, **query)
        newest_first = sorted(runs, key=lambda run: (run.created_at, run.id), reverse=True)
        return tuple(run.record() for run in newest_first)

    def _ask(self, question: str, fetch: Callable[[], T], shape: Any) -> T:
        def answer() -> T:
            try:
                return fetch()
            except Refused as refusal:
                # A token that lacks a permission says nothing about the pull request.
                raise ServiceError(refusal.reason) from None

        return self._ledger.ask(f"github {question}", answer, shape)


def _segment(name: str) -> str:
    return quote(name, safe="")
