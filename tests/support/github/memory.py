"""A pull request held in plain fields, for testing checks."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from reviewbot.errors import Unreadable
from reviewbot.evidence.github.port import Artifact, Comment, Job, Permission, Pull, Run

OPENED = datetime(2026, 11, 10, 9, tzinfo=UTC)

ADMIN = Permission("admin", "admin")
WRITE = Permission("write", "write")
READ = Permission("read", "read")


def pull_of(**fields):
    plain = Pull(
        repository="example/bench",
        number=7,
        url="https://github.com/example/bench/pull/7",
        title="Tune a config",
        body="",
        author="author",
        head="head",
        head_branch="tune",
        head_repository="example/bench",
        base_branch="main",
        default_branch="main",
        created_at=OPENED,
    )
    return replace(plain, **fields)


@dataclass
class MemoryPullRequest:
    pull: Pull = field(default_factory=pull_of)
    announced: tuple = ()
    # Parents first. Empty stands for the head alone.
    history: tuple = ()
    # By lower-case login. Anyone else can read.
    permissions: dict = field(default_factory=dict)
    # Members by lower-case `org/team`. Any other team cannot be seen.
    teams: dict = field(default_factory=dict)
    posted: list = field(default_factory=list)
    edited: dict = field(default_factory=dict)
    started: list = field(default_factory=list)
    jobs_by_run: dict = field(default_factory=dict)
    artifacts_by_run: dict = field(default_factory=dict)
    contents: dict = field(default_factory=dict)

    def add_comment(self, author, body, kind="issuecomment", **fields):
        number = len(self.posted) + 1
        posted = Comment(kind, number, author, body, OPENED + timedelta(hours=number))
        self.posted.append(replace(posted, **fields))
        return self.posted[-1]

    def add_run(self, head, jobs=(), artifacts=None, **fields):
        """`jobs` are Jobs or names that succeeded; `artifacts` maps names to {file: data}."""
        number = len(self.started) + 1
        plain = Run(
            id=100 + number,
            path=".github/workflows/run-sweep.yml",
            event="pull_request",
            head=head,
            created_at=OPENED + timedelta(minutes=number),
            head_branch=self.pull.head_branch,
            head_repository=self.pull.repository,
        )
        run = replace(plain, **fields)
        self.started.append(run)
        self.jobs_by_run[run.id] = tuple(
            Job(run.id * 1000 + index, job) if isinstance(job, str) else job
            for index, job in enumerate(jobs)
        )
        for name, files in (artifacts or {}).items():
            self.add_artifact(run.id, name, files)
        return run

    def add_artifact(self, run_id, name, files, **fields):
        artifact = Artifact(len(self.contents) + 1, name, **fields)
        self.artifacts_by_run.setdefault(run_id, []).append(artifact)
        self.contents[artifact.id] = files
        return artifact

    def commits(self):
        return tuple(self.history) or (self.pull.head,)

    def comments(self):
        return tuple(self.posted)

    def edits(self, comment):
        return tuple(self.edited.get(comment.key, ()))

    def permission(self, login):
        return self.permissions.get(login.lower(), READ)

    def membership(self, team, login):
        if team.lower() not in self.teams:
            return "unknown"
        return "member" if login.lower() in self.teams[team.lower()] else "outsider"

    def branch_runs(self):
        ours = (self.pull.head_branch, "pull_request")
        return tuple(run for run in reversed(self.started) if (run.head_branch, run.event) == ours)

    def run(self, run_id):
        return next((run for run in self.started if run.id == run_id), None)

    def jobs(self, run_id):
        return self.jobs_by_run.get(run_id, ())

    def artifacts(self, run_id, name=None):
        found = self.artifacts_by_run.get(run_id, ())
        return tuple(artifact for artifact in found if name in (None, artifact.name))

    def artifact_json(self, artifact):
        if artifact.expired:
            raise Unreadable(f"the artifact `{artifact.name}` has expired")
        return self.contents[artifact.id]
