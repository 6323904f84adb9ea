"""The `runs` section."""

from typing import Annotated, Literal

from pydantic import Field

from reviewbot.policy.section import Section

JobKind = Literal["benchmark", "canary", "eval", "video", "video-validation", "other"]


class Workflow(Section):
    """A workflow's file, and the event that starts the runs that count."""

    path: str
    event: str


class ForkSweep(Workflow):
    """The workflow that sweeps forks, who dispatches it, and how its title names the commit."""

    dispatchers: tuple[str, ...]
    # The artifact in which the run says what it tested.
    identity: str
    title: Annotated[str, Field(pattern=r"\{number\}.*\{commit\}|\{commit\}.*\{number\}")]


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
    unusable_labels: dict[str, str]
    reuse_commands: dict[str, Literal["needs-run", "run-optional"]]
    eval_files: tuple[str, ...]
