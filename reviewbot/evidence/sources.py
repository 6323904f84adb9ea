"""Upstream repositories: a clone given with `--source`, or else just the files that are needed.

Each path looked up and each file read is a question of its own in the ledger, so that a saved
verdict holds only the part of a large repository that mattered.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property, lru_cache

from reviewbot.errors import Unreadable
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.github.port import UpstreamPull
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.evidence.sources_remote import Remote, first_parents, last_before
from reviewbot.evidence.tree import DIRTY, Entry, Tree
from reviewbot.evidence.worktree import working_tree

_NAME = re.compile(r"\w[\w.-]*/(?!\.+$)[\w.-]+", re.ASCII)
_REF = re.compile(r"\w[\w./+-]*", re.ASCII)


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(Tree):
    """The files of an upstream commit."""

    name: str
    ledger: Ledger
    # The same files, bypassing the ledger: for work whose result is recorded instead.
    unrecorded: Callable[[], Tree] = field(repr=False)

    def under(self, folder: str) -> list[str]:
        question = f"source {self.name}@{self.commit} files under /{folder}"
        return self.ledger.ask(question, lambda: self.unrecorded().under(folder), list[str])


def open_source(outside: Outside, name: str, ref: str | None = None) -> Source:
    """The repository `owner/name` at `ref`, or at its current main.

    Raises `Unreadable`, which is a `ServiceError` when trying again may help.
    """
    if not _NAME.fullmatch(name) or (ref is not None and not _REF.fullmatch(ref)):
        raise Unreadable(f"`{name}@{ref or 'HEAD'}` does not name a repository and a ref")
    name, ledger = name.lower(), outside.ledger
    # Lazily: a replay has neither the clone nor the network.
    origin = cache(lambda: _origin(outside, name))
    question = f"source {name} commit of {ref or 'HEAD'}"
    commit: str = ledger.ask(question, lambda: origin().resolve(ref), str)

    def unrecorded() -> Tree:
        return origin().tree(commit)

    recorded = _Recorded(ledger, f"source {name}@{commit}", unrecorded)
    return Source(commit, recorded, recorded, name=name, ledger=ledger, unrecorded=unrecorded)


def source_at(outside: Outside, name: str, moment: datetime) -> Source | None:
    """The repository as its main branch stood at a moment, if it existed then."""
    name = name.lower()
    commit: str | None = outside.ledger.ask(
        f"source {name} commit at {moment.isoformat()}",
        lambda: _origin(outside, name).commit_at(moment),
        str | None,
    )
    return open_source(outside, name, commit) if commit else None


def merged_in_clone(outside: Outside, name: str, number: int) -> UpstreamPull | None:
    """A pull request that a `--source` clone's history shows to be merged. None proves nothing."""
    name = name.lower()

    def search() -> UpstreamPull | None:
        origin = _origin(outside, name)
        return origin.merged(number) if isinstance(origin, _Clone) else None

    return outside.ledger.ask(f"source {name} merge of #{number}", search, UpstreamPull | None)


class _Clone:
    def __init__(self, source: LocalSource, offline: bool) -> None:
        # A partial clone would otherwise fetch what it lacks.
        self.git = GitRepository(source.folder, {"GIT_ALLOW_PROTOCOL": "file"} if offline else None)
        self.main = self.git.resolve(source.ref or "HEAD")
        self.is_pinned = bool(source.ref)

    def resolve(self, ref: str | None) -> str:
        if ref is None:
            return self.main if self.is_pinned else self._edited.commit
        commit = self.git.find(ref) or self.git.find(f"origin/{ref}")
        if commit is None:
            raise Unreadable(f"the clone given with `--source` does not have `{ref}`")
        return commit

    def tree(self, commit: str) -> Tree:
        return self._edited if commit.endswith(DIRTY) else self.git.tree(commit)

    @cached_property
    def _edited(self) -> Tree:
        """With uncommitted edits. Files that are gone stay, since a clone may lack a checkout."""
        committed, edited = self.git.tree(self.main), working_tree(self.git)
        entries = {**committed.entries, **edited.entries}
        return committed if entries == committed.entries else replace(edited, entries=entries)

    def commit_at(self, moment: datetime) -> str | None:
        return last_before(self._log, moment)

    @cached_property
    def _log(self) -> str:
        return first_parents(self.git, self.main)

    def merged(self, number: int) -> UpstreamPull | None:
        subject = re.compile(rf".*\(#{number}\)\s*|Merge pull request #{number} .*")
        log = self.git.run(
            "log", "--first-parent", f"--grep=#{number}", "--format=%H %s", self.main
        )
        for commit, _, text in (line.partition(" ") for line in log.split("\n")):
            if subject.fullmatch(text):
                files = self.git.run("diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit)
                return UpstreamPull("merged", commit, files=tuple(files.split("\0")[:-1]))
        return None


def _origin(outside: Outside, name: str) -> _Clone | Remote:
    if local := outside.sources.get(name):
        return _opened(outside, local)
    return Remote(name, outside.offline)


@lru_cache(maxsize=4)
def _opened(run: Outside, source: LocalSource) -> _Clone:
    return _Clone(source, run.offline)


@dataclass(frozen=True, eq=False)
class _Recorded(Mapping[str, Entry]):
    """Both the entries and the blobs of a tree, answered through the ledger."""

    ledger: Ledger
    subject: str
    tree: Callable[[], Tree]

    def __getitem__(self, path: str) -> Entry:
        entry: Entry | None = self.ledger.ask(
            f"{self.subject} entry /{path}", lambda: self.tree().entries.get(path), Entry | None
        )
        if entry is None:
            raise KeyError(path)
        return entry

    def __iter__(self) -> Iterator[str]:
        question = f"{self.subject} files under /"
        paths: list[str] = self.ledger.ask(question, lambda: self.tree().under(""), list[str])
        return iter(paths)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def read(self, blob: str) -> bytes | None:
        question = f"{self.subject.partition('@')[0]} blob {blob}"
        return self.ledger.ask(question, lambda: self.tree().blobs.read(blob), bytes | None)

    def prefetch(self, blobs: Iterable[str]) -> None:
        if not self.ledger.sealed:
            # What fails here is reported, and recorded, by the read that follows.
            with suppress(Unreadable):
                self.tree().blobs.prefetch(blobs)
