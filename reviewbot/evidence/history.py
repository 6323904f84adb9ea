"""The pull requests that a branch has merged, told from its commit subjects."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from reviewbot.errors import InputError
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.outside import LocalSource

_NUMBER = re.compile(r"^Merge pull request #(\d+)|\(#(\d+)\)\s*$")


@dataclass(frozen=True)
class Merge:
    number: int
    commit: str
    parent: str
    when: datetime
    title: str


def merges(repository: GitRepository, tip: str, since: date = date.min) -> list[Merge]:
    """Squashes and merge commits on the first-parent line, oldest first. Days are in UTC."""
    log = repository.run("log", "--first-parent", "--reverse", "-z", "--format=%H %ct %P%n%s", tip)
    found = []
    for record in filter(None, log.split("\0")):
        ids, _, title = record.partition("\n")
        commit, seconds, *parents = ids.split()
        when, number = datetime.fromtimestamp(int(seconds), UTC), _NUMBER.search(title)
        if number and parents and when.date() >= since:
            found.append(Merge(int(number[1] or number[2]), commit, parents[0], when, title))
    return found


def require_history(repository: GitRepository, tip: str, since: date) -> None:
    """A shallow clone would pass for a branch that merged less."""
    if repository.is_shallow:
        seconds = repository.run("log", "--first-parent", "--format=%ct", tip).split()[-1]
        if (oldest := datetime.fromtimestamp(int(seconds), UTC).date()) >= since:
            cut = f"this clone is shallow, and its history ends on {oldest}"
            raise InputError(f"{cut}. Run `git fetch --unshallow`.")


def source_as_of(source: LocalSource, when: datetime) -> LocalSource:
    """The clone as it stood at that time, unless the user has named a commit."""
    if source.ref:
        return source
    before = f"--before={when.isoformat()}"
    commit = GitRepository(source.folder).run("rev-list", "-1", "--first-parent", before, "HEAD")
    return replace(source, ref=commit or None)
