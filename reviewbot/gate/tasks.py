"""What the gate does for one pull request that an event concerns."""

from contextlib import suppress
from typing import NamedTuple

from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.evidence.github.lookup import open_pulls
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.visit import Visit
from reviewbot.gate.changes import is_settled
from reviewbot.gate.events import Task
from reviewbot.gate.facts import policy_of
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.run import Gate
from reviewbot.gate.sequence import close, failing_closed, judge_and_publish, report_failure
from reviewbot.gate.stamp import matters
from reviewbot.gate.status import GateStatus

# With fewer requests left than this, looking for a change could use up the one that closes.
_REQUESTS_TO_LOOK = 10
_REQUESTS_TO_CLOSE = 1


class Judged(NamedTuple):
    pull: Pull
    ruling: Ruling
    is_trial: bool


def handle(gate: Gate, task: Task) -> Judged | None:
    """None when there was nothing to judge."""
    pull = task.pull or _read_or_close(gate, task)
    if not (pull.is_open or task.is_manual):
        gate.say(f"Pull request {pull.number} is closed.")
        return None
    visit = gate.visit(pull)
    status = gate.status(visit, task.queued)
    with failing_closed(status, pull):
        if task.queued:
            ruling = gate.judge(visit)
            # Nothing wakes the gate for that commit again, so waiting would stall the queue.
            state = "failure" if ruling.state == "pending" else ruling.state
            status.set(state, ruling.description, pull.url)
            return Judged(pull, ruling, bool(status.is_trial))
        status.announced = (task.run,) if task.run else ()
        if gate.api.remaining > _REQUESTS_TO_CLOSE:
            status.remember(*status.announced)
        is_due = task.is_manual or task.run or _is_urgent(gate, visit, task)
        if not is_due and is_settled(gate, visit, status.shown):
            gate.say(f"Pull request {pull.number}: nothing that bears on it has changed.")
            return None
        close(status, pull)
        # A new visit, so that the bundle holds what the verdict read and no more.
        ruling = judge_and_publish(gate, gate.visit(pull, status.announced), status)
        return Judged(pull, ruling, bool(status.is_trial))


def _is_urgent(gate: Gate, visit: Visit, task: Task) -> bool:
    """Whether to close the gate without first asking if anything has changed."""
    if gate.api.remaining < _REQUESTS_TO_LOOK:
        return True
    with suppress(ReviewbotError):
        policy = policy_of(visit, gate.request.policy).runs
        return task.lost is not None and matters(*task.lost, policy)
    return True


def _read_or_close(gate: Gate, task: Task) -> Pull:
    try:
        return gate.read(task.number)
    except ServiceError as error:
        with suppress(ReviewbotError):
            if status := _status_unseen(gate, task):
                page = f"{gate.api.host.server}/{status.repository}/pull/{task.number}"
                with suppress(ReviewbotError):
                    status.remember(*filter(None, [task.run]))
                report_failure(status, error, page)
        raise


def _status_unseen(gate: Gate, task: Task) -> GateStatus | None:
    """GitHub's list of pull requests, or its git server, may still tell the head."""
    api, repository = gate.api, gate.request.repository
    try:
        pulls = [each for each in open_pulls(api, repository) if each.number == task.number]
    except ServiceError:
        head = task.queued or gate.clone.at(f"refs/pull/{task.number}/head")
        return gate.with_mode(GateStatus(api, repository, head))
    return gate.status(gate.visit(pulls[0]), task.queued) if pulls else None
