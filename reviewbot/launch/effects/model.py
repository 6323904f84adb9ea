"""Commands as the interpreter meets them, and the changes that they make."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from reviewbot.location import Location

Place = Literal["host", "server", "client"]
Kind = Literal["write", "patch", "install", "mount", "download", "opaque"]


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
