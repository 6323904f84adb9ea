"""What the policy says to this check alone."""

from reviewbot.policy.limits import Limit, Rule
from reviewbot.policy.section import Section, Severity


class VideoRules(Section):
    """What a video deployment must and must not run with."""

    concurrency: int
    gpu_settings: tuple[str, ...]
    required_settings: dict[str, Rule]
    limits: dict[str, Limit]


class Agreements(Section):
    """What configs and recipes must agree on."""

    KEY = "consistency"
    mismatches: dict[str, Severity]
    context_settings: tuple[str, ...]
    max_stream_interval: int
    stream_settings: tuple[str, ...]
    moving_pin: Severity
    video: VideoRules
