"""What a check says."""

import re
from dataclasses import dataclass
from enum import StrEnum

from reviewbot.benchmarks.point import Point
from reviewbot.location import Location


class Status(StrEnum):
    """Worst first."""

    FAIL = "fail"
    UNVERIFIED = "unverified"
    WARN = "warn"
    PASS = "pass"
    SKIPPED = "skipped"
    NA = "na"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def is_problem(self) -> bool:
        """Whether it is a warning or worse."""
        return self.rank <= Status.WARN.rank


_RANKS = {status: rank for rank, status in enumerate(Status)}

# The checks that own what is broken or cannot be read, and what is not known.
CONSISTENCY = "consistency"
COVERAGE = "coverage"

TRY_AGAIN = "Try again when the service is back."

Cause = tuple[Status, str, str]

# After a file's extension, before an error's reason, or in words. An image's tag is none of these.
_LINE_NUMBER = re.compile(r"(\.[a-z]+):\d+(?![\w/-]|\.\w)|(?<=[a-z]):\d+(?=: )|(?<=\bline )\d+")


def ask_maintainer(check: str, instead: str = "") -> str:
    """The advice for a finding that waits for a maintainer, after what could be done `instead`."""
    opening = f"{instead}, or a" if instead else "A"
    return f"{opening} maintainer decides, with `/reviewbot accept {check} <reason>`."


def cause_of(status: Status, message: str, path: str) -> Cause:
    """A finding apart from its points, and from its lines, which unrelated edits move."""
    return status, _LINE_NUMBER.sub(r"\1", message), path


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Finding:
    """One cause. Findings that differ only in their points are merged by the engine.

    Texts are plain, with `backticks` around code; reports escape them. A `pass` finding says what
    was verified, and a `skipped` one is a note about a part that a local run could not do.
    """

    status: Status
    message: str
    fix: str = ""
    where: Location | None = None
    points: tuple[Point, ...] = ()
    needs_maintainer: bool = False
    # A hold that is a plain warning where the config already had it, even if it is submitted.
    only_if_new: bool = False
    # The check that reports this cause when several meet it. The others only say so.
    owner: str = ""
    # A details line `Exception <check-id>: <reason>` turns this failure into a warning.
    exceptable: bool = False
    # Unverified because a service failed, or because another repository is out of reach.
    outage: bool = False
    external: bool = False
    # The first row is the header.
    table: tuple[tuple[str, ...], ...] = ()
    links: tuple[Link, ...] = ()

    @property
    def cause(self) -> Cause:
        return cause_of(self.status, self.message, self.where.path if self.where else "")

    @property
    def subject(self) -> tuple[str, str]:
        """The same for every check that meets this cause, whatever status it gives it."""
        return self.message, self.where.path if self.where else ""

    @property
    def configs(self) -> list[str]:
        return sorted({point.config for point in self.points})
