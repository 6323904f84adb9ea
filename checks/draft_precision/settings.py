"""What the policy says to this check alone."""

import re

from reviewbot.policy.drafts import DraftsPolicy
from reviewbot.policy.limits import Limit
from reviewbot.policy.section import Section, Severity


class OnlineQuantization(Section):
    """A flag that quantizes the target at load, and the draft with it."""

    # The key that lists the modules to leave alone.
    exclude: str
    # The methods whose draft it is known to reach, and how bad that is. Any other only warns.
    methods: tuple[str, ...]
    severity: Severity
    # The methods whose draft, if it is a checkpoint of its own, is built without it.
    spares: tuple[str, ...] = ()


class KvRule(Section):
    """A checklist's allowance for the draft's KV cache."""

    # A regular expression for the checklist, in lower case.
    words: re.Pattern[str]
    bits: int


class DefaultKv(Section):
    """The KV-cache dtype that a model gets when no flag gives one. Each list holds patterns."""

    dtype: str
    models: tuple[str, ...]
    engines: tuple[str, ...] = ("*",)
    skus: tuple[str, ...] = ("*",)


class Statement(Section):
    """One of the things that a sign-off must say about the draft."""

    label: str
    # Regular expressions for the whole label, in lower case with single blanks between words.
    spellings: tuple[str, ...]


class DraftRules(DraftsPolicy):
    """What may not be done to a draft's precision, and what a sign-off must say about it."""

    KEY = "drafts"
    # By pattern of setting names; the second only for a head that is embedded in the target.
    limits: dict[str, Limit]
    embedded_limits: dict[str, Limit]
    # Target switches that the draft follows unless its own, the value here, is given.
    followed_switches: dict[str, str]
    draft_quantization: tuple[str, ...]
    unquantized: tuple[str, ...]
    as_stored: tuple[str, ...]
    embedded_as_stored: tuple[str, ...]
    # Engines in which even a separate draft inherits `--quantization`.
    inheriting_engines: tuple[str, ...]
    online: dict[str, OnlineQuantization]
    # By model prefix: where the checkpoint keeps its draft layers.
    layers: dict[str, tuple[str, ...]]
    any_layer: tuple[str, ...]
    modules: tuple[str, ...]
    target_kv: tuple[str, ...]
    default_kv: dict[str, DefaultKv]
    kv_rule: KvRule
    draft_sources: tuple[str, ...]
    unlisted_draft: Severity
    missing_evidence: Severity
    statements: dict[str, Statement]
