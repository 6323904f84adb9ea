"""What a check is."""

from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from reviewbot.engine.finding import Finding
from reviewbot.facts.core import Facts


@runtime_checkable
class Check(Protocol):
    """A module, registered under its id in the `reviewbot.checks` entry point group.

    Either function may let `Skipped` or `Unreadable` escape from a fact: the engine turns them into
    the statuses `skipped` and `unverified`, and keeps the findings yielded until then.
    """

    TITLE: str
    # The summary when `applies` is false, and when `judge` finds nothing to say.
    NOT_APPLICABLE: str
    PASSED: str

    def applies(self, facts: Facts) -> bool: ...

    def judge(self, facts: Facts) -> Iterable[Finding]: ...
