"""What a run may ask of the world beyond the repository under review."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reviewbot.evidence.ledger import Ledger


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
