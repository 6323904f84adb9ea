"""The `precision` section."""

from reviewbot.policy.section import Section


class PrecisionPolicy(Section):
    """Per-model precision rules."""
