"""Which pull requests an Actions event concerns. Nothing else in the event is believed."""

import re
from dataclasses import dataclass
from functools import partial

from reviewbot.benchmarks.jobs import dispatched_for
from reviewbot.errors import InputError
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.lookup import open_pulls, read_default_branch
from reviewbot.evidence.shapes import Shape, WrongShape, parsed
from reviewbot.policy.load import load_policy

_QUEUE_BRANCH = re.compile(r"(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+")
_NUMBER = re.compile(r"\s*#?([1-9]\d{0,9})\s*", re.ASCII)


@dataclass(frozen=True)
class Task:
    number: int
    # Asked for by hand, so a draft or a closed pull request is judged too.
    is_manual: bool = False
    # The merge queue's commit.
    queued: str | None = None


class _Numbered(Shape):
    number: int
    # Only an issue that is a pull request has it.
    pull_request: object = None


class _WorkflowRun(Shape):
    event: str
    head_sha: str
    head_branch: str | None = None
    head_repository: replies.RepositoryReply | None = None
    display_title: str = ""


class _Group(Shape):
    head_sha: str
    head_ref: str


class _Event(Shape):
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
        return [] if event.issue.pull_request is None else [Task(event.issue.number)]
    if event.pull_request:
        return [Task(event.pull_request.number)]
    if event.merge_group:
        return [_queued(event.merge_group.head_ref, event.merge_group.head_sha)]
    if event.workflow_run:
        return _after(event.workflow_run, api, repository, policy)
    raise InputError(f"a `{name}` event concerns no pull request")


def _after(run: _WorkflowRun, api: Api, repository: str, policy: str | None) -> list[Task]:
    if run.event == "merge_group":
        return [_queued(run.head_branch or "", run.head_sha)]
    if not run.event.startswith("pull_request"):
        rules = load_policy(policy, partial(read_default_branch, api, repository))
        swept = dispatched_for(run.display_title, rules.runs.fork_sweep)
        return [Task(swept[0])] if swept else []
    pulls = []
    if run.head_repository and run.head_branch:
        owner = run.head_repository.full_name.partition("/")[0]
        pulls = open_pulls(api, repository, f"{owner}:{run.head_branch}")
    # The run of a review can name this repository although the branch is in a fork.
    pulls = pulls or [pull for pull in open_pulls(api, repository) if pull.head == run.head_sha]
    return [Task(pull.number) for pull in pulls]


def _queued(branch: str, commit: str) -> Task:
    if not (found := _QUEUE_BRANCH.fullmatch(branch)):
        raise InputError(f"`{branch}` is not a branch of the merge queue")
    return Task(int(found[1]), queued=commit)
