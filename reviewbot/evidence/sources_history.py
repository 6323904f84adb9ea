"""When the target branch merged a pull request, which dates a look at upstream's history."""

from datetime import datetime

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
        return next((merge.when for merge in merges(clone, tip) if merge.number == number), None)

    return ledger.ask(f"merge time of #{number} in {tip}", search, datetime | None)
