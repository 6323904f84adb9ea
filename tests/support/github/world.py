"""One repository on the stand-in GitHub, and what people do to it. Each deed takes a minute."""

import itertools
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from reviewbot.evidence.git import git
from tests.support.runs import zipped

REPOSITORY = "example/bench"
BOT = "github-actions[bot]"
RELAY = ".github/workflows/reviewbot-relay.yml"
SWEEP = ".github/workflows/run-sweep.yml"


@dataclass
class Post:
    """A comment of any kind. `revisions` holds (editor, time, text), the original first."""

    kind: str
    id: int
    number: int
    author: str
    at: datetime
    revisions: list
    commit: str | None = None
    state: str = "COMMENTED"
    review: int | None = None

    @property
    def body(self):
        return self.revisions[-1][2]

    @property
    def key(self):
        return f"{self.kind}{'' if self.kind == 'discussion_r' else '-'}{self.id}"


@dataclass
class PullState:
    number: int
    branch: str
    opened: datetime
    base: str = "main"
    source: str = REPOSITORY
    author: str = "author"
    body: str = ""
    state: str = "open"
    draft: bool = False
    merged: bool = False
    retargeted: datetime | None = None
    force_pushed: datetime | None = None
    stack_base: str | None = None
    labels: list = field(default_factory=list)
    # Each as (head, time).
    pushes: list = field(default_factory=list)


@dataclass
class RunState:
    id: int
    head: str
    branch: str
    source: str
    at: datetime
    path: str = RELAY
    event: str = "pull_request"
    title: str = "Tune a config"
    actor: str = "author"
    # Names that succeeded, or (name, conclusion, attempt).
    jobs: list = field(default_factory=list)
    conclusion: str = "success"
    # The trial merge that it ran on.
    merge: str | None = None
    # False while GitHub's search index lacks it.
    is_listed: bool = True


@dataclass
class ArtifactState:
    id: int
    run: int
    name: str
    content: bytes
    expired: bool = False
    # What the listing claims, if that is not the content's length.
    size: int | None = None


class World:
    def __init__(self, folder):
        self.folder = folder
        self.now = datetime(2026, 11, 20, 9, tzinfo=UTC)
        self.ids = itertools.count(1000)
        self.branches, self.files = {}, {}
        self.pulls, self.posts, self.runs, self.artifacts, self.statuses = {}, [], [], [], []
        # Roles by login. Anyone else can read.
        self.roles = {}
        # Members by `org/team`. Any other team cannot be seen.
        self.teams = {}
        # More files on the second host, by path.
        self.downloads = {}
        # Whose token it is.
        self.viewer = BOT
        self.requests_left = 1000
        git("init", "-q", "--bare", "--template=", str(folder))

    def tick(self):
        self.now += timedelta(minutes=1)
        return self.now

    def commit(self, branch, changes, parent=None, merging=None):
        """Commit on top of `parent`, else of the branch. A content of None deletes the file."""
        parent = self.branches.get(parent or branch, parent)
        files = {**self.files.get(parent, {}), **changes}
        files = {path: text for path, text in files.items() if text is not None}
        lines = [f"commit refs/heads/{branch}", "mark :1"]
        lines += [f"committer Test <test@example.invalid> {self.tick().timestamp():.0f} +0000"]
        lines += ["data 6", "Change", *([f"from {parent}"] if parent else [])]
        lines += [*([f"merge {self.branches[merging]}"] if merging else []), "deleteall"]
        for path, text in files.items():
            lines += [f"M 100644 inline {path}", f"data {len(text.encode())}", text]
        stream = "\n".join([*lines, "", "get-mark :1", ""]).encode()
        commit = git("-C", str(self.folder), "fast-import", "--quiet", "--force", stdin=stream)
        self.branches[branch] = commit = commit.decode().strip()
        self.files[commit] = files
        return commit

    def open(self, changes, number=7, **fields):
        pull = self.pulls[number] = PullState(number, f"tune-{number}", self.now, **fields)
        return self.push(changes, number, parent=pull.base)

    def push(self, changes, number=7, starts_run=True, **parents):
        pull = self.pulls[number]
        head = self.commit(pull.branch, changes, **parents)
        return self.move(head, number, starts_run, is_forced="parent" in parents)

    def move(self, head, number=7, starts_run=True, is_forced=True):
        """Point the pull request's branch at a commit."""
        pull = self.pulls[number]
        for ref in (f"refs/heads/{pull.branch}", f"refs/pull/{number}/head"):
            git("-C", str(self.folder), "update-ref", ref, head)
        self.branches[pull.branch] = head
        pull.force_pushed = self.tick() if is_forced and pull.pushes else pull.force_pushed
        pull.pushes.append((head, self.now))
        if starts_run:
            self.run(number)
        return head

    def trial_merge(self, number=7):
        """As GitHub makes one, where no file was changed on both sides."""
        pull = self.pulls[number]
        fork = git("-C", str(self.folder), "merge-base", pull.base, pull.branch).decode().strip()
        old, new = self.files[fork], self.files[self.head(number)]
        changes = {path: new.get(path) for path, _ in old.items() ^ new.items()}
        return self.commit(f"merge-{next(self.ids)}", changes, pull.base, merging=pull.branch)

    def retarget(self, base, number=7):
        self.pulls[number].base, self.pulls[number].retargeted = base, self.tick()

    def head(self, number=7):
        return self.branches[self.pulls[number].branch]

    def text(self, path, branch="tune-7"):
        return self.files[self.branches[branch]][path]

    def run(self, number=7, artifacts=None, **fields):
        pull = self.pulls[number]
        usual = {"head": self.head(number), "branch": pull.branch, "source": pull.source}
        run = RunState(next(self.ids), at=self.tick(), **(usual | fields))
        self.runs.append(run)
        for name, files in (artifacts or {}).items():
            self.artifacts.append(ArtifactState(next(self.ids), run.id, name, zipped(files)))
        return run

    def comment(self, author, body, kind="issuecomment", number=7, **fields):
        if kind != "issuecomment":
            fields.setdefault("commit", self.head(number))
        if kind == "discussion_r" and "review" not in fields:
            # GitHub puts a lone inline comment into a review without a text.
            fields["review"] = self.comment(author, "", "pullrequestreview", number).id
        at = self.tick()
        self.posts.append(
            Post(kind, next(self.ids), number, author, at, [(author, at, body)], **fields)
        )
        return self.posts[-1]

    def edit(self, post, body, editor=None):
        post.revisions.append((editor or post.author, self.tick(), body))

    def delete(self, post):
        self.posts.remove(post)

    def status(self, commit=None, context="codeowner-signoff-verify"):
        """The newest status of a commit, by default the head; None if it has none."""
        wanted = (commit or self.head(), context)
        found = [each for each in self.statuses if (each["sha"], each["context"]) == wanted]
        return found[-1] if found else None

    def verdicts(self):
        return [post for post in self.posts if post.author == self.viewer]
