"""Noting all that a computation asks of a tree and of upstream, to tell later if it still holds.

The notes are taken below the code that is watched, so that code cannot forget to declare an input.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import Entry, Tree

# For each kind of question, the answers by path. An answer is only ever compared.
Notes = dict[str, dict[str, str]]

_SOURCE = "source"


def _digest(paths: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(paths).encode(errors="backslashreplace")).hexdigest()[:32]


_ANSWERS: dict[str, Callable[[Tree, str], str]] = {
    "entry": lambda tree, path: " ".join(tree.entries.get(path, ())),
    "folder": lambda tree, path: "yes" if path in tree.folders else "",
    "under": lambda tree, path: _digest(tree.under(path)),
    "names": lambda tree, path: _digest(sorted(tree.names(path))),
}


@dataclass
class Watch:
    """Hand `tree` and `outside` to the computation, and then take `notes`."""

    real: Tree
    outside: Outside
    asked: dict[str, set[str]] = field(default_factory=lambda: {kind: set() for kind in _ANSWERS})
    has_failed: bool = False

    def __post_init__(self) -> None:
        self._opened_before = len(self.outside.opened)

    @cached_property
    def tree(self) -> Tree:
        """A new object, so that no memo which is keyed by a tree can answer in its place."""
        real, entries, blobs = self.real, _Entries(self), _Blobs(self)
        return _Watched(real.commit, entries, blobs, real.parsed, parse=real.parse, watch=self)

    def notes(self) -> Notes | None:
        """None if a file could not be read, which may go otherwise next time."""
        if self.has_failed:
            return None
        opened = set(self.outside.opened[self._opened_before :])
        asked = self.asked | {_SOURCE: {f"{name}@{ref or ''}" for name, ref in opened}}
        return {
            kind: {path: _answer(self.real, self.outside, kind, path) for path in sorted(paths)}
            for kind, paths in asked.items()
        }


def still_hold(notes: Notes, tree: Tree, outside: Outside) -> bool:
    """Upstream is asked last, and so only what the computation itself would ask of it."""
    return all(
        _answer(tree, outside, kind, path) == answer
        for kind in (*_ANSWERS, _SOURCE)
        for path, answer in notes[kind].items()
    )


def _answer(tree: Tree, outside: Outside, kind: str, path: str) -> str:
    if kind != _SOURCE:
        return _ANSWERS[kind](tree, path)
    from reviewbot.evidence.sources import standing

    name, _, ref = path.partition("@")
    return standing(outside, name, ref or None)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Watched(Tree):
    watch: Watch

    @cached_property
    def folders(self) -> Set[str]:
        return _Folders(self.watch)

    def under(self, folder: str) -> list[str]:
        self.watch.asked["under"].add(folder)
        return self.watch.real.under(folder)

    def names(self, folder: str) -> Set[str]:
        self.watch.asked["names"].add(folder)
        return self.watch.real.names(folder)


@dataclass(frozen=True, eq=False)
class _Entries(Mapping[str, Entry]):
    watch: Watch

    def __getitem__(self, path: str) -> Entry:
        self.watch.asked["entry"].add(path)
        return self.watch.real.entries[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self.watch.tree.under(""))

    def __len__(self) -> int:
        return len(self.watch.tree.under(""))


@dataclass(frozen=True, eq=False)
class _Folders(Set[str]):
    watch: Watch

    def __contains__(self, path: object) -> bool:
        self.watch.asked["folder"].add(str(path))
        return path in self.watch.real.folders

    def __iter__(self) -> Iterator[str]:
        self.watch.asked["under"].add("")
        return iter(self.watch.real.folders)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass(frozen=True, eq=False)
class _Blobs:
    """A blob's content needs no note: its id was learnt from an entry."""

    watch: Watch

    def read(self, blob: str) -> bytes | None:
        try:
            return self.watch.real.blobs.read(blob)
        except Unreadable:
            self.watch.has_failed = True
            raise

    def prefetch(self, blobs: Iterable[str]) -> None:
        self.watch.real.blobs.prefetch(blobs)
