"""The `owners` section."""

from reviewbot.policy.section import Section, Severity


class OwnersPolicy(Section):
    """Who may sign off, and who may accept a warning."""

    own_pull_request: Severity
