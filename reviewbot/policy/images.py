"""The `images` section."""

from reviewbot.policy.section import Section


class ImagesPolicy(Section):
    """Which images and engines count as upstream."""
