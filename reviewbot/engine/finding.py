"""What a check says."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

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


class Actor(StrEnum):
    """Who can settle a finding."""

    AUTHOR = "author"
    SIGNER = "signer"
    MAINTAINER = "maintainer"


class Origin(StrEnum):
    """Whether the pull request brings a fault, or the target branch has it already."""

    NEW = "new"
    TARGET = "target"
    # It was there where the branch began. The target branch may have mended it since.
    MERGE_BASE = "merge-base"


# The checks that own what is broken or cannot be read, and what is not known.
CONSISTENCY = "consistency"
COVERAGE = "coverage"

# Any check may give these, beside the codes that it declares.
COMMON_CODES = {
    "verified": "Something that was checked, and passed.",
    "skipped": "Something that a local run left out.",
    "violation": "A finding of a third party's check that names no code.",
    "accepted": "A maintainer accepted what the check holds.",
    "limit": "A setting breaks a limit of the policy.",
    "missing-setting": "A setting that the policy requires is absent.",
    "unknown-value": "A setting's value cannot be read.",
    "unknown-words": "A part of the server's command cannot be read.",
    "unlisted": "A file, key or component is not known.",
    "broken": "A file is malformed, or a point cannot launch.",
    "unreadable": "Evidence cannot be read.",
    "outage": "A service did not answer.",
    "crash": "reviewbot has a bug.",
}

TRY_AGAIN = "Try again when the service is back."


def ask_maintainer(check: str, instead: str = "") -> str:
    """The advice for a finding that waits for a maintainer, after what could be done `instead`."""
    opening = f"{instead}, or a" if instead else "A"
    return f"{opening} maintainer decides, with `/reviewbot accept {check} <reason>`."


@dataclass(frozen=True)
class Link:
    text: str
    url: str


class Cause(NamedTuple):
    """What a finding is known by."""

    code: str
    subject: str
    path: str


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
    _: KW_ONLY
    # What is wrong. Reports put the check's id before it.
    code: str = ""
    # What tells it from others of its code in its file, such as a setting with its value. One
    # about several things has a line for each.
    subject: str = ""
    needs_maintainer: bool = False
    # A hold that is a plain warning where the config already had it, even if it is submitted.
    only_if_new: bool = False
    # The target branch has it too, and the pull request does not answer for it.
    inherited: bool = False
    # None where it cannot be told surely. A submitted config answers for its faults either way.
    origin: Origin | None = None
    # Who follows the fix, if not the one that the check names.
    actor: Actor | None = None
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

    def __post_init__(self) -> None:
        # Without a code, nothing but its message tells one finding from another.
        if not self.code:
            code = {Status.PASS: "verified", Status.SKIPPED: "skipped"}.get(self.status)
            object.__setattr__(self, "code", code or "violation")
            object.__setattr__(self, "subject", self.subject or self.message)

    @property
    def cause(self) -> Cause:
        """It holds no line, since unrelated edits move those."""
        return Cause(self.code, self.subject, self.where.path if self.where else "")

    @property
    def configs(self) -> list[str]:
        return sorted({point.config for point in self.points})


def graded(
    severity: str,
    code: str,
    subject: str,
    message: str,
    fix: str = "",
    where: Location | None = None,
    points: tuple[Point, ...] = (),
    **marks: Any,
) -> Finding:
    """`severity` is a status or `hold`, as a policy writes it. `marks` are further fields."""
    if severity == "hold":
        severity, marks = "warn", {"needs_maintainer": True, "only_if_new": True} | marks
    return Finding(
        Status(severity), message, fix, where, points, code=code, subject=subject, **marks
    )


fail = partial(graded, "fail")
unverified = partial(graded, "unverified")
hold = partial(graded, "hold")
warn = partial(graded, "warn")
