"""The fields that we read from GitHub's replies, and the records that they become."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import AwareDatetime, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from reviewbot.evidence.github import port
from reviewbot.evidence.shapes import Shape

# GitHub's own name for an account that has been deleted.
GHOST = "ghost"

_MERGE_REF = re.compile(r"refs/pull/\d+/merge")

# Even when strict, pydantic would take a string of digits for a time.
Moment = Annotated[AwareDatetime, BeforeValidator(lambda text: datetime.fromisoformat(str(text)))]


class User(Shape):
    login: str
    type: str = "User"


class RepositoryReply(Shape):
    full_name: str
    default_branch: str = ""
    permissions: dict[str, bool] = Field(default_factory=dict)


class Branch(Shape):
    ref: str
    sha: str
    repo: RepositoryReply | None


class BaseBranch(Shape):
    ref: str
    sha: str
    repo: RepositoryReply


class Label(Shape):
    name: str


class StackBase(Shape):
    ref: str


class Stack(Shape):
    base: StackBase


class PullReply(Shape):
    number: int
    html_url: str
    title: str
    body: str | None
    user: User | None
    state: str
    head: Branch
    base: BaseBranch
    labels: list[Label]
    created_at: Moment
    merged_at: Moment | None
    merge_commit_sha: str | None = None
    draft: bool = False
    changed_files: int = 0
    stack: Stack | None = None
    updated_at: Moment | None = None
    comments: int | None = None
    review_comments: int | None = None

    def record(self) -> port.Pull:
        source = self.head.repo.full_name if self.head.repo else ""
        return port.Pull(
            repository=self.base.repo.full_name,
            number=self.number,
            url=self.html_url,
            title=self.title,
            body=self.body or "",
            author=_login(self.user),
            head=self.head.sha,
            head_branch=self.head.ref,
            base_branch=self.base.ref,
            default_branch=self.base.repo.default_branch,
            created_at=self.created_at,
            labels=tuple(label.name for label in self.labels),
            is_fork=source != self.base.repo.full_name,
            head_repository=source,
            is_draft=self.draft,
            is_open=self.state == "open",
            # Before the merge, this field holds a trial merge.
            merge_commit=self.merge_commit_sha if self.merged_at else None,
            base=self.base.sha,
            stack_base=self.stack.base.ref if self.stack else "",
            updated_at=self.updated_at,
            comment_count=self.comments,
            inline_count=self.review_comments,
        )


class FileReply(Shape):
    filename: str
    previous_filename: str | None = None


class Contents(Shape):
    content: str


class CommentReply(Shape):
    """Any of the three kinds."""

    id: int
    node_id: str
    html_url: str
    user: User | None
    body: str | None = None
    created_at: Moment | None = None
    submitted_at: Moment | None = None
    state: str = ""
    commit_id: str | None = None
    # An inline comment's `commit_id` follows the head; this one stays.
    original_commit_id: str | None = None
    pull_request_review_id: int | None = None

    def record(self, kind: port.CommentKind, review: "CommentReply | None") -> port.Comment | None:
        """None while it is part of a review that its author has not submitted."""
        posted = self.created_at or self.submitted_at
        state = review.state if review else self.state
        if posted is None or state == "PENDING":
            return None
        return port.Comment(
            kind=kind,
            id=self.id,
            author=_login(self.user),
            body=self.body or "",
            created_at=posted,
            url=self.html_url,
            by_bot=self.user is not None and self.user.type == "Bot",
            commit=self.original_commit_id or self.commit_id,
            dismissed=state == "DISMISSED",
            node_id=self.node_id,
            objects=state == "CHANGES_REQUESTED",
        )


class PermissionReply(Shape):
    permission: str
    role_name: str


class Collaborator(Shape):
    login: str
    role_name: str
    permissions: dict[str, bool]

    def record(self) -> port.Permission:
        rights = self.permissions
        level = "admin" if rights.get("admin") else "write" if rights.get("push") else "read"
        return port.Permission(level, self.role_name)


class Team(Shape):
    slug: str


class Membership(Shape):
    state: str


class CalledWorkflow(Shape):
    sha: str
    ref: str | None = None


class RunReply(Shape):
    id: int
    path: str
    event: str
    head_sha: str
    head_branch: str | None
    created_at: Moment
    status: str | None
    conclusion: str | None
    html_url: str
    display_title: str = ""
    run_attempt: int = 1
    head_repository: RepositoryReply | None = None
    actor: User | None = None
    referenced_workflows: list[CalledWorkflow] | None = None

    def record(self) -> port.Run:
        called = self.referenced_workflows or ()
        merges = {one.sha for one in called if _MERGE_REF.fullmatch(one.ref or "")}
        return port.Run(
            id=self.id,
            path=self.path.partition("@")[0],
            event=self.event,
            head=self.head_sha,
            created_at=self.created_at,
            status=self.status or "",
            conclusion=self.conclusion,
            attempt=self.run_attempt,
            title=self.display_title,
            head_branch=self.head_branch or "",
            head_repository=self.head_repository.full_name if self.head_repository else "",
            actor=_login(self.actor),
            url=self.html_url,
            merge=merges.pop() if len(merges) == 1 else "",
        )


class RunPage(Shape):
    workflow_runs: list[RunReply]


class Activity(Shape):
    after: str
    timestamp: Moment
    activity_type: str

    @property
    def is_push(self) -> bool:
        return self.activity_type != "branch_deletion"


class JobReply(Shape):
    id: int
    name: str
    status: str
    conclusion: str | None
    html_url: str | None
    run_attempt: int = 1

    def record(self) -> port.Job:
        url = self.html_url or ""
        return port.Job(self.id, self.name, self.status, self.conclusion, self.run_attempt, url)


class ArtifactReply(Shape):
    id: int
    name: str
    size_in_bytes: int
    expired: bool

    def record(self) -> port.Artifact:
        return port.Artifact(self.id, self.name, self.size_in_bytes, self.expired)


class StatusReply(Shape):
    state: str
    context: str
    description: str | None
    target_url: str | None


class GraphShape(Shape):
    model_config = ConfigDict(alias_generator=to_camel)


class Revision(GraphShape):
    edited_at: Moment
    editor: User | None
    diff: str | None

    def record(self) -> port.Edit:
        return port.Edit(_login(self.editor), self.edited_at, self.diff)


class PageInfo(GraphShape):
    has_next_page: bool
    end_cursor: str | None


class Revisions(GraphShape):
    nodes: list[Revision]
    page_info: PageInfo


class Event(GraphShape):
    created_at: Moment


def _login(user: User | None) -> str:
    return user.login if user else GHOST
