"""What the gate makes of a pull request."""

from dataclasses import dataclass, field

from reviewbot.engine.verdict import Verdict
from reviewbot.evidence.github.write import State
from reviewbot.gate.signoffs import Standing
from reviewbot.policy.gate import GatePolicy

# The key of a verdict that answers no sign-off.
UNSIGNED = "none"


@dataclass(frozen=True)
class Ruling:
    state: State
    description: str
    policy: GatePolicy
    # What `verify` prints. It has no results where no check ran.
    shown: Verdict
    # The key of the comment that explains the state, if one does.
    key: str | None = None
    # To be published, by the key of their sign-off.
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    standings: tuple[Standing, ...] = ()
    # About commands that had no effect.
    remarks: tuple[str, ...] = ()
    # Why no check could run, unless a maintainer has accepted that.
    obstacle: str | None = None
