"""The `architecture` section."""

from reviewbot.policy.section import Section


class ArchitecturePolicy(Section):
    """What changes a model's architecture."""
