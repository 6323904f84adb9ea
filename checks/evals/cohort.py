"""Each score against the newest published one of its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reviewbot.engine.finding import Finding, Link, Status
from reviewbot.engine.published import no_published
from reviewbot.errors import Unreadable
from reviewbot.evidence.dashboard import EvalRow
from reviewbot.facts.core import Facts
from reviewbot.facts.published import published_evals, published_name
from reviewbot.text import counted

from .scores import Score, errors_below, points_of, read_score, trailing

Peer = tuple[EvalRow, Score]


def against_published(facts: Facts, found: Sequence[Score]) -> Iterator[Finding]:
    if not found:
        return
    try:
        rows = published_evals(facts, (score.stack for score in found))
    except Unreadable as error:
        yield no_published(facts, "evals", "The scores", error)
        return
    peers = [(row, _score_of(row)) for row in rows]
    faults = [_fault(facts, score, _reference(facts, score, peers)) for score in found]
    yield from filter(None, faults)
    if sound := faults.count(None):
        yield Finding(Status.PASS, f"{counted(sound, 'score')} held up against the published ones")


def _score_of(row: EvalRow) -> Score:
    names = {"model_prefix": row.model, "hw": row.hardware, "spec_decoding": row.spec_method}
    return read_score({**row.metrics, **dict(row), **names})


def _reference(facts: Facts, score: Score, peers: Sequence[Peer]) -> Peer | None:
    """The newest of the narrowest cohort that is not empty. It need not be the best."""
    stack = published_name(facts, score.stack)
    kind = stack.model, stack.precision, score.task.lower()
    wide = [(row, s) for row, s in peers if (s.stack.model, s.stack.precision, s.task) == kind]
    exact = [(row, s) for row, s in wide if (s.stack, s.speculation) == (stack, score.speculation)]
    shaped = [(row, s) for row, s in exact or wide if s.decoding == score.decoding]

    def rank(peer: Peer) -> tuple[object, ...]:
        # One run publishes several scores, and the order of the answer must not choose among them.
        row, its = peer
        distance = abs((row.conc or 0) - (score.slot.concurrency or 0))
        return row.date, row.run_url or "", -distance, its.value or 0, -(its.error or 1), its.stack

    return max(shaped or exact or wide, key=rank, default=None)


def _fault(facts: Facts, score: Score, peer: Peer | None) -> Finding | None:
    what = f"`{score.task}` on `{score.stack.model} {score.stack.precision}`"
    points = points_of(facts, score)
    if peer is None:
        why = "none is published for this model, precision and task, as for any first submission"
        found = no_published(facts, "evals", what, why, points)
        advice = "Compare the run's scores with those that the model's trainer reports."
        return replace(found, fix=f"{advice} {found.fix}".strip())
    row, reference = peer
    if (behind := errors_below(score, reference)) is None:
        why = f"it, or the one of {row.date}, lacks a score or a standard error"
        return no_published(facts, "evals", what, why, points)
    other = f"the {reference.value:.4g} that was published on {row.date} for {reference.setting}"
    finding = trailing(facts, "below-published", score, behind, other)
    links = (Link("published run", row.run_url),) if row.run_url else ()
    return finding and replace(finding, links=links)
