"""Where something is written."""

from typing import NamedTuple


class Location(NamedTuple):
    """A path from the repository's root, and a line counted from 1 (0 for the whole file)."""

    path: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path
