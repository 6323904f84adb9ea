"""The `metrics` section."""

from reviewbot.policy.section import Section


class MetricsPolicy(Section):
    """Which metrics a server must publish."""
