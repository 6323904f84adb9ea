"""The `runs` section."""

from reviewbot.policy.section import Section


class RunsPolicy(Section):
    """How sweeps, their jobs and their artifacts are recognised."""
