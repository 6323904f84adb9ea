"""The `architecture` section."""

from reviewbot.policy.section import Section


class ArchitecturePolicy(Section):
    """Where a model's config is kept, and how it is overridden."""

    # Flags whose JSON keys override the model's config.
    override_flags: tuple[str, ...]
    config_files: tuple[str, ...]
    model_folders: tuple[str, ...]
    model_mounts: tuple[str, ...]
    # By model prefix and key: the values that the model ships with.
    native: dict[str, dict[str, tuple[str, ...]]]
