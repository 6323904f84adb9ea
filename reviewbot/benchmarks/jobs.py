"""Whether the jobs that ran on a commit amount to a sweep."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from reviewbot.benchmarks.point import Point
from reviewbot.evidence.github.port import Job, Run
from reviewbot.policy.runs import ForkSweep, JobKind

BOTH_KINDS: tuple[JobKind, ...] = ("benchmark", "eval")
VIDEO_KINDS: tuple[JobKind, ...] = ("video", "video-validation")
VIDEO = "video-generation"

_HARMLESS = ("success", "skipped", "neutral")


@dataclass(frozen=True)
class SweepJob:
    run: Run
    job: Job
    kind: JobKind

    @property
    def outcome(self) -> str:
        finished = self.job.status == "completed"
        return (self.job.conclusion if finished else None) or "unfinished"


@dataclass(frozen=True)
class Tally:
    """The benchmark, canary, eval and video jobs that count on one commit."""

    jobs: tuple[SweepJob, ...] = ()

    def passed(self, *kinds: JobKind) -> tuple[SweepJob, ...]:
        return tuple(job for job in self.jobs if job.kind in kinds and job.outcome == "success")

    def runs(self, *kinds: JobKind) -> tuple[Run, ...]:
        """The runs in which such jobs succeeded, newest first."""
        return tuple(dict.fromkeys(job.run for job in self.passed(*kinds)))

    @property
    def blockers(self) -> tuple[SweepJob, ...]:
        return tuple(job for job in self.jobs if job.outcome not in _HARMLESS)

    def lacks(self, needed: Collection[JobKind]) -> list[JobKind]:
        return [kind for kind in needed if not self.passed(kind)]

    def validates(self, needed: Collection[JobKind] = BOTH_KINDS) -> bool:
        return not self.lacks(needed) and not self.blockers

    def with_older(
        self,
        run: Run,
        jobs: Iterable[Job],
        kinds: Mapping[str, JobKind],
        needed: Collection[JobKind] = BOTH_KINDS,
    ) -> "Tally":
        """Add an earlier run's jobs, except those whose names have run since."""
        taken = {counted.job.name for counted in self.jobs}
        found = (SweepJob(run, job, kind_of(job.name, kinds)) for job in _last_attempts(jobs))
        # A label change starts a run that skips everything, which undoes no earlier result. Or it
        # cancels the run and starts over, under other job names if their priority changed.
        void = ("skipped", "cancelled") if self.validates(needed) else ("skipped",)
        fresh = (
            one
            for one in found
            if one.kind != "other" and one.outcome not in void and one.job.name not in taken
        )
        return Tally((*self.jobs, *fresh))


def is_video(point: Point) -> bool:
    return point.scenario == VIDEO


def kind_of(name: str, kinds: Mapping[str, JobKind]) -> JobKind:
    prefix = max((prefix for prefix in kinds if name.startswith(prefix)), key=len, default=None)
    return "other" if prefix is None else kinds[prefix]


def dispatched_for(title: str, workflow: ForkSweep) -> tuple[int, str] | None:
    """The pull request, and the start of the commit id, that a dispatched run's title names."""
    pattern = re.escape(workflow.title)
    for name, shape in (("number", "[0-9]{1,9}"), ("commit", "[0-9a-f]{7,64}")):
        pattern = pattern.replace(re.escape(f"{{{name}}}"), f"(?P<{name}>{shape})", 1)
    named = re.fullmatch(pattern, title)
    return (int(named["number"]), named["commit"]) if named else None


def _last_attempts(jobs: Iterable[Job]) -> list[Job]:
    """Names are for display, and two points can share one: all of a name's last attempt count."""
    ordered = sorted(jobs, key=lambda job: (job.attempt, job.id))
    last = {job.name: job.attempt for job in ordered}
    return [job for job in ordered if job.attempt == last[job.name]]
