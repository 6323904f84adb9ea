"""Which commit of a pull request passed a sweep, and which run the merge will publish."""

from dataclasses import dataclass

from reviewbot.benchmarks.jobs import Tally, dispatched_for
from reviewbot.errors import InputError, Unreadable
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.runs.reuse import ReuseCommand, reuse_command
from reviewbot.facts.runs.scope import (
    github,
    job_kinds,
    kinds_needed,
)
from reviewbot.launch.snapshot import Snapshot
from reviewbot.policy.runs import Workflow

# Listing a run's jobs costs at least one request.
MAX_RUNS_READ = 60


@dataclass(frozen=True)
class Sweep:
    """The jobs that ran on one commit."""

    commit: str
    tally: Tally

    @property
    def runs(self) -> tuple[Run, ...]:
        """The runs whose jobs count, newest first."""
        return tuple(dict.fromkeys(job.run for job in self.tally.jobs))

    @property
    def run_to_publish(self) -> Run:
        return (self.tally.runs("benchmark", "video") or self.runs)[0]


@dataclass(frozen=True)
class NamedRun:
    """The run that a reuse command names, with the commit that it tested or why that is unknown."""

    command: ReuseCommand
    run: Run | None = None
    commit: str | None = None
    problem: str = ""
    # Someone chose the run's inputs, and GitHub does not report them.
    by_hand: bool = False


@fact
def sweeps(facts: Facts) -> tuple[Sweep, ...]:
    """The commits on which jobs ran, newest first, as far as the first that passed."""
    pull, runs = github(facts), _runs_by_commit(facts)
    found, read, needed = [], 0, kinds_needed(facts)
    for commit in reversed(pull.commits()):
        tally = Tally()
        for run in runs.get(commit, ()):
            if (read := read + 1) > MAX_RUNS_READ:
                raise Unreadable(f"no sweep passed within the limit of {MAX_RUNS_READ} runs")
            tally = tally.with_older(run, pull.jobs(run.id), job_kinds(facts), needed)
        if tally.jobs:
            found.append(Sweep(commit, tally))
        if tally.validates(needed):
            break
    return tuple(found)


@fact
def sweep(facts: Facts) -> Sweep | None:
    """The newest commit of the pull request that passed."""
    return next((one for one in sweeps(facts) if one.tally.validates(kinds_needed(facts))), None)


@fact
def pin(facts: Facts) -> NamedRun | None:
    command = reuse_command(facts)
    if command is None or command.run_id is None:
        return None
    pull, policy = github(facts), facts.policy.runs
    known = (run for run in pull.branch_runs() if run.id == command.run_id)
    run = next(known, None) or pull.run(command.run_id)
    if run is None:
        return NamedRun(command, problem="does not exist, or has been deleted")
    if _is_of(run, policy.sweep):
        return NamedRun(command, run, run.head)
    if _is_of(run, policy.fork_sweep):
        return _dispatched(facts, command, run)
    return NamedRun(command, run, problem=f"is no sweep: it is a `{run.event}` run of `{run.path}`")


def sweep_links(facts: Facts) -> tuple[str, ...]:
    """The addresses of the runs that passed; none when no commit has."""
    passed = sweep(facts)
    return tuple(run_url(facts, run) for run in passed.runs) if passed else ()


def run_url(facts: Facts, run: Run) -> str:
    return run.url or f"{github(facts).pull.repository_url}/actions/runs/{run.id}"


def _runs_by_commit(facts: Facts) -> dict[str, list[Run]]:
    workflow = facts.policy.runs.sweep
    tested = {run: run.head for run in github(facts).branch_runs() if _is_of(run, workflow)}
    if (named := pin(facts)) and named.run and named.commit:
        tested[named.run] = named.commit
    runs: dict[str, list[Run]] = {}
    for run in sorted(tested, key=lambda run: (run.created_at, run.id), reverse=True):
        if run.conclusion != "skipped":
            runs.setdefault(tested[run], []).append(run)
    return runs


def _dispatched(facts: Facts, command: ReuseCommand, run: Run) -> NamedRun:
    pull, workflow = github(facts), facts.policy.runs.fork_sweep
    claim = dispatched_for(run.title, workflow)
    if claim is None:
        if run.head in pull.commits():
            return NamedRun(command, run, run.head, by_hand=True)
        return NamedRun(command, run, problem="does not say in its title which commit it tested")
    number, start = claim
    if number != pull.pull.number:
        return NamedRun(command, run, problem=f"tested pull request {number}")
    fitting = [commit for commit in pull.commits() if commit.startswith(start)]
    if not fitting:
        return NamedRun(
            command, run, problem=f"tested `{start}`, which is not in this pull request"
        )
    # Two commits with one short id are cheap to make: one to be swept, and one to replace it.
    earlier = (other.head for other in pull.branch_runs() if other.head.startswith(start))
    if len({*fitting, *earlier}) > 1:
        return NamedRun(command, run, problem=f"tested `{start}`, which fits several commits")
    return NamedRun(command, run, fitting[0], by_hand=run.actor not in workflow.dispatchers)


def _is_of(run: Run, workflow: Workflow) -> bool:
    # GitHub may append the ref from which the workflow was read.
    return run.path.partition("@")[0] == workflow.path and run.event == workflow.event


def swept_snapshot(facts: Facts, commit: str) -> Snapshot:
    try:
        return facts.snapshot(facts.repository.tree(commit))
    except InputError as error:
        raise Unreadable(f"the swept commit cannot be read: {error}") from None
