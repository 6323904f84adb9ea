"""Which commit of the pull request a workflow run tested."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from reviewbot.benchmarks.jobs import dispatched_for
from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.github.port import Run
from reviewbot.evidence.shapes import Shape, WrongShape, converted
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.reuse import unusable_labels
from reviewbot.facts.runs.scope import github
from reviewbot.policy.runs import Workflow

_COMMIT = r"^[0-9a-f]{40}$"


@dataclass(frozen=True)
class Tested:
    """Either the commit, or why the run is no sweep of this pull request."""

    commit: str | None = None
    problem: str = ""
    # What the run claims as GitHub's trial merge of that commit.
    merge: str = ""
    # Someone chose the run's inputs, and GitHub does not report them.
    by_hand: bool = False


class _Identity(Shape):
    pr_number: int
    head_sha: Annotated[str, Field(pattern=_COMMIT)]
    merge_sha: Annotated[str, Field(pattern=_COMMIT)]
    evals_only: bool
    agentx_fast: bool


def is_of(run: Run, workflow: Workflow) -> bool:
    # GitHub may append the ref from which the workflow was read.
    return run.path.partition("@")[0] == workflow.path and run.event == workflow.event


def tested_by(facts: Facts, run: Run) -> Tested:
    if is_of(run, facts.policy.runs.sweep):
        return Tested(run.head, merge=run.merge)
    if is_of(run, facts.policy.runs.fork_sweep):
        return _dispatched(facts, run)
    return Tested(problem=f"is no sweep: it is a `{run.event}` run of `{run.path}`")


def checked_out(facts: Facts, run: Run) -> str:
    """The trial merge that a sweep's jobs ran. Where that is lost, the pull request's commit."""
    tested = tested_by(facts, run)
    try:
        is_merge = re.match(_COMMIT, tested.merge)
        if is_merge and facts.repository.parents(tested.merge)[1:] == (tested.commit,):
            return tested.merge
    except ServiceError:
        raise
    except (Unreadable, InputError):
        pass
    return tested.commit or run.head


def _dispatched(facts: Facts, run: Run) -> Tested:
    pull, workflow = github(facts), facts.policy.runs.fork_sweep
    claim = dispatched_for(run.title, workflow)
    if claim is None:
        if run.head in pull.commits():
            return Tested(run.head, by_hand=True)
        return Tested(problem="does not say in its title which commit it tested")
    number, start = claim
    if number != pull.pull.number:
        return Tested(problem=f"tested pull request {number}")
    fitting = [commit for commit in pull.commits() if commit.startswith(start)]
    if not fitting:
        return Tested(problem=f"tested `{start}`, which is not in this pull request")
    # Two commits with one short id are cheap to make: one to be swept, and one to replace it.
    earlier = (other.head for other in pull.branch_runs() if other.head.startswith(start))
    if len({*fitting, *earlier}) > 1:
        return Tested(problem=f"tested `{start}`, which fits several commits")
    return _by_its_own_word(facts, run, fitting[0], run.actor not in workflow.dispatchers)


def _by_its_own_word(facts: Facts, run: Run, commit: str, by_hand: bool) -> Tested:
    pull, name = github(facts), facts.policy.runs.fork_sweep.identity
    artifacts = pull.artifacts(run.id, name)
    if not artifacts or artifacts[-1].expired:
        if label := next(iter(unusable_labels(facts)), None):
            return Tested(problem=f"has no `{name}` to show that it ran without `{label}`")
        return Tested(commit, by_hand=by_hand)
    try:
        files = pull.artifact_json(artifacts[-1])
        identity = converted(files.get("source_identity.json"), _Identity)
    except WrongShape as error:
        return Tested(problem=f"has a malformed `{name}`: {error}")
    if (identity.pr_number, identity.head_sha) != (pull.pull.number, commit):
        other = f"`{identity.head_sha[:12]}` of pull request {identity.pr_number}"
        return Tested(problem=f"tested {other}, as its `{name}` says")
    if identity.evals_only or identity.agentx_fast:
        switch = "evals_only" if identity.evals_only else "agentx_fast"
        return Tested(problem=f"is no whole sweep: its `{name}` says `{switch}`")
    return Tested(commit, merge=identity.merge_sha, by_hand=by_hand)
