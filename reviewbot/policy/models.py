"""The `models` section."""

from reviewbot.policy.section import Section, Severity


class ModelsPolicy(Section):
    """The words in which MODELS.md is written, and what its silence means."""

    unlisted_model: Severity
    unlisted_scenario: Severity
    engine_names: dict[str, str]
    draft_methods: tuple[str, ...]
    filler: tuple[str, ...]
