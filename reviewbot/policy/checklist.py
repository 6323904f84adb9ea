"""The `checklist` section."""

import re
from functools import lru_cache
from typing import Literal

from reviewbot.policy.section import Section

_WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")

Condition = Literal[
    "always",
    "changed-launch",
    "speculation",
    "agentic-speculation",
    "open-engine",
    "other-engine",
    "dynamo-trt",
    "append-only",
    "something-unticked",
]


class Topic(Section):
    """What a checklist item is about, when it applies, and the checks that verify it."""

    # Lower-case phrases. Each matches from the start of a word, with a space for punctuation.
    phrases: tuple[str, ...]
    when: Condition = "always"
    checks: tuple[str, ...] = ()
    # The item is about the form itself, so that a fresh draft makes it true.
    formal: bool = False
    # Its checks see only a part of it, so that `draft` leaves the box to the signer.
    partial: bool = False
    # Patterns of the engines whose settings its checks know. For any other it is partial too.
    engines: tuple[str, ...] = ("*",)

    def position_in(self, text: str) -> int | None:
        """Where `text` first mentions the topic."""
        plain = _spaced(text)
        places = (
            plain.find(f" {phrase}" if phrase.isascii() else phrase) for phrase in self.phrases
        )
        return min((place for place in places if place >= 0), default=None)


class ChecklistPolicy(Section):
    """How a sign-off is held against the template."""

    topics: dict[str, Topic]
    assents: tuple[str, ...] = ()
    # Words by which a remark on a ticked item may take it back, so that it is held.
    hedges: tuple[str, ...] = ()
    opposites: dict[str, tuple[str, ...]]

    def topic_of(self, text: str) -> Topic | None:
        """The topic that `text` mentions first."""
        places = [(topic.position_in(text), topic) for topic in self.topics.values()]
        mentioned = [(place, topic) for place, topic in places if place is not None]
        return min(mentioned, key=lambda pair: pair[0])[1] if mentioned else None


@lru_cache(maxsize=1)
def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "
