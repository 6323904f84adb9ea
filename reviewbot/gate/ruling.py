"""What the gate makes of a pull request."""

from dataclasses import dataclass, field

from reviewbot.engine.steps import Step
from reviewbot.engine.verdict import Verdict
from reviewbot.evidence.github.write import State
from reviewbot.gate.carry import ChangesSinceSignoff
from reviewbot.policy.gate import GatePolicy


@dataclass(frozen=True)
class Ruling:
    state: State
    description: str
    policy: GatePolicy
    # The one that decides. It has no results where no check ran.
    verdict: Verdict
    # What is needed besides what the verdict asks for.
    steps: tuple[Step, ...] = ()
    # About sign-offs and commands.
    notes: tuple[str, ...] = ()
    # What the signer is asked to confirm.
    drift: ChangesSinceSignoff = field(default_factory=ChangesSinceSignoff)
    # The checklist that `/reviewbot draft` asked for.
    form: str = ""
    # What `verify` prints, where that is not the verdict as it stands.
    preview: Verdict | None = None
    # Why no check could run, unless a maintainer has accepted that.
    obstacle: str | None = None
    # There is nothing to say, so no comment is begun.
    is_silent: bool = False

    @property
    def shown(self) -> Verdict:
        return self.preview or self.verdict
