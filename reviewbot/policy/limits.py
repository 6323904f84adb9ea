"""What a policy may demand of a server's flags and variables."""

import re
from datetime import date

from reviewbot.policy.section import LimitSeverity, Section


class Limit(Section):
    """The values that a setting may have. Absent or switched off is always allowed."""

    # Completes a sentence that starts with the setting as written.
    effect: str
    allowed: tuple[str, ...] = ()
    # When given, only these patterns break the limit.
    banned: tuple[str, ...] = ("*",)
    severity: LimitSeverity = "fail"
    # Without one, the advice is to remove the setting.
    fix: str = ""


class Rule(Limit):
    """A limit that may also require or bound a setting, and may bind only some servers."""

    # A pattern of names. Without one, the entry's own name is the pattern.
    setting: str = ""
    # Patterns of names that it leaves alone.
    skips: tuple[str, ...] = ()
    # Other settings, each with the values under which this one has no effect.
    unless: dict[str, tuple[str, ...]] = {}
    # By pattern of a model's prefix or hub id: the values that restate what it ships with.
    native: dict[str, tuple[str, ...]] = {}
    required: bool = False
    at_least: float | None = None
    at_most: float | None = None
    # A regular expression for the whole value.
    matches: re.Pattern[str] | None = None
    # Each list of patterns must fit the point. A model goes by its `model-prefix`.
    engines: tuple[str, ...] = ("*",)
    models: tuple[str, ...] = ("*",)
    skus: tuple[str, ...] = ("*",)
    scenarios: tuple[str, ...] = ("*",)
    # The first and the last day on which it binds.
    starts: date = date.min
    ends: date = date.max
