"""The `metrics` section."""

from reviewbot.policy.section import Section


class MetricsPolicy(Section):
    """Which servers must publish iteration and KV-cache metrics, and how they do."""

    frameworks: tuple[str, ...]
    # Settings that publish on every Dynamo build, and those that need a recent one.
    publishers: tuple[str, ...]
    recent_publishers: tuple[str, ...]
    recent_since: tuple[int, ...]
    # Settings that must not be switched off.
    collectors: tuple[str, ...]
    # Dotted keys of a recipe that switch publishing on for every role, or off when false.
    recipe_switches: tuple[str, ...]
    recipe_keys: tuple[str, ...]
