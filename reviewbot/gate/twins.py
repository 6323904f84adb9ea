"""Pull requests that share a head share its status, which is the worst of theirs."""

from reviewbot.evidence.github.lookup import open_pulls
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.write import State
from reviewbot.gate.decide import decide
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.run import Gate
from reviewbot.gate.status import side_branch

# Each costs as much as a verdict, and anyone can open one.
MAX_TWINS = 2

_WORST_FIRST: tuple[State, ...] = ("error", "failure", "pending", "success")


def twins_of(gate: Gate, pull: Pull) -> list[Pull]:
    """The other open pull requests that show the same status."""
    shared = (pull.head, side_branch(pull))
    others = (each for each in open_pulls(gate.api, pull.repository) if each.number != pull.number)
    return [other for other in others if (other.head, side_branch(other)) == shared]


def shared_outcome(gate: Gate, pull: Pull, ruling: Ruling, twins: list[Pull]) -> tuple[State, str]:
    outcomes = [_own_outcome(pull, ruling)]
    for twin in twins[:MAX_TWINS]:
        visit = gate.visit(twin)
        request = gate.request_for(visit).model_copy(update={"comment": None})
        state, description = _own_outcome(twin, decide(visit, request))
        outcomes.append((state, f"#{twin.number} has the same head: {description}"))
    if twins[MAX_TWINS:]:
        outcomes.append(("pending", f"More than {MAX_TWINS} other pull requests have this head"))
    return min(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome[0]))


def _own_outcome(pull: Pull, ruling: Ruling) -> tuple[State, str]:
    if pull.is_draft:
        return "pending", f"A draft. {ruling.description}"
    return ruling.state, ruling.description
