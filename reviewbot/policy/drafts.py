"""The `drafts` section."""

from reviewbot.policy.section import Section, Severity


class DraftsPolicy(Section):
    """What lowers a draft's precision."""

    missing_evidence: Severity
