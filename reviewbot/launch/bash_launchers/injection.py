"""Simulated acceptance, as the launchers' injector writes it into a schema 1 recipe."""

from collections.abc import Mapping, Sequence

from reviewbot.benchmarks.point import Point
from reviewbot.errors import BrokenFile
from reviewbot.launch.model import Launch
from reviewbot.launch.recipes.injection import simulating, with_settings
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import Recipe
from reviewbot.launch.speculation import launch_speculation
from reviewbot.policy.model import Policy

REQUESTED_LENGTH = "SYNTHETIC_ACCEPTANCE_LENGTH"


def with_requested_length(
    launches: Sequence[Launch],
    recipe: Recipe,
    point: Point,
    settings: Mapping[str, Assignment],
    policy: Policy,
) -> list[Launch]:
    """The row asks for a length with `SYNTHETIC_ACCEPTANCE` and its `_LENGTH`."""
    switch = settings.get("SYNTHETIC_ACCEPTANCE")
    if switch is None or switch.value.strip().lower() != "true":
        return list(launches)
    text, where = settings.get(REQUESTED_LENGTH) or ("", switch.where)
    try:
        length = float(text)
    except ValueError:
        reason = f"`SYNTHETIC_ACCEPTANCE=true` needs a number in `{REQUESTED_LENGTH}`"
        raise BrokenFile(reason, where) from None
    # For SGLang the injector extends each environment block, whether or not its role drafts.
    chosen = [
        bool(
            worker.env
            if worker.engine == "sglang"
            else launch_speculation(launch, point.model_prefix, policy)
        )
        for worker, launch in zip(recipe.workers, launches, strict=True)
    ]
    if not any(chosen):
        raise BrokenFile("`SYNTHETIC_ACCEPTANCE=true`, but the recipe does not draft", switch.where)
    return [
        with_settings(launch, simulating(launch, length, policy), where) if is_chosen else launch
        for launch, is_chosen in zip(launches, chosen, strict=True)
    ]
