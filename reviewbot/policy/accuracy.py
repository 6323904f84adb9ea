"""The `accuracy` section."""

import re

from reviewbot.policy.limits import Rule
from reviewbot.policy.section import Section

ACCURACY = "accuracy"


class Technique(Section):
    """An optimization that may cost accuracy, and the settings that turn it on."""

    title: str
    limits: dict[str, Rule]
    # Patterns of the names of checkpoints that have it built in.
    checkpoints: tuple[str, ...] = ()


class Evidence(Section):
    """How a sign-off's accuracy evidence is recognised, and what it must hold."""

    words: re.Pattern[str]
    # Patterns of addresses that prove nothing.
    not_links: tuple[str, ...]
    # By pattern of model prefixes. The last that fits counts.
    suites: dict[str, str]


class Veto(Section):
    """How a trainer's veto is recognised."""

    heading: re.Pattern[str]
    words: re.Pattern[str]
    # What says that there is none.
    denials: tuple[re.Pattern[str], ...]


class AccuracyPolicy(Section):
    """Optimizations that need accuracy evidence. Regular expressions see text in lower case."""

    KEY = "accuracy"
    heading: re.Pattern[str]
    techniques: dict[str, Technique]
    evidence: Evidence
    veto: Veto
