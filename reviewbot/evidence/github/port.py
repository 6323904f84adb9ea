"""All that checks may know about a pull request on GitHub. Importing it loads no client."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

# As GitHub spells them in the fragment of a comment's URL.
CommentKind = Literal["issuecomment", "pullrequestreview", "discussion_r"]
Membership = Literal["member", "outsider", "unknown"]


@dataclass(frozen=True)
class Pull:
    """A pull request's own fields, as they were when the run began."""

    # `owner/name` of the repository that it targets.
    repository: str
    number: int
    url: str
    title: str
    body: str
    author: str
    head: str
    head_branch: str
    base_branch: str
    default_branch: str
    created_at: datetime
    labels: tuple[str, ...] = ()
    is_fork: bool = False
    # `owner/name`; empty when the fork is gone.
    head_repository: str = ""
    is_draft: bool = False
    is_open: bool = True
    # Set once merged.
    merge_commit: str | None = None
    # The target branch when GitHub last compared the two. It lags behind the tip.
    base: str = ""
    # In a native stack, the branch beneath it all.
    stack_base: str = ""
    updated_at: datetime | None = None
    # None when the pull request came from a list, which does not count them.
    comment_count: int | None = None
    inline_count: int | None = None

    @property
    def target_branch(self) -> str:
        """The branch whose rules it must meet."""
        return self.stack_base or self.base_branch

    @property
    def repository_url(self) -> str:
        return self.url.rpartition("/pull/")[0]

    @property
    def blob_url(self) -> str:
        """With a path added, the address of a file at the head."""
        return f"{self.repository_url}/blob/{self.head}"


@dataclass(frozen=True)
class Comment:
    """A conversation comment, the body of a review, or an inline comment."""

    kind: CommentKind
    id: int
    author: str
    body: str
    created_at: datetime
    url: str = ""
    by_bot: bool = False
    # The commit that a review or an inline comment was written on.
    commit: str | None = None
    # The review, or the review that an inline comment belongs to, was dismissed.
    dismissed: bool = False
    node_id: str = ""
    # That review asks for changes.
    objects: bool = False

    @property
    def key(self) -> str:
        """`issuecomment-1`, `pullrequestreview-1` or `discussion_r1`."""
        return f"{self.kind}{'' if self.kind == 'discussion_r' else '-'}{self.id}"


@dataclass(frozen=True)
class Edit:
    """One revision of a comment. `text` is None once the revision has been deleted."""

    editor: str
    at: datetime
    text: str | None = None


@dataclass(frozen=True)
class Permission:
    """`level` folds maintain into write and triage into read; `role` does not."""

    level: str = "none"
    role: str = "none"

    @property
    def can_write(self) -> bool:
        """An unknown one is taken on trust for a preview. The gate never opens on it."""
        return self == UNKNOWN or (self.level in ("admin", "write") and not self.is_custom)

    @property
    def is_custom(self) -> bool:
        return self.role not in ("admin", "maintain", "write", "triage", "read", "none")

    @property
    def is_admin(self) -> bool:
        return self.level == self.role == "admin"


# A token without push access may not ask.
UNKNOWN = Permission("unknown", "unknown")


@dataclass(frozen=True)
class Run:
    """A workflow run. `head` is the commit that triggered it: for a dispatch, the branch's tip."""

    id: int
    # Such as `.github/workflows/run-sweep.yml`.
    path: str
    event: str
    head: str
    created_at: datetime
    status: str = "completed"
    conclusion: str | None = "success"
    attempt: int = 1
    title: str = ""
    head_branch: str = ""
    # `owner/name`; empty when the fork is gone.
    head_repository: str = ""
    actor: str = ""
    url: str = ""
    # GitHub's trial merge of the head, from which it took its reusable workflows.
    merge: str = ""


@dataclass(frozen=True)
class Job:
    """A job of a run. Its id is also that of its check run."""

    id: int
    name: str
    status: str = "completed"
    conclusion: str | None = "success"
    attempt: int = 1
    url: str = ""


@dataclass(frozen=True)
class Artifact:
    id: int
    name: str
    size: int = 0
    expired: bool = False


@dataclass(frozen=True)
class Push:
    head: str
    # By GitHub's clock.
    at: datetime


@dataclass(frozen=True)
class UpstreamPull:
    """A pull request of another repository."""

    state: Literal["merged", "open", "draft", "closed"]
    merge_commit: str | None = None
    base_branch: str = ""
    # Both paths of a rename.
    files: tuple[str, ...] = ()


class PullRequest(Protocol):
    """Each answer is fetched once. A list is whole, or the call raises `Unreadable`."""

    @property
    def pull(self) -> Pull: ...

    @property
    def announced(self) -> tuple[int, ...]:
        """Runs that an event named, which GitHub's lists may still lack."""

    def commits(self) -> tuple[str, ...]:
        """The commits that are still in the pull request, parents first."""

    def comments(self) -> tuple[Comment, ...]:
        """All three kinds, oldest first."""

    def edits(self, comment: Comment) -> tuple[Edit, ...]:
        """Its revisions, the original first; none if it was never edited. Any writer can edit."""

    def permission(self, login: str) -> Permission: ...

    def membership(self, team: str, login: str) -> Membership:
        """Whether `login` is in `org/team`; `unknown` when the token cannot see the team."""

    def branch_runs(self) -> tuple[Run, ...]:
        """The `pull_request` runs of all workflows on this branch, newest first.

        One question covers every commit, those that a force-push removed too.
        """

    def run(self, run_id: int) -> Run | None:
        """None when there is no such run, or GitHub has deleted it."""

    def jobs(self, run_id: int) -> tuple[Job, ...]:
        """The jobs of every attempt, by rising id: of one name, the last one counts."""

    def artifacts(self, run_id: int, name: str | None = None) -> tuple[Artifact, ...]:
        """By rising id, expired ones too. A sweep has hundreds, and a name can recur."""

    def artifact_json(self, artifact: Artifact) -> Mapping[str, Any]:
        """Each `*.json` file of the zip, parsed, by its path. NaN and infinities become None.

        Raises `Unreadable` when it has expired, is damaged or is past a size limit.
        """
