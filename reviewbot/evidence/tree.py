"""The files of one commit, read as data."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from reviewbot.errors import BrokenFile, Skipped
from reviewbot.location import Location
from reviewbot.yamlfile import Document, parse_yaml

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_SYMLINK_HOPS = 16
# Linux opens no longer path.
MAX_PATH_LENGTH = 4096

SYMLINK = "120000"
SUBMODULE = "160000"
# After HEAD's id, it names a working tree that differs from HEAD.
DIRTY = "-dirty"


class Entry(NamedTuple):
    """A git mode and the id of a blob (of a commit, for a submodule)."""

    mode: str
    id: str


class Blobs(Protocol):
    def read(self, blob: str) -> bytes | None:
        """The content; None when it is over `MAX_FILE_BYTES`. Raises `Unreadable` if absent."""

    def prefetch(self, blobs: Iterable[str]) -> None:
        """A hint that these will be read, so that a partial clone fetches them in one go."""


@dataclass(frozen=True)
class Merge:
    """What merging a commit does to the target branch."""

    # None for a file that goes.
    entries: dict[str, Entry | None]
    # The blobs that neither side has. Latin-1 lets a bundle keep any bytes as text.
    contents: dict[str, str]
    conflicts: tuple[str, ...]


class Repository(Protocol):
    """History, as far as a verdict needs it."""

    def tree(self, commit: str) -> "Tree": ...

    def merge_base(self, one: str, other: str) -> str: ...

    def merge(self, target: "Tree", head: "Tree") -> Merge: ...

    def parents(self, commit: str) -> tuple[str, ...]: ...


@dataclass(frozen=True, eq=False)
class Tree:
    commit: str
    entries: Mapping[str, Entry]
    blobs: Blobs
    # Keyed by path and blob, so that the trees of one repository can share it.
    parsed: dict[tuple[str, str], Document] = field(default_factory=dict)

    @cached_property
    def folders(self) -> Set[str]:
        found = {""}
        for path in self.entries:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return frozenset(found)

    def real_path(self, path: str) -> str | None:
        """`path` without `..` and symlinks; None if it leaves the tree or cannot be opened."""
        entry = self.entries.get(path)
        if entry and entry.mode != SYMLINK:
            return path
        if len(path) > MAX_PATH_LENGTH:
            return None
        pending, done, hops = path.split("/")[::-1], "", 0
        while pending:
            part = pending.pop()
            if part == ".." and not done:
                return None
            step = posixpath.normpath(posixpath.join(done, part)) if part else done
            entry = self.entries.get(step)
            if entry and entry.mode == SYMLINK:
                target = (self.blobs.read(entry.id) or b"/").decode(errors="replace")
                hops += 1
                if target.startswith("/") or hops > MAX_SYMLINK_HOPS:
                    return None
                pending += target.split("/")[::-1]
            else:
                done = "" if step == "." else step
        return None if path.startswith("/") else done

    def blob_id(self, path: str) -> str | None:
        """The id of the file that `path` leads to, if there is one."""
        entry = self.entries.get(self.real_path(path) or "")
        return entry.id if entry and entry.mode != SUBMODULE else None

    def is_file(self, path: str) -> bool:
        return self.blob_id(path) is not None

    def is_folder(self, path: str) -> bool:
        return self.real_path(path) in self.folders

    def under(self, folder: str) -> list[str]:
        """Every path below `folder`, at any depth, sorted."""
        paths, stem = self._sorted, folder.rstrip("/")
        if not folder:
            return paths.copy()
        # `0` is the character after `/`.
        return paths[bisect_left(paths, f"{stem}/") : bisect_left(paths, f"{stem}0")]

    def names(self, folder: str) -> Set[str]:
        """Those of the files and folders directly in `folder`."""
        return self._names.get(folder, frozenset())

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.entries)

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        names: dict[str, set[str]] = {}
        for path in (*self.entries, *filter(None, self.folders)):
            folder, _, name = path.rpartition("/")
            names.setdefault(folder, set()).add(name)
        return names

    def prefetch(self, paths: Iterable[str]) -> None:
        entries = filter(None, map(self.entries.get, paths))
        self.blobs.prefetch(entry.id for entry in entries if entry.mode != SUBMODULE)

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None when there is no such file."""
        blob = self.blob_id(path)
        if blob is None:
            return None
        try:
            content = self.blobs.read(blob)
        except Skipped:
            raise Skipped(f"the bundle does not hold `{path}`") from None
        if content is None:
            limit = f"larger than the limit of {MAX_FILE_BYTES // 2**20} MiB for one file"
            raise BrokenFile(limit, Location(path))
        return content

    def text(self, path: str) -> str | None:
        """The file as UTF-8, with U+FFFD for bytes that are not."""
        content = self.read(path)
        return None if content is None else content.decode(errors="replace")

    def yaml(self, path: str) -> Document | None:
        """The file parsed, or None when there is no such file. Raises `BrokenFile`."""
        blob = self.blob_id(path)
        if blob is None:
            return None
        if (path, blob) not in self.parsed:
            self.parsed[path, blob] = parse_yaml(strict_text(self.read(path) or b"", path), path)
        return self.parsed[path, blob]


@dataclass(frozen=True)
class Overlay:
    """Blobs that are in no repository, over those that are."""

    contents: Mapping[str, bytes | None]
    beneath: Blobs

    def read(self, blob: str) -> bytes | None:
        return self.contents[blob] if blob in self.contents else self.beneath.read(blob)

    def prefetch(self, blobs: Iterable[str]) -> None:
        self.beneath.prefetch(blob for blob in blobs if blob not in self.contents)


def strict_text(content: bytes, path: str) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BrokenFile("holds bytes that are not UTF-8", Location(path, line)) from None


def changed_paths(before: Tree, after: Tree) -> tuple[str, ...]:
    """Paths added, removed or altered, sorted. A rename is both of its paths."""
    return tuple(sorted({path for path, _ in before.entries.items() ^ after.entries.items()}))
