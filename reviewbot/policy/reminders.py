"""The `reminders` section."""

import re

from reviewbot.policy.section import Section


class Reminder(Section):
    """A rule that no check can decide, and the changes to which it applies."""

    # `{}` stands for what it applies to.
    text: str
    # Patterns. It applies to the models and engines of the submitted points that fit both.
    skus: tuple[str, ...] = ()
    engines: tuple[str, ...] = ()
    # Patterns of flags. It applies to those that the pull request changes.
    flags: tuple[str, ...] = ()
    # It applies to each match of the expression that is new in one of these files.
    files: tuple[str, ...] = ()
    gains: re.Pattern[str] | None = None
