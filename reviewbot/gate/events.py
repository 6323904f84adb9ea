"""Which pull requests an Actions event concerns. Beyond that, it can only make a run do more."""

import re
from dataclasses import dataclass
from functools import partial

from pydantic import AliasPath, Field

from reviewbot.benchmarks.jobs import dispatched_for
from reviewbot.errors import InputError
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.lookup import open_pulls, read_default_branch
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.shapes import Shape, WrongShape, parsed
from reviewbot.gate.statements import MARKER
from reviewbot.policy.load import load_policy

_QUEUE_BRANCH = re.compile(r"(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+")
_NUMBER = re.compile(r"\s*#?([1-9]\d{0,9})\s*", re.ASCII)


# After these, any open pull request may have to be judged again.
ROUNDS = ("push", "schedule")


@dataclass(frozen=True)
class Task:
    number: int
    # Asked for by hand, so it is judged though nothing has changed, and though it is closed.
    is_manual: bool = False
    # The merge queue's commit.
    queued: str | None = None
    # As the search for it found it, which saves a request.
    pull: Pull | None = None
    # The workflow run that has ended, if it may be a sweep.
    run: int | None = None
    # The text of a comment that has just been edited or deleted, and its author.
    lost: tuple[str, str] | None = None


class _Numbered(Shape):
    number: int
    # Only an issue that is a pull request has it.
    pull_request: object = None


class _WorkflowRun(Shape):
    id: int | None = None
    path: str = ""
    conclusion: str | None = None
    event: str
    head_sha: str
    head_branch: str | None = None
    head_repository: replies.RepositoryReply | None = None
    display_title: str = ""


class _Group(Shape):
    head_sha: str
    head_ref: str


class _Comment(Shape):
    body: str | None = None
    user: replies.User | None = None


class _Event(Shape):
    action: str = ""
    comment: _Comment | None = None
    earlier_text: str | None = Field(None, validation_alias=AliasPath("changes", "body", "from"))
    issue: _Numbered | None = None
    pull_request: _Numbered | None = None
    workflow_run: _WorkflowRun | None = None
    merge_group: _Group | None = None
    inputs: dict[str, object] | None = None


def tasks_of(
    name: str, payload: bytes, api: Api, repository: str, policy: str | None
) -> list[Task]:
    """`policy` is the choice of `--policy`."""
    try:
        event = parsed(payload, _Event)
    except WrongShape as error:
        raise InputError(f"the `{name}` event is not as GitHub sends it: {error}") from None
    if name == "workflow_dispatch":
        given = str((event.inputs or {}).get("pr-number", ""))
        if not (number := _NUMBER.fullmatch(given)):
            raise InputError(f"the input `pr-number` must be a number, not `{given}`")
        return [Task(int(number[1]), is_manual=True)]
    if event.issue:
        return (
            []
            if event.issue.pull_request is None
            else [Task(event.issue.number, lost=_lost(event))]
        )
    if event.pull_request:
        return [Task(event.pull_request.number)]
    if event.merge_group:
        return [_queued(event.merge_group.head_ref, event.merge_group.head_sha)]
    if event.workflow_run:
        return _after(event.workflow_run, api, repository, policy)
    raise InputError(f"a `{name}` event concerns no pull request")


def _lost(event: _Event) -> tuple[str, str] | None:
    comment = event.comment or _Comment()
    text = comment.body if event.action == "deleted" else event.earlier_text
    return (
        (text, comment.user.login if comment.user else "")
        if text and not text.startswith(MARKER)
        else None
    )


def _after(run: _WorkflowRun, api: Api, repository: str, policy: str | None) -> list[Task]:
    if run.event == "merge_group":
        return [_queued(run.head_branch or "", run.head_sha)]
    if not run.event.startswith("pull_request"):
        rules = load_policy(policy, partial(read_default_branch, api, repository))
        swept = dispatched_for(run.display_title, rules.runs.fork_sweep)
        return [Task(swept[0], run=run.id)] if swept else []
    pulls = []
    if run.head_repository and run.head_branch:
        owner = run.head_repository.full_name.partition("/")[0]
        pulls = open_pulls(api, repository, f"{owner}:{run.head_branch}")
    # The run of a review can name this repository although the branch is in a fork.
    pulls = pulls or [pull for pull in open_pulls(api, repository) if pull.head == run.head_sha]
    is_sweep = run.event == "pull_request" and "/reviewbot" not in run.path
    is_sweep &= run.conclusion != "skipped"
    return [Task(pull.number, pull=pull, run=run.id if is_sweep else None) for pull in pulls]


def _queued(branch: str, commit: str) -> Task:
    if not (found := _QUEUE_BRANCH.fullmatch(branch)):
        raise InputError(f"`{branch}` is not a branch of the merge queue")
    return Task(int(found[1]), queued=commit)
