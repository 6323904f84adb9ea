"""What a check is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from reviewbot.benchmarks.chart import Chart
from reviewbot.engine.finding import Actor, Finding
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected


@dataclass(frozen=True)
class Check:
    """What a check's module defines, with defaults for what it leaves out.

    A function may let `Skipped` or `Unreadable` escape from a fact: the engine turns them into the
    statuses `skipped` and `unverified`, and keeps the findings yielded until then.
    """

    TITLE: str
    judge: Callable[[Facts], Iterable[Finding]]
    applies: Callable[[Facts], bool] = lambda facts: bool(affected(facts))
    # The summary when `applies` is false, and when `judge` finds nothing to say.
    NOT_APPLICABLE: str = "No launch is affected."
    PASSED: str = "Every launch keeps this rule."
    # What each of its codes means.
    CODES: Mapping[str, str] = field(default_factory=dict)
    # Who follows a fix, unless its finding names another.
    ACTOR: Actor = Actor.AUTHOR
    # Lines of Markdown for the details of the sign-off that `draft` writes.
    details: Callable[[Facts], Iterable[str]] = lambda _: ()
    # Curves for the reports to draw.
    charts: Callable[[Facts], Iterable[Chart]] = lambda _: ()
