"""The `cookbook` section."""

from reviewbot.policy.section import Section


class CookbookPolicy(Section):
    """Where upstream recipes live, and how differences from them are graded."""
