"""The `images` section."""

from reviewbot.policy.section import Section


class ImagesPolicy(Section):
    """Which images and engines count as upstream."""

    organisations: dict[str, tuple[str, ...]]
    publishers: tuple[str, ...]
    established_skus: tuple[str, ...]
    new_skus: tuple[str, ...]
    open_engines: tuple[str, ...]
