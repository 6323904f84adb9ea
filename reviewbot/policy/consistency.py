"""The `consistency` section."""

from reviewbot.policy.section import Section


class ConsistencyPolicy(Section):
    """What configs, recipes and the changelog must agree on."""
