"""One pull request from the first request to the last: close the gate, judge, and open it last."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.evidence.github.api import Refused, TooLong
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.reads import read_comments
from reviewbot.evidence.github.visit import Visit
from reviewbot.gate.changes import unchanged_state
from reviewbot.gate.comments import comment_of
from reviewbot.gate.publish import Commenter
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.run import Gate
from reviewbot.gate.stamp import MAX_WATCHED, Stamp, digest_of
from reviewbot.gate.status import GateStatus
from reviewbot.gate.twins import shared_outcome, twins_of


@contextmanager
def failing_closed(
    status: GateStatus, pull: Pull, harmless: tuple[type[Exception], ...] = ()
) -> Iterator[None]:
    """Whatever goes wrong inside, an earlier success does not stay on the commit."""
    try:
        yield
    except harmless:
        raise
    except Exception as error:
        if pull.is_open:
            report_failure(status, error, pull.url)
        if isinstance(error, Refused):
            raise ServiceError(error.reason) from None
        raise


def report_failure(status: GateStatus, error: Exception, url: str) -> None:
    cause = str(error) if isinstance(error, ReviewbotError) else type(error).__name__
    with suppress(ReviewbotError):
        status.set("error", f"Comment /reviewbot recheck to try again. {cause}", url)


def close(status: GateStatus, pull: Pull) -> None:
    """A run that is killed from here on leaves no success behind."""
    if pull.is_open:
        status.set("pending", "Being judged", pull.url)


def judge_and_publish(gate: Gate, visit: Visit, status: GateStatus) -> Ruling:
    """What changes during a verdict has it made once more. After that, its own event must."""
    pull = visit.github.pull
    for _ in range(2):
        ruling = gate.judge(visit)
        now = gate.read(pull.number)
        if (now.head, now.target_branch) != (pull.head, pull.target_branch):
            gate.say("The pull request moved during this run, so nothing was published.")
            return ruling
        if _published(gate, visit, now, status, ruling):
            return ruling
        close(status, now)
        visit = gate.visit(now, visit.github.announced)
    gate.say("The pull request kept changing during this run, so the gate stays closed.")
    return ruling


def _published(gate: Gate, visit: Visit, now: Pull, status: GateStatus, ruling: Ruling) -> bool:
    """The status goes last, so that it never opens on a verdict that nobody can read."""
    pull, commenter = visit.github.pull, Commenter(gate.api, visit.github, ruling.policy, gate.say)
    body = comment_of(ruling, pull, bool(status.is_trial))
    url = commenter.put(body, may_add=not ruling.is_silent) or pull.url
    if not pull.is_open:
        return True
    twins = twins_of(gate, pull)
    state, description = shared_outcome(gate, pull, ruling, twins)
    try:
        comments = read_comments(gate.api, pull)
    except TooLong:
        status.set(state, description, url)
        return True
    url = commenter.keep_one(comments, body) or url
    seen = unchanged_state(gate, visit, now, comments)
    if seen is None:
        return False
    # What a stamp cannot cover is judged afresh each time.
    is_covered = not (twins or pull.stack_base or visit.outages() or gate.request.preview)
    if is_covered and len(seen.watched) <= MAX_WATCHED:
        digest = digest_of(seen.state, status.worded(state, description, url), gate.request.policy)
        url = Stamp(visit.github.target, digest, seen.watched).added_to(url)
    status.set(state, description, url)
    return True
