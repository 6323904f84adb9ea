"""Loading the checks that a policy names."""

from collections.abc import Collection
from dataclasses import fields
from difflib import get_close_matches
from functools import cache
from importlib.metadata import EntryPoints, entry_points

from reviewbot.engine.check import Check
from reviewbot.errors import InputError
from reviewbot.policy.model import Policy

GROUP = "reviewbot.checks"


def selected_ids(policy: Policy, only: Collection[str] | None = None) -> list[str]:
    """The ids to run, in the order of their numbers."""
    enabled = [name for name, settings in policy.checks.items() if settings.enabled]
    for name in only or ():
        if name in policy.checks and name not in enabled:
            raise InputError(f"the check `{name}` is switched off by the policy")
        if name not in enabled:
            near = get_close_matches(name, enabled, n=1)
            hint = f"Did you mean `{near[0]}`?" if near else f"There are: {', '.join(enabled)}."
            raise InputError(f"unknown check `{name}`. {hint}")
    chosen = [name for name in enabled if only is None or name in only]
    return sorted(chosen, key=lambda name: (policy.checks[name].number, name))


def load_check(name: str) -> Check:
    """A check that is named but missing is an error: it must not vanish from the verdict."""
    if name not in _installed().names:
        raise InputError(f"the policy names the check `{name}`, which is not installed")
    try:
        module = _installed()[name].load()
    except Exception as error:
        raise InputError(f"the check `{name}` does not load: {error!r}") from error
    parts = {
        part.name: getattr(module, part.name)
        for part in fields(Check)
        if hasattr(module, part.name)
    }
    if not {"TITLE", "judge"} <= parts.keys():
        raise InputError(f"the check `{name}` must define TITLE and judge")
    return Check(**parts)


@cache
def _installed() -> EntryPoints:
    return entry_points(group=GROUP)
