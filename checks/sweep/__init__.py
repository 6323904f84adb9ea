"""A commit of the pull request passed a sweep, and the head would still run the same way."""

from collections.abc import Iterable, Iterator, Sequence

from reviewbot.engine.finding import Finding, Link, Status, ask_maintainer, fail, graded, warn
from reviewbot.engine.unswept import unswept_changes
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts
from reviewbot.facts.harness import harness_changes
from reviewbot.facts.runs.reuse import suggested_command, unusable_labels
from reviewbot.facts.runs.scope import github, kinds_needed, llm_points, needs_sweep
from reviewbot.facts.runs.sweeps import (
    COMMITS_SEARCHED_WITH_PIN,
    NamedRun,
    Sweep,
    pin,
    run_url,
    sweep,
    sweep_links,
    sweeps,
)
from reviewbot.facts.runs.tested import checked_out
from reviewbot.facts.scope import new_entries
from reviewbot.location import Location
from reviewbot.text import counted, listed, sentence, shortened

from .currency import SweepRules, Weight, drift_since

TITLE = "Sweep"
NOT_APPLICABLE = "No launch is added or changed, and the changelog names no config."
PASSED = "A sweep passed, and it is still current."
CODES = {
    "none-passed": "No commit passed a sweep.",
    "stale": "A launch has changed since the sweep.",
    "maybe-stale": "A launch may have changed since the sweep.",
    "stale-harness": "The target branch has changed the harness since the sweep.",
    "plumbing": "The target branch has changed only such things as ports.",
    "bad-run": "`/use` names a run that does not count.",
    "other-run": "`/use` names another run than the judged one.",
    "started-by-hand": "The run was dispatched by a person.",
    "own-harness": "The sweep ran on a harness that the pull request changes.",
    "evals-only": "No benchmark ran.",
    "unswept": "No changelog entry names a changed launch.",
}

_ACCEPT = ask_maintainer("sweep")


