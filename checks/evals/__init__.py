"""The sweep's evals ran on the submitted images, clear the bar, and trail no other score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reviewbot.benchmarks.results import stack_of
from reviewbot.engine.finding import (
    Finding,
    Link,
    Status,
    ask_maintainer,
    fail,
    graded,
    unverified,
    warn,
)
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.scope import llm_points, needs_sweep
from reviewbot.facts.runs.sweeps import run_url, sweep, swept_snapshot
from reviewbot.facts.runs.tested import checked_out
from reviewbot.facts.scope import new_entries
from reviewbot.text import counted, listed

from .attempts import outdated_collector, scores
from .cohort import against_published
from .kernels import unevaluated_kernels
from .scores import RERUN, Score, errors_below, points_of, trailing
from .thresholds import thresholds

TITLE = "Evals"
NOT_APPLICABLE = "No point that has evals needs a sweep."
PASSED = "The eval scores clear the bar."
CODES = {
    "no-sweep": "No commit passed a sweep.",
    "no-evals": "The changelog entry runs no evals.",
    "other-image": "The evals ran on another image.",
    "no-scores": "The run holds no scores.",
    "no-score": "An eval gave no score.",
    "below-bar": "A score is under the threshold.",
    "below-best": "A score trails the run's best.",
    "no-standard-error": "Whether a score trails by chance is unknown.",
    "zero-bar": "The threshold is 0.",
    "unscored": "A submitted stack has no score.",
    "uncollected": "An eval ran again after the scores were collected.",
    "unevaluated-kernel": "No eval ran with a new backend.",
    "below-published": "A score trails the published one.",
    "no-published": "There is no published score to compare with.",
}


def applies(facts: Facts) -> bool:
    return needs_sweep(facts) and bool(llm_points(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    passed = sweep(facts)
    if passed is None:
        message = "No commit has passed a sweep, so there are no scores to judge"
        yield fail("no-sweep", "", message, "Get a sweep to pass, with its evals.")
        return
    if not passed.tally.passed("eval"):
        message = "The changelog entry is of a kind that runs no evals, so there are no scores"
        fix = ask_maintainer("evals")
        yield warn("no-evals", "", message, fix, new_entries(facts)[0].where, needs_maintainer=True)
        return
    yield from _other_images(facts, checked_out(facts, passed.tally.runs("eval")[0]))
    faulted = set()
    for run, found in scores(facts).items():
        links = (Link(f"run {run.id}", run_url(facts, run)),)
        for finding in (*_uncollected(facts, run), *_one_run(facts, found)):
            faulted.add(finding.subject if finding.status is Status.FAIL else "")
            yield replace(finding, links=links)
    counting = [score for found in scores(facts).values() for score in found]
    yield from _unscored(facts, counting)
    yield from unevaluated_kernels(facts, counting)
    yield from against_published(facts, [score for score in counting if score.name not in faulted])


def _other_images(facts: Facts, commit: str) -> Iterator[Finding]:
    """Scores do not name their image, so it is read from the commit that was swept."""
    swept = swept_snapshot(facts, commit)
    for point in llm_points(facts):
        then = next(iter(swept.points_of(point.config)), point).image
        if then != point.image:
            message = f"The evals ran on `{then}`, but the pull request submits `{point.image}`"
            fix = "Sweep the head, with its evals."
            subject = f"{then} {point.image}"
            yield fail("other-image", subject, message, fix, point.entry.at("image"), (point,))


def _uncollected(facts: Facts, run: Run) -> Iterator[Finding]:
    if collector := outdated_collector(facts, run):
        message = "An eval ran again after the scores were collected, so its newest is not known"
        yield unverified("uncollected", "", message, f"Re-run the job `{collector}`.")


def _one_run(facts: Facts, found: Sequence[Score]) -> Iterator[Finding]:
    if not found:
        message = "The eval jobs succeeded, but the run holds no scores"
        yield fail("no-scores", "", message, "Re-run the evals.")
        return
    # Different models score differently, so each is compared with itself.
    rising = sorted(found, key=lambda score: score.value or 0)
    best = {(score.stack.model, score.task): score for score in rising}
    for score in found:
        if finding := _fault(facts, score, best[score.stack.model, score.task]):
            yield replace(finding, points=points_of(facts, score))
    if values := [score.value for score in rising if score.value is not None]:
        message = f"{counted(len(values), 'score')} read; the lowest is {values[0]:.4g}"
        yield Finding(Status.PASS, message)


def _fault(facts: Facts, score: Score, best: Score) -> Finding | None:
    if score.value is None:
        return fail("no-score", score.name, f"{score.name} produced no score", RERUN)
    scored = f"{score.name} scored {score.value:.4g}"
    bar = thresholds(facts).bar(score.stack.model, score.task)
    if score.value < bar.value:
        message = f"{scored}, below the bar of {bar.value:g}"
        return fail("below-bar", score.name, message, RERUN, bar.where)
    behind = errors_below(score, best)
    trails = f"the run's best, {best.value:.4g} by {best.setting}"
    if behind is None:
        message = f"{scored}, below {trails}, and no standard error says whether that is chance"
        fix = "Have the eval report its number of samples."
        return unverified("no-standard-error", score.name, message, fix)
    if finding := trailing(facts, "below-best", score, behind, trails):
        return finding
    if bar.value == 0:
        message = f"The bar for `{score.task}` is 0, so clearing it proves nothing"
        fix = "Read the scores in the run's summary."
        return warn("zero-bar", score.task, message, fix, bar.where)
    return None


def _unscored(facts: Facts, found: Sequence[Score]) -> Iterator[Finding]:
    """Upstream evaluates only some points of a sweep, so one score for each stack is enough."""
    stacks = {score.stack for score in found}
    missing = tuple(point for point in llm_points(facts) if stack_of(point) not in stacks)
    if found and missing:
        models = {point.model_prefix.lower() for point in llm_points(facts)}
        is_unrelated = models.isdisjoint(stack.model for stack in stacks)
        yield graded(
            Status.FAIL if is_unrelated else Status.WARN,
            "unscored",
            "",
            f"No score is for {listed(dict.fromkeys(f'`{stack_of(p)}`' for p in missing))}",
            "Sweep with the label `all-evals`.",
            missing[0].where,
            missing,
        )
