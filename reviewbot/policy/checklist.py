"""The `checklist` section."""

from reviewbot.policy.section import Section, Severity


class ChecklistPolicy(Section):
    """How a sign-off is held against the template."""

    idle_item: Severity
