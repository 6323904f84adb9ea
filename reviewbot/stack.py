"""Room on Python's own stack for code that calls deep and often."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# CPython keeps frames in blocks of 16 KiB, and maps and unmaps a block each time that a call
# crosses the end of one. A frame just over 512 KiB makes it map 1 MiB, half of it for callees.
_SLOTS = 2**16


def with_room(work: Callable[[], T]) -> T:
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=_SLOTS)
