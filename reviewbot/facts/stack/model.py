"""What a launch does to the serving stack."""

import hashlib
from dataclasses import dataclass, field
from enum import IntEnum

from reviewbot.effect import Effect
from reviewbot.location import Location
from reviewbot.policy.section import Severity
from reviewbot.text import shortened
from reviewbot.unknown import spelled


class Impact(IntEnum):
    NONE = 0
    # Allowed, but a reviewer should know.
    NOTABLE = 1
    # Allowed once a maintainer accepts it.
    HELD = 2
    # It may be a patch; that cannot be told without running it.
    UNREADABLE = 3
    PATCH = 4


IMPACT_OF: dict[Severity, Impact] = {
    "pass": Impact.NONE,
    "warn": Impact.NOTABLE,
    "fail": Impact.PATCH,
}


@dataclass(frozen=True)
class Alteration:
    impact: Impact
    # What is done, in words that follow a file's name: "edits `/app/x.py`".
    action: str
    where: Location
    via: tuple[Location, ...] = ()
    # The diff or file that it brings in, and its content as far as that is known.
    source: str = ""
    detail: str = ""
    # The file that a server is made to load. A waiver may name it.
    loaded: str = ""
    # The effect behind it. None where a server's variable or argument makes it load something.
    effect: Effect | None = field(default=None, compare=False)

    @property
    def edit(self) -> str:
        """What is changed and how, without the line that does it."""
        what = f"{self.effect.kind} {self.effect.target}" if self.effect else self.action
        digest = hashlib.sha256(self.detail.encode(errors="replace")).hexdigest()
        return f"{shortened(spelled(what), 300)} {digest[:16]}"


def alteration(effect: Effect, impact: Impact, action: str) -> Alteration:
    return Alteration(
        impact, action, effect.where, effect.via, effect.source, effect.detail, "", effect
    )
