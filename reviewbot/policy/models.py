"""The `models` section."""

from reviewbot.policy.section import Section


class ModelsPolicy(Section):
    """How the list of supported models is read."""