def applies(facts: Facts) -> bool:
    return needs_sweep(facts) or any(unswept_changes(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    if not needs_sweep(facts):
        yield from unswept_changes(facts)
        return
    passed, named = sweep(facts), pin(facts)
    if passed is None:
        yield _none_passed(facts, named)
        return
    subject = f"The sweep of `{passed.commit[:12]}`"
    # A sweep that a label starts can run on a trial merge that is hours old.
    fix = "merge the target branch and push, then " * bool(facts.pushed_tree) + _how_to_sweep(facts)
    yield from _stale(facts, passed.commit, passed.runs, subject, fix)
    if named:
        yield from _pinned(facts, named, passed)
    yield from _reservations(facts, passed)
    yield from unswept_changes(facts)
    done = (counted(len(passed.tally.passed(kind)), f"{kind} job") for kind in kinds_needed(facts))
    links = _links(facts, passed.runs)
    yield Finding(Status.PASS, f"{listed(done)} passed on `{passed.commit[:12]}`", links=links)


def details(facts: Facts) -> Iterator[str]:
    if needs_sweep(facts):
        yield from (f"Sweep: {url}" for url in sweep_links(facts))


def _none_passed(facts: Facts, named: NamedRun | None) -> Finding:
    newest = next(iter(sweeps(facts)), None)
    reasons, fix = ["No commit of this pull request has passed a sweep."], _how_to_sweep(facts)
    if newest and (blockers := newest.tally.blockers):
        jobs = listed((f"`{shortened(one.job.name)}` ({one.outcome})" for one in blockers), most=3)
        reasons.append(f"On `{newest.commit[:12]}`, {jobs} did not succeed.")
        is_running = all(one.outcome == "unfinished" for one in blockers)
        fix = "Wait for the sweep to finish." if is_running else "Fix or re-run those jobs."
    elif newest:
        missing = " or ".join(newest.tally.lacks(kinds_needed(facts)))
        reasons.append(f"On `{newest.commit[:12]}`, no {missing} job succeeded.")
    if named and named.tested.problem:
        reasons.append(f"The run that `{named.command.line}` names {named.tested.problem}.")
    if len({run.head for run in github(facts).branch_runs()}) > COMMITS_SEARCHED_WITH_PIN:
        command = suggested_command(facts, None)
        fix = f"{sentence(fix)} If an earlier commit's sweep passed, name it with `{command}`."
    links = _links(facts, newest.runs if newest else ())
    return fail("none-passed", "", " ".join(reasons), fix, links=links)


def _how_to_sweep(facts: Facts) -> str:
    labels = " or ".join(f"`{label}`" for label in facts.policy.of(SweepRules).sweep_labels[:2])
    is_asked = any(entry.patterns for entry in new_entries(facts))
    steps = [] if is_asked else ["add a changelog entry for the configs"]
    steps += [f"remove the label `{label}`" for label in unusable_labels(facts)]
    if github(facts).pull.is_fork:
        steps.append(f"have a maintainer apply the label {labels} anew")
        steps.append(f"have them name that run with `{suggested_command(facts, None)}`")
    else:
        steps.append(f"sweep the head, with the label {labels}")
    return ", then ".join(steps)


def _stale(
    facts: Facts, commit: str, runs: Sequence[Run], subject: str, fix: str
) -> Iterator[Finding]:
    merged = Status(facts.policy.of(SweepRules).harness_from_target)
    grades: dict[Weight, tuple[Status, str, str]] = {
        "material": (Status.FAIL, "stale", "is stale"),
        "unknown": (Status.UNVERIFIED, "maybe-stale", "cannot be shown to be current"),
        "harness-from-target": (merged, "stale-harness", "predates a change to the target branch"),
        "plumbing": (
            Status.WARN,
            "plumbing",
            "still counts, as the target branch changed only plumbing",
        ),
    }
    swept = dict.fromkeys(checked_out(facts, run) for run in runs)
    drifts = dict.fromkeys(drift for each in swept for drift in drift_since(facts, each))
    for weight, (status, code, state) in grades.items():
        if found := [drift for drift in drifts if drift.weight == weight]:
            rows = [(drift.what, str(drift.where or "")) for drift in found]
            yield graded(
                status,
                code,
                commit,
                f"{subject} {state}: {listed((drift.what for drift in found), most=3)}",
                fix if status.rank < Status.WARN.rank else "",
                where=next((drift.where for drift in found if drift.where), None),
                points=tuple(point for drift in found for point in drift.points),
                table=(("Since the sweep", "Where"), *rows) if len(rows) > 1 else (),
                links=_links(facts, runs),
            )


def _pinned(facts: Facts, named: NamedRun, passed: Sweep) -> Iterator[Finding]:
    """The merge publishes the run that was named, whichever one passed."""
    subject = f"The run that `{named.command.line}` names"
    command = suggested_command(facts, passed.run_to_publish.id)
    fix = f"Comment `{command}` to publish the run that passed."
    if named.run is None or named.tested.commit is None:
        yield fail("bad-run", "", f"{subject} {named.tested.problem}", fix)
        return
    links = _links(facts, [named.run])
    if checked_out(facts, named.run) not in {checked_out(facts, run) for run in passed.runs}:
        yield from _stale(facts, named.tested.commit, [named.run], subject, fix)
    if named.tested.by_hand:
        message = f"{subject} was started by hand, so what it tested rests on its author's word"
        yield warn("started-by-hand", "", message, _ACCEPT, needs_maintainer=True, links=links)
    elif named.run not in passed.runs:
        message = f"{subject} will be published, but it is not the one whose results were judged"
        yield warn("other-run", "", message, fix, links=links)


def _reservations(facts: Facts, passed: Sweep) -> Iterator[Finding]:
    """Ways in which a pull request can make its own sweep easier."""
    if paths := harness_changes(facts):
        files = listed(f"`{path}`" for path in paths)
        message = f"The sweep ran on this pull request's own version of the harness: {files}"
        yield warn("own-harness", "", message, _ACCEPT, Location(paths[0]), needs_maintainer=True)
    if llm_points(facts) and not passed.tally.passed("benchmark"):
        message = "The changelog asks for evals only, so no benchmark ran"
        where = new_entries(facts)[0].where
        yield warn("evals-only", "", message, _ACCEPT, where, needs_maintainer=True)


def _links(facts: Facts, runs: Iterable[Run]) -> tuple[Link, ...]:
    return tuple(Link(f"run {run.id}", run_url(facts, run)) for run in runs)
