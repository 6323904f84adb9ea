"""Loading the checks that a policy names."""

from collections.abc import Collection
from dataclasses import fields, replace
from difflib import get_close_matches
from functools import partial
from itertools import chain

from reviewbot.engine.check import Check
from reviewbot.engine.rules import judge_rules
from reviewbot.errors import InputError
from reviewbot.facts.scope import affected
from reviewbot.policy.installed import check_module
from reviewbot.policy.load import shipped_policy
from reviewbot.policy.model import CheckPolicy, Policy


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


def _load_check(name: str, settings: CheckPolicy) -> Check:
    """A check that is named but missing is an error: it must not vanish from the verdict."""
    module, limits = check_module(name), partial(judge_rules, rules=settings.limits)
    if module is None and settings.limits:
        return Check(settings.title or name, limits)
    if module is None:
        raise InputError(f"the policy names the check `{name}`, which is not installed")
    names = {part.name for part in fields(Check)}
    parts = {key: part for key, part in vars(module).items() if key in names}
    if not {"TITLE", "judge"} <= parts.keys():
        raise InputError(f"the check `{name}` must define TITLE and judge")
    own = replace(Check(**parts), TITLE=settings.title or module.TITLE)
    if not settings.limits:
        return own
    return replace(
        own,
        applies=lambda facts: own.applies(facts) or bool(affected(facts)),
        judge=lambda facts: chain(limits(facts), own.judge(facts) if own.applies(facts) else ()),
    )


def load_checks(policy: Policy, only: Collection[str] | None = None) -> dict[str, Check]:
    return {name: _load_check(name, policy.checks[name]) for name in selected_ids(policy, only)}


def turned_off(policy: Policy) -> tuple[str, ...]:
    """The checks that the policy disables, and the shipped ones that it removes."""
    running = selected_ids(policy)
    return tuple(name for name in shipped_policy().checks | policy.checks if name not in running)
