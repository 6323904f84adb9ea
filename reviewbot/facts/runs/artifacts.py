"""Finding the artifacts that hold a run's results."""

from collections.abc import Iterable

from reviewbot.errors import Unreadable
from reviewbot.evidence.github.port import Artifact, PullRequest, Run
from reviewbot.patterns import fits
from reviewbot.policy.runs import ArtifactNames

# Each costs a request, and a workflow's token has 1,000 an hour.
MAX_ARTIFACTS_READ = 150


def collected_artifacts(pull: PullRequest, run: Run, names: ArtifactNames) -> list[Artifact]:
    for pattern in names.collected:
        # Asking by name spares paging through hundreds of logs.
        listed = pull.artifacts(run.id, None if {*"*?["} & {*pattern} else pattern)
        if found := _newest(run, (one for one in listed if fits(one.name, [pattern]))):
            return found
    return []


def per_job_artifacts(pull: PullRequest, run: Run, names: ArtifactNames) -> list[Artifact]:
    listed = pull.artifacts(run.id)
    return _newest(
        run, (a for a in listed if fits(a.name, names.per_job) and not fits(a.name, names.ignored))
    )


def _newest(run: Run, artifacts: Iterable[Artifact]) -> list[Artifact]:
    """Re-runs repeat names. An older upload never stands in for a newer one that has expired."""
    by_name = {one.name: one for one in sorted(artifacts, key=lambda one: one.id)}
    if len(by_name) > MAX_ARTIFACTS_READ:
        raise Unreadable(
            f"run {run.id} has its results in more than the limit of {MAX_ARTIFACTS_READ} artifacts"
        )
    return list(by_name.values())
