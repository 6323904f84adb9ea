"""The `consistency` section."""

from reviewbot.policy.section import Section, Severity


class Registry(Section):
    """An image registry that may be asked, and the other hosts that may issue its tokens."""

    url: str
    token_hosts: tuple[str, ...] = ()


class ConsistencyPolicy(Section):
    """What configs, recipes and the changelog must agree on."""

    mismatches: dict[str, Severity]
    context_settings: tuple[str, ...]
    max_stream_interval: int
    stream_settings: tuple[str, ...]
    moving_pin: Severity
    registries: dict[str, Registry]
