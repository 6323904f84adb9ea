"""The eval scores that a sweep uploads, and whether two of them really differ."""

import math
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from reviewbot.benchmarks.results import (
    Stack,
    finite,
    nested,
    read_stack,
    rows_in,
    whole,
)
from reviewbot.errors import Unreadable
from reviewbot.evidence.github.port import Run
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.runs.artifacts import collected_artifacts, per_job_artifacts
from reviewbot.facts.runs.scope import github
from reviewbot.facts.runs.sweeps import sweep

from .thresholds import EvalRules


@dataclass(frozen=True)
class Score:
    stack: Stack
    task: str
    concurrency: int | None
    # From 0 to 1. None when the eval produced no usable score.
    value: float | None
    # The standard error. None when neither it nor the number of samples was reported.
    error: float | None


def read_score(row: Mapping[str, Any]) -> Score:
    name = "em_strict" if row.get("em_strict") is not None else "score"
    value = finite(row.get(name))
    broke = row.get("infrastructure_success") is False or row.get("integration_error")
    if broke or value is None or not 0 <= value <= 1:
        value = error = None
    else:
        error = _standard_error(value, finite(row.get(f"{name}_se")), finite(row.get("n_eff")))
    task = str(row.get("task") or "unknown")
    return Score(read_stack(row), task, whole(row.get("conc")), value, error)


def raw_rows(files: Mapping[str, Any], artifact: str) -> Iterator[Mapping[str, Any]]:
    """Rows like the collected ones, from one job's `meta_env.json` and lm-eval reports."""
    for path, report in sorted(files.items()):
        folder, name = posixpath.split(path)
        if not fnmatchcase(name, "results*.json"):
            continue
        setting = files.get(posixpath.join(folder, "meta_env.json"))
        tasks = nested(report, "results")
        if not isinstance(setting, Mapping) or not isinstance(tasks, Mapping):
            raise Unreadable(f"`{path}` in the artifact `{artifact}` is not an eval report")
        for task, metrics in tasks.items():
            value, error = _headline(metrics if isinstance(metrics, Mapping) else {})
            samples = nested(report, "n-samples", task, "effective")
            yield {**setting, "task": task, "score": value, "score_se": error, "n_eff": samples}


def errors_below(score: Score, reference: Score) -> float | None:
    """How many standard errors of the difference `score` trails by; None if they are unknown."""
    if score.value is None or reference.value is None:
        return None
    gap = reference.value - score.value
    if gap <= 0:
        return 0.0
    if score.error is None or reference.error is None:
        return None
    spread = math.hypot(score.error, reference.error)
    return gap / spread if spread else math.inf


def _standard_error(value: float, reported: float | None, samples: float | None) -> float | None:
    if reported and reported > 0:
        return reported
    return math.sqrt(value * (1 - value) / samples) if samples and samples > 0 else None


def _headline(metrics: Mapping[str, Any]) -> tuple[Any, Any]:
    """The strict score and its error. lm-eval keys are `<metric>[_stderr][,<filter>]`."""
    keys = [key.partition(",") for key in metrics if "_stderr" not in key]
    strict = [key for key in keys if "strict" in key[2] or "resolved" in key[2]]
    plain = [key for key in keys if key[0] in ("acc", "exact_match") and key[2] in ("", "none")]
    for metric, comma, name in strict + plain:
        return metrics[metric + comma + name], metrics.get(f"{metric}_stderr{comma}{name}")
    return None, None


@fact
def scores(facts: Facts) -> dict[Run, tuple[Score, ...]]:
    """By each run whose eval jobs count."""
    passed = sweep(facts)
    return {run: _scores(facts, run) for run in (passed.tally.runs("eval") if passed else ())}


def _scores(facts: Facts, run: Run) -> tuple[Score, ...]:
    pull, names = github(facts), facts.policy.of(EvalRules).eval_artifacts
    collected = collected_artifacts(pull, run, names)
    read = rows_in if collected else raw_rows
    return tuple(
        read_score(row)
        for artifact in collected or per_job_artifacts(pull, run, names)
        for row in read(pull.artifact_json(artifact), artifact.name)
    )
