"""The eval scores that a sweep uploads, and whether two of them really differ."""

import math
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.results import (
    Slot,
    Stack,
    finite,
    nested,
    read_slot,
    read_stack,
    slots_of,
    stack_of,
    word,
)
from reviewbot.engine.finding import Finding, fail
from reviewbot.errors import Unreadable
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.scope import llm_points

from .settings import EvalRules

RERUN = "Find the cause, then re-run the eval."

# A job that evaluates several concurrencies names each one's report after it.
_CONCURRENCY = re.compile(r"_conc(\d+)(?:_\d+)?\.json$")


@dataclass(frozen=True)
class Score:
    stack: Stack
    task: str
    slot: Slot
    speculation: str
    # The decode workers' TP, EP and DP attention, as lower-case text.
    decoding: tuple[str, ...]
    # From 0 to 1. None when the eval produced no usable score.
    value: float | None
    # The standard error. None when neither it nor the number of samples was reported.
    error: float | None

    @property
    def setting(self) -> str:
        concurrency = self.slot.concurrency
        return f"`{self.stack}`" + (f" at concurrency {concurrency}" if concurrency else "")

    @property
    def name(self) -> str:
        return f"`{self.task}` on {self.setting}"


def read_score(row: Mapping[str, Any]) -> Score:
    name = "em_strict" if row.get("em_strict") is not None else "score"
    value = finite(row.get(name))
    broke = row.get("infrastructure_success") is False or row.get("integration_error")
    if broke or value is None or not 0 <= value <= 1:
        value = error = None
    else:
        error = _standard_error(value, finite(row.get(f"{name}_se")), finite(row.get("n_eff")))
    sizes = (row.get(f"decode_{size}", row.get(size)) for size in ("tp", "ep", "dp_attention"))
    return Score(
        stack=read_stack(row),
        task=str(row.get("task") or "unknown"),
        slot=read_slot(row),
        speculation=word(row.get("spec_decoding")) or "none",
        decoding=tuple(map(word, sizes)),
        value=value,
        error=error,
    )


def points_of(facts: Facts, score: Score) -> tuple[Point, ...]:
    """The points that it may be the score of. A row states only some of their fields."""
    points = [
        point
        for point in llm_points(facts)
        if stack_of(point) == score.stack and score.slot.concurrency in (None, *point.concurrencies)
    ]
    shaped = [p for p in points if slots_of(p)[0].workers == score.slot.workers] or points
    drafting = [p for p in shaped if word(p.fields.get("spec-decoding")) == score.speculation]
    return tuple(drafting or shaped)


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
        origin = {"source": path}
        if batched := _CONCURRENCY.search(name):
            origin["conc"] = batched[1]
        for task, metrics in tasks.items():
            value, error = _headline(metrics if isinstance(metrics, Mapping) else {})
            samples = nested(report, "n-samples", task, "effective")
            score = {"task": task, "score": value, "score_se": error, "n_eff": samples}
            yield {**setting, **origin, **score}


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


def trailing(facts: Facts, code: str, score: Score, behind: float, other: str) -> Finding | None:
    """The failure of a score that is `behind` another by more than chance explains."""
    if behind <= facts.policy.of(EvalRules).standard_errors:
        return None
    message = f"{score.name} scored {score.value:.4g}, {behind:.1f} standard errors below {other}"
    fix = f"{RERUN} If a re-run shows it was chance, link that after `Exception evals:`."
    return fail(code, score.name, message, fix, None, points_of(facts, score), exceptable=True)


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
