"""What a launch does to the serving stack."""

from dataclasses import dataclass
from enum import IntEnum

from reviewbot.launch.effects.model import Effect
from reviewbot.location import Location
from reviewbot.policy.section import Severity


class Gravity(IntEnum):
    NONE = 0
    # Allowed, but a reviewer should know.
    NOTABLE = 1
    # Allowed once a maintainer accepts it.
    HELD = 2
    # It may be a patch; that cannot be told without running it.
    UNREADABLE = 3
    PATCH = 4


GRAVITY_OF: dict[Severity, Gravity] = {
    "pass": Gravity.NONE,
    "warn": Gravity.NOTABLE,
    "fail": Gravity.PATCH,
}


@dataclass(frozen=True)
class Alteration:
    gravity: Gravity
    # What is done, in words that follow a file's name: "edits `/app/x.py`".
    action: str
    where: Location
    via: tuple[Location, ...] = ()
    # The diff or file that it brings in, and its content as far as that is known.
    source: str = ""
    detail: str = ""
    # The file that a server is made to load. A waiver may name it.
    loaded: str = ""


def alteration(effect: Effect, gravity: Gravity, action: str) -> Alteration:
    return Alteration(gravity, action, effect.where, effect.via, effect.source, effect.detail)
