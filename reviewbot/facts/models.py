"""The model list."""

from reviewbot.benchmarks.models.model import ModelList
from reviewbot.benchmarks.models.read import read_model_list
from reviewbot.facts.core import Facts, change_fact
from reviewbot.policy.accuracy import ACCURACY, AccuracyPolicy


@change_fact
def model_list(facts: Facts) -> ModelList:
    """The target branch's MODELS.md; empty if it has none."""
    return read_model_list(facts.target)


@change_fact
def proposed_model_list(facts: Facts) -> ModelList:
    """MODELS.md as the pull request would leave it. It can lift no deprecation."""
    return read_model_list(facts.head.project)


def accuracy_in_force(facts: Facts) -> bool:
    """Whether the check runs, and the target branch has the policy that it applies."""
    check, heading = facts.policy.checks.get(ACCURACY), facts.policy.of(AccuracyPolicy).heading
    if not (check and check.enabled):
        return False
    return any(heading.search(title.lower()) for title, _ in model_list(facts).sections)
