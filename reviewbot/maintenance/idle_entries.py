"""Entries of the policy that match nothing in the repository."""

from collections.abc import Callable, Iterable

from reviewbot.facts.core import Facts
from reviewbot.facts.models import model_list
from reviewbot.facts.owners import codeowners
from reviewbot.policy.model import Policy

Entries = Callable[[Policy], Iterable[str]]

_PATHS: dict[str, Entries] = {
    "layout.benchmark-files": lambda policy: policy.layout.benchmark_files,
    "layout.inert-files": lambda policy: policy.layout.inert_files,
    "layout.shared-files": lambda policy: policy.layout.shared_files,
    "layout.client-files": lambda policy: policy.layout.client_files,
    "layout.harness": lambda policy: policy.layout.harness,
}
_MODELS: dict[str, Entries] = {
    "architecture.native": lambda policy: policy.architecture.native,
    "drafts.layers": lambda policy: policy.drafts.layers,
    "flags.methods-by-model": lambda policy: policy.flags.methods_by_model,
    "precision.models": lambda policy: policy.precision.models,
}


def idle_entries(facts: Facts, policy: Policy) -> dict[str, list[str]]:
    """By key of the policy: its paths, model prefixes and teams that the repository lacks."""
    project, paths = facts.target, facts.target_tree.entries
    prefixes = {point.model_prefix for point in facts.head.points}
    prefixes.update(*(model.prefixes for model in model_list(facts).models))
    idle = {
        key: [one for one in entries(policy) if not any(project.matches(p, [one]) for p in paths)]
        for key, entries in _PATHS.items()
    }
    idle |= {
        key: [prefix for prefix in entries(policy) if prefix not in prefixes]
        for key, entries in _MODELS.items()
    }
    idle["owners.teams"] = [
        team
        for team in policy.owners.teams
        if team.removeprefix("@").lower() not in codeowners(facts).everyone
    ]
    return {key: entries for key, entries in idle.items() if entries}
