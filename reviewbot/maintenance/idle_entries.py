"""Entries of the policy that match nothing in the repository."""

from itertools import product

from reviewbot.facts.core import Facts
from reviewbot.facts.models import model_list
from reviewbot.facts.owners import codeowners
from reviewbot.patterns import fits
from reviewbot.policy.model import Policy

_PATHS = ("benchmark-files", "inert-files", "shared-files", "client-files", "harness")
_MODELS = ("architecture.native", "drafts.layers", "flags.methods-by-model", "precision.models")


def idle_entries(facts: Facts, policy: Policy) -> dict[str, list[str]]:
    """By key of the policy: its paths, model prefixes and teams that the repository lacks."""
    project, paths, points = facts.target, facts.target_tree.entries, facts.head.points
    prefixes = {point.model_prefix for point in points}
    prefixes.update(*(model.prefixes for model in model_list(facts).models))
    idle = {
        key: [one for one in policy.at(key) if not any(project.matches(p, [one]) for p in paths)]
        for key in (f"layout.{name}" for name in _PATHS)
    }
    idle |= {key: [one for one in policy.at(key) if one not in prefixes] for key in _MODELS}
    names = {
        "engines": {point.engine for point in points},
        "models": prefixes,
        "skus": {point.sku for point in points},
        "scenarios": {point.scenario for point in points},
    }
    for check, settings in policy.checks.items():
        for (name, rule), (scope, known) in product(settings.limits.items(), names.items()):
            idle[f"checks.{check}.limits.{name}.{scope}"] = [
                one
                for one in getattr(rule, scope)
                if not any(fits(k, [one.lower()]) for k in known)
            ]
    idle["owners.teams"] = [
        team
        for team in policy.owners.teams
        if team.removeprefix("@").lower() not in codeowners(facts).everyone
    ]
    return {key: entries for key, entries in idle.items() if entries}
