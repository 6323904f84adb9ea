"""What the policy says to this check alone."""

from reviewbot.policy.limits import Limit, Rule
from reviewbot.policy.section import Section, Severity, Share


class VideoRules(Section):
    """What a video deployment must and must not run with."""

    concurrency: int
    gpu_settings: tuple[str, ...]
    required_settings: dict[str, Rule]
    limits: dict[str, Limit]


class CacheSize(Section):
    """How a setting gives the size of a host cache."""

    # In bytes, for a bare number.
    unit: float = 1
    # It is for all the ranks of one replica, and not for each.
    shared: bool = False


class HostCache(Section):
    """One way of keeping KV blocks in host memory. Values and labels are patterns."""

    labels: tuple[str, ...]
    switches: dict[str, tuple[str, ...]]
    unless: dict[str, tuple[str, ...]] = {}
    # The engines in which it is on unless switched off.
    default_in: tuple[str, ...] = ()
    sizes: dict[str, CacheSize] = {}


class Agreements(Section):
    """What configs and recipes must agree on."""

    KEY = "consistency"
    mismatches: dict[str, Severity]
    gpu_factors: dict[str, dict[str, str]]
    host_caches: dict[str, HostCache]
    transfer_connectors: tuple[str, ...]
    host_memory_slack: Share
    context_settings: tuple[str, ...]
    max_stream_interval: int
    stream_settings: tuple[str, ...]
    moving_pin: Severity
    video: VideoRules
