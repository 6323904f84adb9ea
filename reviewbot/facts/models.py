"""The model list."""

from reviewbot.benchmarks.models.model import ModelList
from reviewbot.benchmarks.models.read import read_model_list
from reviewbot.facts.core import Facts, change_fact


@change_fact
def model_list(facts: Facts) -> ModelList:
    """The target branch's MODELS.md; empty if it has none."""
    return read_model_list(facts.target)


@change_fact
def proposed_model_list(facts: Facts) -> ModelList:
    """MODELS.md as the pull request would leave it. It can lift no deprecation."""
    return read_model_list(facts.head.project)
