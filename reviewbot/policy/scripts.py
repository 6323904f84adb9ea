"""The `scripts` section."""

from reviewbot.policy.section import Section


class ScriptsPolicy(Section):
    """What launchers and benchmark scripts can assume about their host."""
