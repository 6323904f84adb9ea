"""Commands as the interpreter meets them, and the changes that they make."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from reviewbot.launch.effects.paths import last_part
from reviewbot.location import Location

Place = Literal["host", "server", "client"]
# `run` starts a program whose ways are unknown, by path or by name, and `touch` hands it a path;
# `inject` changes a module inside a running Python process.
Kind = Literal[
    "write", "patch", "install", "uninstall", "build", "mount", "download",
    "opaque", "run", "touch", "inject",
]  # fmt: skip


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


@dataclass(frozen=True)
class Effect:
    kind: Kind
    place: Place
    # An absolute path, a requirement as given to the installer, or what could not be read.
    target: str
    # What is written, mounted or applied, such that a change of content changes it.
    detail: str
    where: Location
    via: tuple[Location, ...] = ()
    certain: bool = True
    # The program that does it; empty for a redirection.
    program: str = ""
    # The path or URL that the content comes from, if there is one. Of an install, its indexes.
    source: str = ""
    # The folder or virtual environment that an install fills; empty for the image's own.
    into: str = ""
