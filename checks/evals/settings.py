"""What the policy says about evals."""

from typing import Annotated

from pydantic import Field

from reviewbot.policy.runs import ArtifactNames
from reviewbot.policy.section import LimitSeverity, Section, Share


class EvalRules(Section):
    """Where a sweep's scores are, and how low one may be."""

    KEY = "runs"
    eval_artifacts: ArtifactNames
    fallback_threshold: Share
    standard_errors: Annotated[float, Field(ge=0)]


class EvalEvidence(Section):
    """The job that collects the scores, and the flags that an eval must have run with."""

    KEY = "evals"
    collector: str
    kernel_flags: tuple[str, ...]
    unevaluated_kernel: LimitSeverity
