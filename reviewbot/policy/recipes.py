"""The `recipes` section."""

from reviewbot.policy.section import Section


class RecipesPolicy(Section):
    """How srt-slurm recipes become launches."""
