"""Commands as the interpreter meets them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from reviewbot.effect import Effect, Kind, Place
from reviewbot.location import Location
from reviewbot.paths import last_part


@dataclass(frozen=True)
class Script:
    """Text that a command can read, and where its first line stands in the repository."""

    text: str
    origin: Location | None


@dataclass(frozen=True)
class Command:
    """An outside program about to run, with its words expanded and its wrappers removed."""

    argv: tuple[str, ...]
    cwd: str
    env: Mapping[str, str]
    stdin: Script | None
    place: Place
    where: Location
    # The calls and `source` lines that led here, outermost first.
    via: tuple[Location, ...]
    # False under a condition that depends on the host.
    certain: bool
    # A file of the virtual file system, by absolute path.
    read: Callable[[str], Script | None]

    @property
    def program(self) -> str:
        return last_part(self.argv[0])

    def effect(
        self, kind: Kind, target: str, content: str = "", *, source: str = "", into: str = ""
    ) -> "Effect":
        """An effect of this command, whose detail is its words and the `content` that it read."""
        detail = " ".join(self.argv) + (f"\n{content}" if content else "")
        where, via, certain = self.where, self.via, self.certain
        return Effect(
            kind, self.place, target, detail, where, via, certain, self.program, source, into
        )
