"""The `images` section."""

from reviewbot.policy.section import Section


class ImagesPolicy(Section):
    """The known hardware, and the engines that must run on it first."""

    established_skus: tuple[str, ...]
    new_skus: tuple[str, ...]
    open_engines: tuple[str, ...]
