"""Settings that go past what a policy allows them."""

from collections.abc import Iterator, Mapping

from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.flags.patterns import fits
from reviewbot.policy.flags import Limit


def breaches(settings: Settings, limits: Mapping[str, Limit]) -> Iterator[tuple[Setting, Limit]]:
    """Each setting that breaks the first limit to name it, or whose unknown value might."""
    for setting in settings.matching(limits):
        limit = limit_for(setting.name, limits)
        if limit and breaks(setting, limit):
            yield setting, limit


def limit_for(name: str, limits: Mapping[str, Limit]) -> Limit | None:
    return next((limit for pattern, limit in limits.items() if fits(name, [pattern])), None)


def breaks(setting: Setting, limit: Limit) -> bool:
    if limit.severity == "pass" or not setting.on:
        return False
    value = setting.value.lower()
    return not setting.known or (fits(value, limit.banned) and not fits(value, limit.allowed))
