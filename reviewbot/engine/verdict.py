"""The outcome of all checks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reviewbot.benchmarks.chart import Chart
from reviewbot.engine.finding import Actor, Cause, Finding, Status
from reviewbot.launch.diff import ConfigChange
from reviewbot.text import counted, listed


class Deferral(NamedTuple):
    """A cause that kept a check from judging, and that another one reports."""

    check: str
    status: Status
    cause: Cause


@dataclass(frozen=True)
class Result:
    """The outcome of one check."""

    id: str
    number: int
    title: str
    status: Status
    summary: str
    findings: tuple[Finding, ...] = ()
    advisory: bool = False
    deferred: tuple[Deferral, ...] = ()
    actor: Actor = Actor.AUTHOR
    # What the check's own codes mean.
    meanings: Mapping[str, str] = field(default_factory=dict, compare=False)

    def code_of(self, finding: Finding) -> str:
        return f"{self.id}/{finding.code}"

    def is_blocked_by(self, finding: Finding) -> bool:
        return self.blocks and finding.status in (Status.FAIL, Status.UNVERIFIED)

    def actor_of(self, finding: Finding) -> Actor:
        return Actor.MAINTAINER if finding.needs_maintainer else finding.actor or self.actor

    @property
    def codes(self) -> list[str]:
        """Of the findings that warn or worse."""
        return [self.code_of(one) for one in self.findings if one.status.is_problem]

    @property
    def blocks(self) -> bool:
        return not self.advisory and self.status in (Status.FAIL, Status.UNVERIFIED)

    @property
    def needs_maintainer(self) -> bool:
        return any(finding.needs_maintainer for finding in self.findings)


def concluded(result: Result, findings: Iterable[Finding], passed: str) -> Result:
    """`result` with these findings, worst first, and the status and summary that they give."""
    ordered = tuple(sorted(findings, key=lambda finding: finding.status.rank))
    statuses = [
        Status.PASS,
        *(each.status for each in ordered),
        *(d.status for d in result.deferred),
    ]
    status = min(statuses, key=lambda each: each.rank)
    worst = [finding.message for finding in ordered if finding.status is status]
    said = worst[:1]
    if len(worst) > 1:
        said.append(f"(And {counted(len(worst) - 1, 'more finding')}.)")
    if checks := listed(dict.fromkeys(f"`{each.check}`" for each in result.deferred)):
        said.append(f"Not judged in full, for a cause under {checks}.")
    return replace(result, status=status, summary=" ".join(said) or passed, findings=ordered)


@dataclass(frozen=True)
class Verdict:
    base: str
    head: str
    results: tuple[Result, ...]
    # Warnings that belong to no check, such as a changed file that no point reads.
    notices: tuple[str, ...] = ()
    not_covered: str = ""
    signer: str | None = None
    changes: tuple[ConfigChange, ...] = ()
    turned_off: tuple[str, ...] = ()
    charts: tuple[Chart, ...] = ()
    # Whether `--only` left checks out.
    is_narrowed: bool = False

    @property
    def status(self) -> Status:
        """`pass`, `warn` or `fail`."""
        if any(result.blocks for result in self.results):
            return Status.FAIL
        if self.notices or any(r.status.is_problem for r in self.results):
            return Status.WARN
        return Status.PASS

    @property
    def is_preview(self) -> bool:
        return any(result.status is Status.SKIPPED for result in self.results)

    @property
    def needs_maintainer(self) -> bool:
        return any(result.needs_maintainer for result in self.results)

    @property
    def is_outage(self) -> bool:
        """Whether a failed service stands in the way, and no check has failed.

        Whatever else is unverified may follow from the outage, so it does not make a rejection.
        """
        obstacles = [
            finding
            for result in self.results
            if result.blocks
            for finding in result.findings
            if finding.status is Status.FAIL or finding.outage
        ]
        return bool(obstacles) and all(finding.outage for finding in obstacles)
