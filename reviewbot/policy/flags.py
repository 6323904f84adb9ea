"""The `flags` section."""

from reviewbot.policy.section import Section


class FlagsPolicy(Section):
    """How engines spell their settings, and what each setting is for."""
