"""What a run may ask of the world beyond the repository under review."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import process_time

from reviewbot.errors import InputError
from reviewbot.evidence.ledger import Ledger

MAX_SECONDS = 600


@dataclass(frozen=True)
class LocalSource:
    """A clone that stands in for an upstream repository, from `--source NAME=DIR[@REF]`."""

    folder: str
    ref: str | None = None


@dataclass(frozen=True, eq=False)
class Outside:
    offline: bool = False
    # By lower-case `owner/name`.
    sources: Mapping[str, LocalSource] = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    started: float = field(default_factory=process_time)

    def require_time(self) -> None:
        """Every other limit holds for one file or one point, of which there can be many."""
        if process_time() - self.started > MAX_SECONDS:
            limit = f"the limit of {MAX_SECONDS // 60} minutes of processor time"
            raise InputError(f"this run is past {limit}. Split the change, or narrow the audit.")
