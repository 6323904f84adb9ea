"""The `golden` section."""

from reviewbot.policy.flags import Limit
from reviewbot.policy.section import Section, Severity


class NamedCurve(Section):
    """What selects a curve, in a tree from before `identities.yaml`."""

    model_prefixes: tuple[str, ...]
    method: str
    selectors: dict[str, str] = {}


class DraftTokensRule(Section):
    """Launches whose verified block must be the draft length plus one. Empty means any."""

    engine: str
    setting: str
    model_prefixes: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()


class GoldenPolicy(Section):
    """Golden acceptance lengths, and how engines are made to simulate them."""

    identities: str
    named_curves: dict[str, NamedCurve]
    draft_families: tuple[str, ...]
    dtypes: dict[str, str]
    thinking_mode: str
    thinking_off_mode: str
    thinking_switches: tuple[str, ...]
    tolerance: float
    rate_tolerance: float
    companions: dict[str, dict[str, str]]
    # By engine: what the launcher removes when it simulates, and what it refuses to launch.
    removed: dict[str, tuple[str, ...]]
    refused: dict[str, dict[str, Limit]]
    decode_only: tuple[str, ...]
    missing_companion: Severity
    adaptive_verification: Severity
    draft_tokens: dict[str, DraftTokensRule]
