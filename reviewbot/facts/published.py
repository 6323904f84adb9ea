"""What the dashboard had published before a pull request, in the terms of a sweep's results."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from reviewbot.benchmarks.point import AGENTIC, Point
from reviewbot.benchmarks.results import Measurement, Stack, curve_of, read_measurement
from reviewbot.evidence.dashboard import BenchmarkRow, EvalRow, benchmarks, evaluations
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.sweeps import sweep
from reviewbot.policy.published import PublishedPolicy

# Each guess at a model's name costs a request to the dashboard.
MAX_NAME_PARTS = 6

_RUN = re.compile(r"/runs/(\d+)(?:/attempts/\d+)?/?$")


def published_name(facts: Facts, stack: Stack) -> Stack:
    renamed = facts.policy.of(PublishedPolicy).renamed
    return Stack(*(getattr(renamed, key).get(name, name) for key, name in stack._asdict().items()))


def published_evals(facts: Facts, stacks: Iterable[Stack]) -> list[EvalRow]:
    """Of these stacks' models, on any hardware."""
    models = {published_name(facts, stack).model for stack in stacks}
    rows = evaluations(facts.outside, facts.policy.of(PublishedPolicy).url, models)
    own = _own_runs(facts)
    return [row for row in rows if row.date <= facts.as_of and not _is_from(row, own)]


def published_curve(facts: Facts, point: Point) -> tuple[Measurement, ...]:
    """The results on the point's curve; none for a curve or a model that is not published."""
    url, curve = facts.policy.of(PublishedPolicy).url, curve_of(point)
    wanted = curve._replace(stack=published_name(facts, curve.stack))

    def on_curve(rows: Iterable[BenchmarkRow]) -> list[BenchmarkRow]:
        return [row for row in rows if _measurement(row).curve == wanted]

    for name in _display_names(facts, point):
        if not (rows := benchmarks(facts.outside, url, name, wanted.stack.model)):
            continue
        found, own = on_curve(rows), _own_runs(facts)
        # A sweep that is already published has replaced the results that it is to be judged by.
        eves = [row.date - timedelta(days=1) for row in found if _is_from(row, own)]
        day = min([facts.as_of, *eves])
        if any(row.date > day for row in found):
            found = on_curve(benchmarks(facts.outside, url, name, wanted.stack.model, day))
        return tuple(replace(_measurement(row), curve=curve) for row in found)
    return ()


def _display_names(facts: Facts, point: Point) -> Sequence[str]:
    if name := facts.policy.of(PublishedPolicy).models.get(point.model_prefix.lower()):
        return [name]
    parts = point.model.rpartition("/")[2].split("-")[:MAX_NAME_PARTS]
    return ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]


def _measurement(row: BenchmarkRow) -> Measurement:
    scenario = AGENTIC if row.benchmark_type == "agentic_traces" else None
    names = {"model_prefix": row.model, "hw": row.hardware, "spec_decoding": row.spec_method}
    return read_measurement({**row.metrics, **dict(row), **names, "scenario_type": scenario})


def _own_runs(facts: Facts) -> set[str]:
    passed = sweep(facts)
    return {str(run.id) for run in passed.runs} if passed else set()


def _is_from(row: EvalRow | BenchmarkRow, runs: Collection[str]) -> bool:
    named = _RUN.search(row.run_url or "")
    return named is not None and named[1] in runs
