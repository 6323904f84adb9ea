"""Which commit of a pull request passed a sweep, and which run the merge will publish."""

from dataclasses import dataclass

from reviewbot.benchmarks.jobs import Tally
from reviewbot.errors import InputError, Unreadable
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.runs.named import find_run, named_ids, unlisted_runs
from reviewbot.facts.runs.reuse import ReuseCommand, reuse_command
from reviewbot.facts.runs.scope import (
    github,
    job_kinds,
    kinds_needed,
)
from reviewbot.facts.runs.tested import Tested, tested_by
from reviewbot.launch.snapshot import Snapshot

# Listing a run's jobs costs at least one request.
MAX_RUNS_READ = 60
# So only the newest commits are searched, and any whose run a comment names. Once a reuse command
# stands, each push starts a sweep that skips everything.
COMMITS_SEARCHED = 8
COMMITS_SEARCHED_WITH_PIN = 2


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
    """The run that a reuse command names."""

    command: ReuseCommand
    run: Run | None
    tested: Tested


@change_fact
def sweeps(facts: Facts) -> tuple[Sweep, ...]:
    """The commits on which jobs ran, newest first, as far as the first that passed."""
    pull, runs = github(facts), _runs_by_commit(facts)
    found, read, needed = [], 0, kinds_needed(facts)
    commits = [commit for commit in reversed(pull.commits()) if commit in runs]
    newest = commits[: COMMITS_SEARCHED_WITH_PIN if pin(facts) else COMMITS_SEARCHED]
    named = named_ids(facts)
    older = (each for each in commits[len(newest) :] if any(run.id in named for run in runs[each]))
    for commit in (*newest, *older):
        tally = Tally()
        for run in runs[commit]:
            if (read := read + 1) > MAX_RUNS_READ:
                raise Unreadable(f"no sweep passed within the limit of {MAX_RUNS_READ} runs")
            tally = tally.with_older(run, pull.jobs(run.id), job_kinds(facts), needed)
        if tally.jobs:
            found.append(Sweep(commit, tally))
        if tally.validates(needed):
            break
    return tuple(found)


@change_fact
def sweep(facts: Facts) -> Sweep | None:
    """The newest commit of the pull request that passed."""
    return next((one for one in sweeps(facts) if one.tally.validates(kinds_needed(facts))), None)


@change_fact
def pin(facts: Facts) -> NamedRun | None:
    command = reuse_command(facts)
    if command is None or command.run_id is None:
        return None
    run = find_run(facts, command.run_id)
    gone = Tested(problem="does not exist, or has been deleted")
    return NamedRun(command, run, tested_by(facts, run) if run else gone)


def sweep_links(facts: Facts) -> tuple[str, ...]:
    """The addresses of the runs that passed; none when no commit has."""
    passed = sweep(facts)
    return tuple(run_url(facts, run) for run in passed.runs) if passed else ()


def run_url(facts: Facts, run: Run) -> str:
    return run.url or f"{github(facts).pull.repository_url}/actions/runs/{run.id}"


def _runs_by_commit(facts: Facts) -> dict[str, list[Run]]:
    pull, tested = github(facts), {}
    for run in (*pull.branch_runs(), *unlisted_runs(facts)):
        is_ours = run.head_branch == pull.pull.head_branch or run.event != "pull_request"
        if is_ours and (it := tested_by(facts, run)).commit and not it.by_hand:
            tested[run] = it.commit
    if (named := pin(facts)) and named.run and named.tested.commit:
        tested[named.run] = named.tested.commit
    runs: dict[str, list[Run]] = {}
    for run in sorted(tested, key=lambda run: (run.created_at, run.id), reverse=True):
        if run.conclusion != "skipped":
            runs.setdefault(tested[run], []).append(run)
    return runs


def swept_snapshot(facts: Facts, commit: str) -> Snapshot:
    try:
        return facts.snapshot(facts.repository.tree(commit))
    except InputError as error:
        raise Unreadable(f"the swept commit cannot be read: {error}") from None
