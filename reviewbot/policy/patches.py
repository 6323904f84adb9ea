"""The `patches` section."""

from reviewbot.policy.section import Section


class PatchesPolicy(Section):
    """What belongs to the serving stack."""
