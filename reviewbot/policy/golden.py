"""The `golden` section."""

from reviewbot.policy.section import Section


class GoldenPolicy(Section):
    """How golden acceptance curves are selected."""
