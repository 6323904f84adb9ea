"""The outcome of looking for one launch in the cookbook."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reviewbot.cookbook.closest import Candidate, Comparison
from reviewbot.cookbook.model import Page, Placed
from reviewbot.errors import Unreadable


@dataclass(frozen=True)
class Match:
    arm: Candidate
    # The page that came closest. None when none of those tried is about the model.
    page: Page | None = None
    # None when no page has a command for the checkpoint on this GPU.
    comparison: Comparison | None = None
    # Why a closer command may exist.
    obstacles: tuple[Unreadable, ...] = ()
    # Filled for a mismatch: what is not understood of the page, and so may document the launch.
    unknown: tuple[Placed, ...] = ()
    # Filled for a mismatch: the GPUs that have a command, and those that have each failing setting.
    gpus: frozenset[str] = frozenset()
    documented_on: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # The version of the page that excuses a difference as upstream drift.
    earlier: Page | None = None
    # Only that version has a command at all.
    withdrawn: bool = False

    @property
    def agrees(self) -> bool:
        return self.comparison is not None and not self.comparison.failing
