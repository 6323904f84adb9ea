"""When the target branch merged a pull request, which dates a look at upstream's history."""

from datetime import datetime
from functools import lru_cache

from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.history import merges
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.tree import Repository


def merged_at(repository: Repository, ledger: Ledger, tip: str, number: int) -> datetime | None:
    """None when the history up to `tip` does not say."""

    def search() -> datetime | None:
        clone = getattr(repository, "git", repository)
        if not isinstance(clone, GitRepository):
            return None
        return _merge_times(clone, tip).get(number)

    return ledger.ask(f"merge time of #{number} in {tip}", search, datetime | None)


@lru_cache(maxsize=1)
def _merge_times(clone: GitRepository, tip: str) -> dict[int, datetime]:
    """Of a number that was merged twice, the first time."""
    return {merge.number: merge.when for merge in reversed(merges(clone, tip))}
