"""Settings under their canonical names."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reviewbot.location import Location
from reviewbot.patterns import those_that_fit
from reviewbot.text import shortened
from reviewbot.unknown import is_known, spelled

_OFF = frozenset({"", "0", "false", "no", "n", "off", "none", "null"})
# `K` is vLLM's and `Ki` SGLang's. They disagree about `M`, for which this is the larger reading.
_MULTIPLES = {"k": 10**3, "K": 2**10, "Ki": 2**10, "m": 10**6, "M": 2**20, "Mi": 2**20}
_MULTIPLE = re.compile(rf"(\d{{1,15}}(?:\.\d{{1,15}})?)({'|'.join(_MULTIPLES)})", re.ASCII)


@dataclass(frozen=True, slots=True)
class Setting:
    """A flag, a key of a flag's JSON value, or a variable."""

    name: str
    # `true`, `false`, `null`, a number without padding, compact JSON for a list, or plain text.
    value: str
    # The flag (with its key, if any) or variable, and the value, as the author wrote them.
    spelling: str
    written: str
    where: Location
    kind: Literal["flag", "variable", "image"] = "flag"

    @property
    def known(self) -> bool:
        return is_known(self.value)

    @property
    def on(self) -> bool:
        """Whether it is anything but switched off. An unknown value may be on."""
        return self.value.lower() not in _OFF

    @property
    def number(self) -> float | None:
        try:
            number = float(self.value)
        except ValueError:
            return None
        return number if math.isfinite(number) else None

    @property
    def quantity(self) -> float | None:
        """The number, where it may have a suffix as in `8k`."""
        short = _MULTIPLE.fullmatch(self.value)
        return round(float(short[1]) * _MULTIPLES[short[2]]) if short else self.number

    @property
    def canonical(self) -> str:
        """The same however it was spelled."""
        return spelled(f"{self.name}={self.value}")

    def __str__(self) -> str:
        """As written, such as `--tp 8` or `SGL_USE_AITER=1`."""
        joint = " " if self.kind == "flag" else "="
        return shortened(spelled(f"{self.spelling}{joint}{self.written}"))


@dataclass(frozen=True, slots=True)
class Doubt:
    """A part of a command that could not be read, and so may hold settings."""

    reason: str
    where: Location
    # The flag whose keys it hides; empty when it could be any flag.
    flag: str = ""


class Settings(dict[str, Setting]):
    """A launch's settings by name. A flag's absence proves nothing while `doubts` could hide it.

    Launches share these, so never change one.
    """

    def __init__(self, found: dict[str, Setting], doubts: tuple[Doubt, ...] = ()) -> None:
        super().__init__(found)
        self.doubts = doubts

    def overlaid(self, settings: Iterable[Setting]) -> "Settings":
        return Settings(self | {one.name: one for one in settings}, self.doubts)

    def matching(self, patterns: Iterable[str]) -> list[Setting]:
        return [self[name] for name in those_that_fit(self, patterns)]

    def value(self, name: str, default: str = "") -> str:
        return self[name].value if name in self else default

    def is_on(self, name: str) -> bool:
        return name in self and self[name].on

    def under(self, flag: str) -> dict[str, Setting]:
        """The keys of a flag's JSON value, by their dotted path inside it."""
        prefix = flag + "."
        if prefix not in " ".join(self):
            return {}
        return {
            name.removeprefix(prefix): setting
            for name, setting in self.items()
            if name.startswith(prefix)
        }

    def doubts_about(self, *names: str) -> tuple[Doubt, ...]:
        """What could hide one of these flags, or a key of one."""
        flags = {"", *(name.partition(".")[0] for name in names)}
        return tuple(doubt for doubt in self.doubts if doubt.flag in flags)
