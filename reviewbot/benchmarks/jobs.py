"""Whether the jobs that ran on a commit amount to a sweep."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from reviewbot.benchmarks.point import Point
from reviewbot.evidence.github.port import Job, Run
from reviewbot.policy.runs import ForkSweep, JobKind

BOTH_KINDS: tuple[JobKind, ...] = ("benchmark", "eval")
VIDEO_KINDS: tuple[JobKind, ...] = ("video", "video-validation")
VIDEO = "video-generation"

_HARMLESS = ("success", "skipped", "neutral")
# Between a job's group and its point stand matrix values and a priority, which a re-run changes.
_PASSING_PARTS = re.compile(r" / (?:.* )?p-?[\d.]+ \|")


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
        """Add an earlier run's jobs, except those that have run again since."""
        # A label change starts a run that skips everything, which undoes no earlier result. Or it
        # cancels the run and starts over.
        void = ("skipped", "cancelled") if self.validates(needed) else ("skipped",)
        standing = _not_rerun(_last_attempts(jobs), [counted.job for counted in self.jobs])
        found = (SweepJob(run, job, kind_of(job.name, kinds)) for job in standing)
        fresh = (one for one in found if one.kind != "other" and one.outcome not in void)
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
    standing: list[Job] = []
    for _, group in groupby(sorted(jobs, key=attrgetter("attempt", "id")), attrgetter("attempt")):
        attempt = list(group)
        standing = [*_not_rerun(standing, attempt), *attempt]
    return standing


def _not_rerun(older: list[Job], newer: list[Job]) -> list[Job]:
    """Two points can share a name, so each newer job replaces only one, a failed one first."""
    left = sorted(older, key=lambda job: job.conclusion in _HARMLESS)
    for key in (attrgetter("name"), _identity):
        unmatched = Counter(map(key, newer))
        left = [job for job in left if not _takes(unmatched, key(job))]
        newer = [job for job in newer if _takes(unmatched, key(job))]
    return sorted(left, key=attrgetter("attempt", "id"))


def _takes(stock: Counter[str], name: str) -> bool:
    if is_there := stock[name] > 0:
        stock[name] -= 1
    return is_there


def _identity(job: Job) -> str:
    return _PASSING_PARTS.sub(" /", " ".join(job.name.split()), count=1)
