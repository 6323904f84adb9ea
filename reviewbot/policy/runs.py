"""The `runs` section."""

from typing import Annotated, Literal

from msgspec import Meta

from reviewbot.policy.section import Section, Severity

JobKind = Literal["benchmark", "canary", "eval", "video", "video-validation", "other"]
Share = Annotated[float, Meta(ge=0, le=1)]


class Workflow(Section):
    """A workflow's file, and the event that starts the runs that count."""

    path: str
    event: str


class ForkSweep(Workflow):
    """The workflow that sweeps forks, who dispatches it, and how its title names the commit."""

    dispatchers: tuple[str, ...]
    title: Annotated[str, Meta(pattern=r"\{number\}.*\{commit\}|\{commit\}.*\{number\}")]


class ArtifactNames(Section):
    """Patterns for the collected results, and for those that single jobs upload."""

    collected: tuple[str, ...]
    per_job: tuple[str, ...]
    ignored: tuple[str, ...] = ()


class RunsPolicy(Section):
    """How sweeps, their jobs and their artifacts are recognised."""

    sweep: Workflow
    fork_sweep: ForkSweep
    jobs: dict[str, JobKind]
    omitted_jobs: dict[str, Literal["benchmark", "eval"]]
    benchmark_artifacts: ArtifactNames
    eval_artifacts: ArtifactNames
    sweep_labels: tuple[str, ...]
    unusable_labels: dict[str, str]
    reuse_commands: dict[str, Literal["needs-run", "run-optional"]]
    plumbing: tuple[str, ...]
    eval_files: tuple[str, ...]
    harness_from_target: Severity
    single_node_harness: tuple[str, ...]
    multi_node_harness: tuple[str, ...]
    least_duration: Share
    fallback_threshold: Share
    standard_errors: Annotated[float, Meta(ge=0)]
    frontier_points: Annotated[int, Meta(ge=1)]
