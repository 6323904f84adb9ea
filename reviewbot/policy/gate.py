"""The `gate` section."""

from reviewbot.policy.section import Section


class GatePolicy(Section):
    """How verdicts are published."""
