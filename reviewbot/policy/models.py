"""The `models` section."""

from reviewbot.policy.section import Section


class ModelsPolicy(Section):
    """The words in which MODELS.md is written."""

    engine_names: dict[str, str]
    draft_methods: tuple[str, ...]
    filler: tuple[str, ...]
