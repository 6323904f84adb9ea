"""Judging the open pull requests again, after a push to the default branch or on a schedule."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.evidence.github.lookup import open_pulls
from reviewbot.evidence.github.port import Pull
from reviewbot.gate.changes import is_settled, is_shaken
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
# Of those, the most recently active come first. The rest are drawn, so that each has its turn.
RECENT = 6


class _Due(NamedTuple):
    pull: Pull
    status: GateStatus
    # 0 for one that was green, 1 for one that has news or no verdict, 2 for the others.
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
    start = gate.api.sent
    for index, (pull, status, urgency) in enumerate(_in_turn(due)):
        if gate.api.remaining < RESERVE or (urgency and gate.api.sent - start > ALLOWANCE):
            gate.say(f"To save requests, {counted(len(due) - index, 'pull request')} must wait.")
            break
        gate.clone.try_again()
        try:
            with failing_closed(status, pull):
                ruling = judge_and_publish(gate, gate.visit(pull, status.announced), status)
            yield Judged(pull, ruling, bool(status.is_trial))
        except ReviewbotError as error:
            gate.say(f"Pull request {pull.number}: {error}")
    if failure:
        raise failure


def _in_turn(due: list[_Due]) -> list[_Due]:
    waiting = [each for each in due if each.urgency]
    waiting.sort(key=lambda each: each.pull.updated_at or each.pull.created_at, reverse=True)
    drawn = random.sample(waiting[RECENT:], len(waiting[RECENT:]))
    green = [each for each in due if not each.urgency]
    return sorted([*green, *waiting[:RECENT], *drawn], key=lambda each: each.urgency)


def _if_due(gate: Gate, pull: Pull, after_push: bool) -> list[_Due]:
    gate.clone.try_again()
    visit = gate.visit(pull)
    status = gate.status(visit)
    stamp, is_green = stamp_of(status.shown), status.is_open
    earlier, watched = stamp.target if stamp else "", status.remember()
    try:
        if is_green or after_push:
            is_doubtful = not earlier or is_shaken(visit, gate.request, earlier)
        else:
            # A fork's sweep ends without an event.
            is_doubtful = not earlier or (
                bool(watched) and not is_settled(gate, visit, status.shown)
            )
    except Exception as error:
        # The verdict, in its turn, says what is wrong.
        gate.say(f"Pull request {pull.number}: {error}")
        is_doubtful = True
    if is_green and is_doubtful:
        close(status, pull)
    # A schedule is for what neither the stamp nor an event shows, so it passes over none.
    urgency = 0 if is_green else 1 if is_doubtful else 2
    return [_Due(pull, status, urgency)] if is_doubtful or not after_push else []
