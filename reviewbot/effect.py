"""A change that a launch makes to a machine or a container."""

from dataclasses import dataclass
from typing import Literal

from reviewbot.location import Location

Place = Literal["host", "server", "client"]


# `run` starts a program whose ways are unknown, by path or by name, and `touch` hands it a path;
# `inject` changes a module inside a running Python process.
Kind = Literal[
    "write", "patch", "install", "uninstall", "build", "mount", "download",
    "opaque", "run", "touch", "inject",
]  # fmt: skip


# These leave an effect only where they set something.
_TUNERS = ("sysctl", "nvidia-smi", "rocm-smi", "amd-smi")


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
    # The working folder of a program whose ways are unknown.
    folder: str = ""

    @property
    def is_tuning(self) -> bool:
        """Whether it sets the kernel or the GPUs, which every container on the machine shares."""
        if self.kind == "write":
            return self.target.startswith(("/sys/", "/proc/sys/"))
        return self.kind == "run" and self.target in _TUNERS
