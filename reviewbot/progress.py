"""A progress bar for a run that has turned out to be slow."""

import sys
from collections.abc import Iterator, Sequence
from threading import Lock
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 2

_STARTED = monotonic()
# Held by the bar that is showing. A loop inside its loop gets none.
_LINE = Lock()


def tracked(items: Sequence[T], label: str) -> Iterator[T]:
    """The items. On a terminal, a bar shows while they are worked through, and then goes."""
    is_watched = sys.stderr is not None and sys.stderr.isatty()
    for done, item in enumerate(items):
        if is_watched and monotonic() - _STARTED > PATIENCE_SECONDS and not _LINE.locked():
            from rich.console import Console
            from rich.progress import track

            rest, console = items[done:], Console(stderr=True)
            with _LINE:
                yield from track(rest, label, len(items), done, console=console, transient=True)
            return
        yield item
