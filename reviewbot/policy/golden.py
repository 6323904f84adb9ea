"""The `golden` section."""

from reviewbot.policy.limits import Limit
from reviewbot.policy.section import Section


class NamedCurve(Section):
    """What selects a curve, in a tree from before `identities.yaml`."""

    model_prefixes: tuple[str, ...]
    method: str
    selectors: dict[str, str] = {}


class GoldenPolicy(Section):
    """Golden acceptance lengths, and how engines are made to simulate them."""

    identities: str
    named_curves: dict[str, NamedCurve]
    draft_families: tuple[str, ...]
    dtypes: dict[str, str]
    thinking_mode: str
    companions: dict[str, dict[str, str]]
    # By engine: what the launcher removes when it simulates, and what it refuses to launch.
    removed: dict[str, tuple[str, ...]]
    refused: dict[str, dict[str, Limit]]
    decode_only: tuple[str, ...]
