"""Which of a sweep's scores count: of each eval the newest, be it better or worse.

A re-run uploads under the name of the machine that it ran on, so the earlier score stays beside it.
"""

import re
from collections.abc import Hashable, Iterator, Mapping
from heapq import nlargest
from typing import Any, NamedTuple

from reviewbot.benchmarks.results import rows_in, word
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.runs.artifacts import collected_artifacts, per_job_artifacts
from reviewbot.facts.runs.scope import github
from reviewbot.facts.runs.sweeps import sweep

from .scores import Score, points_of, raw_rows, read_score
from .settings import EvalEvidence, EvalRules

# lm-eval puts the time into the name of its report, and a row's `source` is that name.
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(?:\.\d+)?")
_WORKLOAD = ("isl", "osl", "eval_suite", "recipe_fingerprint")


class _Attempt(NamedTuple):
    run: Run
    artifact: int
    # Empty when the row does not say.
    time: str
    score: Score
    # The same for all attempts of one eval.
    identity: Hashable

    @property
    def order(self) -> tuple[int, int, str]:
        return self.run.id, self.artifact, self.time

    def follows(self, other: "_Attempt") -> bool:
        is_datable = bool(other.time) or self.artifact != other.artifact
        return is_datable and self.order > other.order


@fact
def scores(facts: Facts) -> dict[Run, tuple[Score, ...]]:
    """By each run whose eval jobs count, unless later runs have replaced all of its scores."""
    passed = sweep(facts)
    if passed is None:
        return {}
    uploaded = {run: list(_attempts(facts, run)) for run in passed.tally.runs("eval")}
    alike: dict[Hashable, list[_Attempt]] = {}
    for attempt in (each for attempts in uploaded.values() for each in attempts):
        alike.setdefault(attempt.identity, []).append(attempt)

    newest = {}
    for identity, attempts in alike.items():
        # Points that differ only in what a row leaves out may each have had an eval.
        evals = min(len(points_of(facts, attempts[0].score)), len(passed.tally.passed("eval")))
        newest[identity] = nlargest(max(evals, 1), attempts, key=lambda each: each.order)

    def counts(attempt: _Attempt) -> bool:
        return not all(other.follows(attempt) for other in newest[attempt.identity])

    kept = {run: tuple(a.score for a in every if counts(a)) for run, every in uploaded.items()}
    return {run: found for run, found in kept.items() if found or not uploaded[run]}


def outdated_collector(facts: Facts, run: Run) -> str | None:
    """The job whose collected scores are of an earlier attempt than some eval that counts."""
    pull, passed, name = github(facts), sweep(facts), facts.policy.of(EvalEvidence).collector
    jobs = (job for job in pull.jobs(run.id) if job.name.startswith(name))
    collected = max((job.attempt for job in jobs if job.conclusion == "success"), default=None)
    if passed is None or collected is None:
        return None
    evals = (each.job for each in passed.tally.passed("eval") if each.run == run)
    return name if any(job.attempt > collected for job in evals) else None


def _attempts(facts: Facts, run: Run) -> Iterator[_Attempt]:
    pull, names = github(facts), facts.policy.of(EvalRules).eval_artifacts
    collected = collected_artifacts(pull, run, names)
    read = rows_in if collected else raw_rows
    for artifact in collected or per_job_artifacts(pull, run, names):
        for row in read(pull.artifact_json(artifact), artifact.name):
            score = read_score(row)
            time = max(_TIME.findall(str(row.get("source"))), default="")
            yield _Attempt(run, artifact.id, time, score, _identity(score, row))


def _identity(score: Score, row: Mapping[str, Any]) -> Hashable:
    workload = (word(row.get(name)) for name in _WORKLOAD)
    return score.stack, score.task, score.slot, score.speculation, *workload
