"""Judging the open pull requests again, after a push to the default branch or on a schedule."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.evidence.github.lookup import open_pulls
from reviewbot.evidence.github.port import Pull
from reviewbot.gate.changes import is_shaken
from reviewbot.gate.run import Gate
from reviewbot.gate.sequence import close, failing_closed, judge_and_publish
from reviewbot.gate.stamp import stamp_of
from reviewbot.gate.status import GateStatus
from reviewbot.gate.tasks import Judged
from reviewbot.text import counted

# Of the repository's 1,000 requests an hour, a round leaves this many to others.
RESERVE = 300
# And it spends at most this many on pull requests that cannot be merged as they stand.
ALLOWANCE = 250


class _Due(NamedTuple):
    pull: Pull
    status: GateStatus
    watched: tuple[int, ...]
    # 0 for one that was green, 1 for one whose last run did not finish, 2 for the others.
    urgency: int


def make_round(gate: Gate, after_push: bool) -> Iterator[Judged]:
    """Every success that is in doubt is taken back before anything is judged.

    Raises `ServiceError` at the end if one may still stand. Other failures show in the statuses.
    """
    due, failure = [], None
    for pull in open_pulls(gate.api, gate.request.repository):
        try:
            due += _if_due(gate, pull, after_push) if not pull.is_draft else []
        except ServiceError as error:
            failure = error
    # Among equals, those that were active last.
    due.sort(
        key=lambda one: (-one.urgency, one.pull.updated_at or one.pull.created_at), reverse=True
    )
    start = gate.api.sent
    for index, (pull, status, watched, urgency) in enumerate(due):
        if gate.api.remaining < RESERVE or (urgency and gate.api.sent - start > ALLOWANCE):
            gate.say(f"To save requests, {counted(len(due) - index, 'pull request')} must wait.")
            break
        try:
            with failing_closed(status, pull):
                ruling = judge_and_publish(gate, gate.visit(pull, watched), status)
            yield Judged(pull, ruling, bool(status.is_trial))
        except ReviewbotError as error:
            gate.say(f"Pull request {pull.number}: {error}")
    if failure:
        raise failure


def _if_due(gate: Gate, pull: Pull, after_push: bool) -> list[_Due]:
    visit = gate.visit(pull)
    status = gate.status(visit)
    with failing_closed(status, pull):
        stamp, is_green = stamp_of(status.shown), status.is_open
        due = _Due(pull, status, stamp.watched if stamp else (), 0 if is_green else 1 + bool(stamp))
        # A schedule is for what neither the stamp nor an event shows, so it passes over none.
        if not (is_green or after_push):
            return [due]
        is_doubtful = stamp is None or is_shaken(visit, gate.request, stamp.target)
        if is_green and is_doubtful:
            close(status, pull)
        return [due] if is_doubtful or not after_push else []
