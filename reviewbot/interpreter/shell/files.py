"""The files that a script sees: git trees, overlaid with what it has written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from reviewbot.evidence.tree import MAX_PATH_LENGTH, SUBMODULE, Tree
from reviewbot.interpreter.shell.values import joined_text
from reviewbot.location import Location
from reviewbot.paths import is_under
from reviewbot.unknown import unknown, without_marks

MAX_COPY_HOPS = 64


class File(NamedTuple):
    """Wholly unknown text may also stand for a folder whose content is unknown."""

    text: str
    origin: Location | None = None
    # False if only some paths through the script made it.
    certain: bool = True


class Copy(NamedTuple):
    """A folder that holds the content of these, the first on top."""

    sources: tuple[str, ...]


class Mark(Enum):
    FOLDER = "folder"
    ABSENT = "absent"
    # Any program may have made it again since.
    REMOVED = "removed"


Entry = File | Copy | Mark
Overlay = dict[str, Entry]


class Folder(NamedTuple):
    """The folder `inside` of a tree, seen at `mount`. `label` starts its files' locations."""

    mount: str
    tree: Tree
    inside: str = ""
    label: str = ""


@dataclass
class Disk:
    """The trees of one run; later ones lie on top. Paths here are those of the host."""

    folders: Sequence[Folder]
    reads: set[str] = field(default_factory=set)
    _hops: int = 0

    def find(self, overlay: Overlay, path: str) -> File | Mark | None:
        """What is at `path`; None if that depends on the machine."""
        self._hops = 0
        return self._find(overlay, path) if len(path) <= MAX_PATH_LENGTH else None

    def names(self, overlay: Overlay, folder: str) -> set[str]:
        """The names known to be in `folder`. There may be more."""
        self._hops = 0
        found = self._names(overlay, folder.rstrip("/"))
        return {name for name in found if overlay.get(f"{folder}/{name}") is not Mark.REMOVED}

    def _find(self, overlay: Overlay, path: str) -> File | Mark | None:
        entry = overlay.get(path)
        if entry is not None:
            return Mark.FOLDER if isinstance(entry, Copy) else entry
        parent = path
        while parent := parent.rpartition("/")[0]:
            entry = overlay.get(parent)
            if isinstance(entry, Copy):
                copies = (self._find(overlay, p) for p in self._copied(entry, path[len(parent) :]))
                if found := next(
                    (each for each in copies if each and each is not Mark.ABSENT), None
                ):
                    return found
            elif isinstance(entry, File):
                return File(unknown(f"{path[len(parent) + 1 :]} from {entry.text}"), certain=False)
            elif entry is Mark.REMOVED:
                return entry
        return self._in_trees(path)

    def _copied(self, copy: Copy, rest: str) -> list[str]:
        self._hops += len(copy.sources)
        return [source + rest for source in copy.sources] if self._hops <= MAX_COPY_HOPS else []

    def _in_trees(self, path: str) -> File | Mark | None:
        found = None
        for folder, inside in self._places(path):
            entry, real = _in_tree(folder.tree, inside, folder.label)
            if not folder.label and entry is not Mark.FOLDER:
                self.reads.update((inside, real))
            if entry and entry is not Mark.ABSENT:
                return entry
            found = found or entry
        return found

    def _names(self, overlay: Overlay, folder: str) -> set[str]:
        below = (path[len(folder) + 1 :] for path in overlay if path.startswith(folder + "/"))
        names = {path.partition("/")[0] for path in below}
        for tree, inside in self._places(folder):
            names |= tree.tree.names(inside)
            if not tree.label and inside != tree.inside:
                self.reads.add(inside)
        parent = folder
        while parent:
            if isinstance(entry := overlay.get(parent), Copy):
                for source in self._copied(entry, folder[len(parent) :]):
                    names |= self._names(overlay, source)
            parent = parent.rpartition("/")[0]
        return names

    def _places(self, path: str) -> list[tuple[Folder, str]]:
        return [
            (folder, (folder.inside + path[len(folder.mount) :]).lstrip("/"))
            for folder in reversed(self.folders)
            if is_under(path, folder.mount)
        ]


@dataclass
class View:
    """How the paths of the host, or of one container, map to the disk."""

    # Where everything that is not mounted lives; empty for the host.
    root: str = ""
    # Pairs of a path in the container and one on the disk, the deepest first.
    mounts: Sequence[tuple[str, str]] = ()
    links: dict[str, str] = field(default_factory=dict)

    def followed(self, path: str) -> str:
        """`path` through the symbolic links that the script made."""
        for link, target in reversed(self.links.items()):
            if is_under(path, link):
                path = target + path[len(link) :]
        return path

    def is_private(self, path: str) -> bool:
        """Whether `path` lies outside every mount."""
        return self.on_disk(path) == self.root + path

    def on_disk(self, path: str) -> str:
        path = self.followed(path) if self.links else path
        for inside, outside in self.mounts:
            if path.startswith(inside) and path[len(inside) : len(inside) + 1] in "/":
                return outside + path[len(inside) :]
        return self.root + path


def joined_files(one: Overlay, other: Overlay) -> Overlay:
    if one == other:
        return one
    joined = one | other
    for path in joined:
        if (a := one.get(path)) != (b := other.get(path)):
            joined[path] = _joined_entry(a, b) or joined[path]
    return joined


def _joined_entry(one: Entry | None, other: Entry | None) -> Entry | None:
    if isinstance(one, File) and isinstance(other, File):
        text = joined_text(one.text, other.text)
        return File(text, one.origin or other.origin, one.certain and other.certain)
    for entry in (one, other):
        if isinstance(entry, File):
            return entry._replace(certain=False)
    return one if isinstance(one, Copy) else None


@lru_cache(maxsize=8192)
def _in_tree(tree: Tree, path: str, label: str) -> tuple[File | Mark | None, str]:
    """What the tree holds at `path`, and the path that links lead to."""
    real = tree.real_path(path)
    if real is None:
        return File(unknown(f"the target of the link {path}"), certain=False), path
    if (content := tree.read(real)) is not None:
        return File(_decoded(content), Location(label + real, 1)), real
    if real in tree.folders:
        return Mark.FOLDER, real
    parent = real
    while parent not in tree.folders:
        if parent in tree.entries and tree.entries[parent].mode == SUBMODULE:
            return None, parent
        parent = parent.rpartition("/")[0]
    # Jobs leave their results at the top of the workspace, so only deeper files are surely absent.
    return (Mark.ABSENT if parent else None), real


# One string for a file in every tree lets the parser find its earlier work without comparing.
@lru_cache(maxsize=512)
def _decoded(content: bytes) -> str:
    return without_marks(content.decode(errors="replace"))
