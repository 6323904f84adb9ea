"""Trying again when an outside service fails in a way that may pass."""

from collections.abc import Callable, Iterator
from time import sleep
from typing import TypeVar

from reviewbot.errors import ServiceError

T = TypeVar("T")

MAX_ATTEMPTS = 3
MAX_WAIT_SECONDS = 60


class Transient(ServiceError):
    """Worth another attempt. `wait` is the seconds that the service asked for, if it did."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


def retried(attempt: Callable[[], T], pause: float = 1, budget: Iterator[int] | None = None) -> T:
    """`pause` doubles each time. Each retry takes one item of a `budget` that callers share."""
    from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

    def wait(state: RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "wait", None)
        return wait_exponential(pause)(state) if asked is None else float(asked)

    def stop(state: RetryCallState) -> bool:
        if state.attempt_number == MAX_ATTEMPTS or state.upcoming_sleep > MAX_WAIT_SECONDS:
            return True
        return budget is not None and next(budget, None) is None

    try:
        return Retrying(sleep, stop, wait, retry_if_exception_type(Transient), reraise=True)(
            attempt
        )
    except Transient as error:
        # No longer transient, so that a caller's own retries do not multiply these.
        raise ServiceError(error.reason) from None
