"""Where something is written."""

import re
from typing import NamedTuple


class Location(NamedTuple):
    """A path from the repository's root, and a line counted from 1 (0 for the whole file)."""

    path: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


# After a file's extension, before an error's reason, or in words. An image's tag is none of these.
_LINE_NUMBER = re.compile(r"(\.[a-z]+):\d+(?![\w/-]|\.\w)|(?<=[a-z]):\d+(?=: )|(?<=\bline )\d+")


def without_lines(text: str) -> str:
    """`text` without the line numbers that it cites, which unrelated edits move."""
    return _LINE_NUMBER.sub(r"\1", text)
