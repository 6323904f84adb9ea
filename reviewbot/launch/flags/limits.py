"""Settings that go past what a policy allows them."""

from collections.abc import Iterator, Mapping

from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.patterns import fits
from reviewbot.policy.limits import Limit

Breach = tuple[Setting, Limit]


def breaches(settings: Settings, limits: Mapping[str, Limit]) -> Iterator[Breach]:
    """Each setting that breaks the first limit to name it, or whose unknown value might."""
    for setting in settings.matching(limits):
        limit = limit_for(setting.name, limits)
        if limit and setting.on and not allows(limit, setting):
            yield setting, limit


def limit_for(name: str, limits: Mapping[str, Limit]) -> Limit | None:
    return next((limit for pattern, limit in limits.items() if fits(name, [pattern])), None)


def allows(limit: Limit, setting: Setting) -> bool:
    value = setting.value.lower()
    allowed, banned = (fits(value, map(str.lower, each)) for each in (limit.allowed, limit.banned))
    return setting.known and (allowed or not banned)
