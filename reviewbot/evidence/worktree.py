"""A checkout as its owner sees it: the default branch, and the files with uncommitted edits."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from reviewbot.errors import InputError
from reviewbot.evidence.blobs import blob_id_of
from reviewbot.evidence.git import GitError, GitRepository
from reviewbot.evidence.tree import MAX_FILE_BYTES, SYMLINK, Blobs, Entry, Tree

DIRTY = "-dirty"


def default_branch(repository: GitRepository) -> str:
    """The branch that pull requests go to: `upstream`'s if there is such a remote."""
    remotes = repository.run("remote").split()
    prefixes = ["upstream/"] if "upstream" in remotes else ["origin/", ""]
    for prefix in prefixes:
        for name in ("HEAD", "main", "master") if prefix else ("main", "master"):
            if repository.find(prefix + name):
                return repository.run("rev-parse", "--abbrev-ref", prefix + name)
    advice = "Run `git fetch upstream`, or" if "upstream" in remotes else "Please"
    raise InputError(f"cannot tell the default branch. {advice} name it with --base.")


def remote_name(repository: GitRepository) -> str | None:
    """`owner/name` of the `upstream` remote, else of `origin`, if that is on a server."""
    for remote in ("upstream", "origin"):
        url = repository.run("config", "--default", "", f"remote.{remote}.url")
        if found := re.fullmatch(r"(?:\w+://[^/]+/|[^/]+:)([\w-]+/[\w.-]+?)(?:\.git)?/?", url):
            return found[1]
    return None


def top_folder(repository: GitRepository) -> Path | None:
    """The root of the working tree, if the clone has one."""
    try:
        return Path(os.fsdecode(repository.output("rev-parse", "--show-toplevel")[:-1]))
    except GitError:
        return None


def working_tree(repository: GitRepository) -> Tree:
    """HEAD with staged, unstaged and untracked changes. Its commit then ends in `-dirty`."""
    head = repository.tree(repository.resolve("HEAD"))
    top = top_folder(repository)
    if top is None:
        return head
    status = repository.output(
        *("-c", "core.fsmonitor=false", "status", "--porcelain", "-z"),
        *("--no-renames", "--untracked-files=all", "--ignore-submodules=all"),
    )
    entries = dict(head.entries)
    contents: dict[str, bytes | None] = {}
    converts = repository.run("config", "--default", "false", "core.autocrlf") != "false"
    for record in status.split(b"\0")[:-1]:
        path, file = record[3:].decode(errors="backslashreplace"), top / os.fsdecode(record[3:])
        if file.is_symlink() or file.is_file():
            entries[path], content = _entry(file, converts)
            contents[entries[path].id] = content
        else:
            entries.pop(path, None)
    if entries == head.entries:
        return head
    blobs = _Edited(contents, repository)
    return replace(head, commit=head.commit + DIRTY, entries=entries, blobs=blobs)


def _entry(file: Path, converts_line_ends: bool) -> tuple[Entry, bytes | None]:
    if file.is_symlink():
        mode, content = SYMLINK, os.fsencode(file.readlink())
    else:
        mode = "100755" if os.access(file, os.X_OK) else "100644"
        with file.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    fits = len(content) <= MAX_FILE_BYTES
    if converts_line_ends:
        content = content.replace(b"\r\n", b"\n")
    return Entry(mode, blob_id_of(content)), content if fits else None


@dataclass(frozen=True)
class _Edited:
    contents: Mapping[str, bytes | None]
    committed: Blobs

    def read(self, blob: str) -> bytes | None:
        return self.contents[blob] if blob in self.contents else self.committed.read(blob)

    def prefetch(self, blobs: Iterable[str]) -> None:
        self.committed.prefetch(blob for blob in blobs if blob not in self.contents)
