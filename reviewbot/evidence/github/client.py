"""A pull request on GitHub, with every answer kept in the ledger."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from itertools import count
from typing import Any, TypeVar
from urllib.parse import quote

from reviewbot.errors import ServiceError, Unreadable
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import MAX_PAGES, PAGE_SIZE, Api, Refused, TooLong
from reviewbot.evidence.github.archive import read_artifact
from reviewbot.evidence.github.history import History
from reviewbot.evidence.github.port import (
    UNKNOWN,
    Artifact,
    Comment,
    Edit,
    Job,
    Membership,
    Permission,
    Pull,
    Push,
    Run,
)
from reviewbot.evidence.github.reads import branch_query, own_runs, read_comments, read_run
from reviewbot.evidence.ledger import Ledger

T = TypeVar("T")

# GitHub lists only the newest runs that match a filter. What is older counts as never having run.
MAX_LISTED_RUNS = 1_000
# Past this many people, one list of all collaborators is cheaper than a request for each.
MAX_SINGLE_PERMISSIONS = 4
# For a large run, GitHub can answer 502 to every request for a full page of jobs.
SMALL_PAGE = 30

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

_TIMELINE_QUERY = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) { timelineItems(last: 1, itemTypes: [%s]) { nodes { %s } } }
  }
}
"""
RETARGET_QUERY = _TIMELINE_QUERY % (
    "BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT",
    "... on BaseRefChangedEvent { createdAt } "
    "... on AutomaticBaseChangeSucceededEvent { createdAt }",
)
FORCE_PUSH_QUERY = _TIMELINE_QUERY % (
    "HEAD_REF_FORCE_PUSHED_EVENT",
    "... on HeadRefForcePushedEvent { createdAt }",
)


class GitHubPullRequest:
    """Implements `port.PullRequest`. With a sealed ledger it sends nothing."""

    def __init__(
        self, api: Api, pull: Pull, git: History, ledger: Ledger, announced: tuple[int, ...] = ()
    ) -> None:
        self.pull = pull
        self.announced = announced
        # The runs whose jobs were read, and the people whose permission stayed unknown.
        self.consulted: set[int] = set()
        self.unknown_people: set[str] = set()
        self._lookups = count(1)
        self._job_pages = PAGE_SIZE
        self._api = api
        self._git = git
        self._ledger = ledger
        self._home = f"/repos/{pull.repository}"

    @cached_property
    def target(self) -> str:
        """The tip of the target branch; for a closed pull request, the tip that it last met."""
        return self._git.tip(self.pull.target_branch) if self.pull.is_open else self.pull.base

    @cached_property
    def beneath(self) -> str:
        """The same, but in a stack the tip of the pull request below."""
        is_stacked = self.pull.is_open and self.pull.base_branch != self.pull.target_branch
        return self._git.tip(self.pull.base_branch) if is_stacked else self.target

    def commits(self) -> tuple[str, ...]:
        # From git, since the API stops at 250.
        return self._git.commits_between(self.beneath, self.pull.head)

    def comments(self) -> tuple[Comment, ...]:
        return self._ask(
            "comments", lambda: read_comments(self._api, self.pull), tuple[Comment, ...]
        )

    def latest_comments(self) -> tuple[Comment, ...]:
        """All of them, or past the limit the first and the last ones."""
        try:
            return self.comments()
        except ServiceError:
            raise
        except Unreadable:
            fetch = partial(read_comments, self._api, self.pull, only_ends=True)
            return self._ask("latest comments", fetch, tuple[Comment, ...])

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
        return self._happened_since("retargeted", RETARGET_QUERY, moment)

    def force_pushed_since(self, moment: datetime) -> bool:
        return self._happened_since("force-pushed", FORCE_PUSH_QUERY, moment)

    def _happened_since(self, question: str, query: str, moment: datetime) -> bool:
        def fetch() -> datetime | None:
            owner, _, name = self.pull.repository.partition("/")
            variables = {"owner": owner, "name": name, "number": self.pull.number}
            within = "repository.pullRequest.timelineItems.nodes"
            events = self._api.query(query, variables, within, list[replies.Event])
            return events[-1].created_at if events else None

        last = self._ask(question, fetch, datetime | None)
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
            if next(self._lookups) > MAX_SINGLE_PERMISSIONS and self._collaborators is not None:
                return self._collaborators.get(login.lower(), Permission())
            path = f"{self._home}/collaborators/{_segment(login)}/permission"
            try:
                found = self._api.find(path, replies.PermissionReply)
            except Refused as refusal:
                if refusal.status != 403:
                    raise
                return UNKNOWN
            return Permission(found.permission, found.role_name) if found else Permission()

        permission = self._ask(f"permission {login.lower()}", fetch, Permission)
        if permission == UNKNOWN:
            self.unknown_people.add(login)
        return permission

    @cached_property
    def _collaborators(self) -> dict[str, Permission] | None:
        with suppress(Refused, TooLong):
            listed = self._api.every(f"{self._home}/collaborators", replies.Collaborator)
            return {each.login.lower(): each.record() for each in listed}
        return None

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

    def branch_runs(self) -> tuple[Run, ...]:
        def fetch() -> tuple[Run, ...]:
            path, query = f"{self._home}/actions/runs", branch_query(self.pull)
            listed = self._api.every(
                path, replies.RunReply, "workflow_runs", MAX_LISTED_RUNS, **query
            )
            return own_runs(self.pull, listed)

        return self._ask("branch runs", fetch, tuple[Run, ...])

    def run(self, run_id: int) -> Run | None:
        fetch = partial(read_run, self._api, self.pull.repository, run_id)
        return self._ask(f"run {run_id}", fetch, Run | None)

    def jobs(self, run_id: int) -> tuple[Job, ...]:
        def fetch() -> tuple[Job, ...]:
            path, size = f"{self._home}/actions/runs/{run_id}/jobs", self._job_pages
            is_last_resort = size == SMALL_PAGE
            try:
                jobs = self._api.every(
                    path, replies.JobReply, "jobs", None, size, is_last_resort, filter="all"
                )
            except ServiceError:
                if is_last_resort:
                    raise
                self._job_pages = SMALL_PAGE
                return fetch()
            return tuple(job.record() for job in sorted(jobs, key=lambda job: job.id))

        self.consulted.add(run_id)
        return self._ask(f"jobs {run_id}", fetch, tuple[Job, ...])

    def artifacts(self, run_id: int, name: str | None = None) -> tuple[Artifact, ...]:
        def fetch() -> tuple[Artifact, ...]:
            path = f"{self._home}/actions/runs/{run_id}/artifacts"
            named: dict[str, Any] = {"name": name} if name else {}
            found = self._api.every(path, replies.ArtifactReply, "artifacts", **named)
            return tuple(each.record() for each in sorted(found, key=lambda each: each.id))

        return self._ask(f"artifacts {run_id} {name or '*'}", fetch, tuple[Artifact, ...])

    def artifact_json(self, artifact: Artifact) -> Mapping[str, Any]:
        return self._ask(
            f"artifact {artifact.id}",
            lambda: read_artifact(self._api, self.pull.repository, artifact),
            dict,
        )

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
