"""A checkout as its owner sees it: the default branch, and the files with uncommitted edits."""

import os
import re
import shutil
from collections.abc import Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewbot.errors import InputError
from reviewbot.evidence.git import MAX_BYTES_READ, GitError, GitRepository, git
from reviewbot.evidence.tree import DIRTY, MAX_FILE_BYTES, SUBMODULE, Entry, Overlay, Tree

MAX_UNTRACKED_FILES = 20_000

# No command of the clone's configuration runs, and no shared index is written into the clone.
_SETTINGS = (
    *("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"),
    *("-c", "core.splitIndex=false", "-c", "core.safecrlf=false"),
)
_EMPTY = "REVIEWBOT_EMPTY"
_TOO_LARGE = "f" * 40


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


def working_tree(repository: GitRepository, staged: bool = False) -> Tree:
    """What a commit would hold after `git add --all`, or with only what is `staged`.

    If that is not HEAD, its commit ends in `-dirty`.
    """
    head = repository.tree(repository.resolve("HEAD"))
    top = top_folder(repository)
    if top is None:
        return head
    huge = [] if staged else _huge_untracked(top)
    with TemporaryDirectory(prefix="reviewbot-") as folder:
        scratch = _with_own_index(top, Path(folder))
        try:
            entries = dict(scratch.tree(_staged(scratch, huge, add=not staged)).entries)
        except GitError as error:
            raise InputError(f"git cannot add the working tree: {error.reason}") from None
        new = {entry for _, entry in entries.items() - head.entries.items()}
        contents = {entry.id: scratch.read(entry.id) for entry in new if entry.mode != SUBMODULE}
    for name in map(os.fsencode, huge):
        entries[name.decode(errors="backslashreplace")] = Entry("100644", _TOO_LARGE)
    if entries == head.entries:
        return head
    blobs = Overlay(contents | {_TOO_LARGE: None}, repository)
    return replace(head, commit=head.commit + DIRTY, entries=entries, blobs=blobs)


def untracked_among(repository: GitRepository, paths: Set[str]) -> list[str]:
    """Those of `paths` that are files on disk but not in the index, ignored or not."""
    top = top_folder(repository)
    if top is None or not paths:
        return []
    # Only their top folders are searched, since an ignored environment holds many files.
    folders = {path.partition("/")[0] for path in paths} & {each.name for each in top.iterdir()}
    within = [f":(literal){folder}" for folder in folders]
    return [path for path in _listed(top, "--others", "--", *within) if path in paths]


def _listed(top: Path, *args: str) -> list[str]:
    listing = git("-C", str(top), *_SETTINGS, "ls-files", "-z", *args)
    return os.fsdecode(listing).split("\0")[:-1]


def _huge_untracked(top: Path) -> list[str]:
    """Git would copy these whole, and they may be a model's weights. Nothing can read them."""
    untracked = _listed(top, "--others", "--exclude-standard")
    advice = "List them in .gitignore, or judge a commit, such as with `--head HEAD`."
    if len(untracked) > MAX_UNTRACKED_FILES:
        limit = f"the limit of {MAX_UNTRACKED_FILES:,}"
        raise InputError(f"{len(untracked):,} files are untracked, which is past {limit}. {advice}")
    sizes = {path: (top / path).lstat().st_size for path in untracked}
    if sum(size for size in sizes.values() if size <= MAX_FILE_BYTES) > MAX_BYTES_READ:
        limit = f"the limit of {MAX_BYTES_READ // 2**20} MiB"
        raise InputError(f"the untracked files are past {limit}. {advice}")
    return [path for path, size in sizes.items() if size > MAX_FILE_BYTES]


def _with_own_index(top: Path, folder: Path) -> GitRepository:
    """The same clone, except that what git writes goes to `folder`."""
    index, objects = (
        top / os.fsdecode(git("-C", str(top), "rev-parse", "--git-path", name)[:-1])
        for name in ("index", "objects")
    )
    # For `git commit --all` or `git commit FILE`, a hook is given another index beside that one.
    if (given := top / os.environ.get("GIT_INDEX_FILE", index)).parent == index.parent:
        index = given
    if index.exists():
        # With its time, by which git tells which files to look at again.
        shutil.copy2(index, folder / "index")
    (folder / "info").mkdir()
    (folder / "info/alternates").write_bytes(bytes(objects))
    env = {"GIT_INDEX_FILE": str(folder / "index"), "GIT_OBJECT_DIRECTORY": str(folder)}
    return GitRepository(top, env | {_EMPTY: ""})


def _staged(scratch: GitRepository, left_out: list[str], add: bool) -> str:
    """The id of the index's tree, after adding everything but `left_out` if asked to."""
    keys = os.fsdecode(scratch.output("config", "-z", "--list", "--name-only")).split("\0")
    # Unlike `-c`, this takes a filter whose name holds `=`.
    filters = [f"--config-env={key}={_EMPTY}" for key in keys if key.startswith("filter.")]
    run = partial(scratch.run, *_SETTINGS, *filters)
    if not add:
        return run("write-tree", "--missing-ok")
    # `add` runs `git status` in each submodule, under the submodule's own settings.
    staged = _listed(Path(scratch.folder), "--stage")
    submodules = [line.partition("\t")[2] for line in staged if line.startswith(SUBMODULE)]
    pathspecs = [".", *(f":(exclude,literal){path}" for path in (*submodules, *left_out))]
    # With `--ignore-errors`, git still fails, but its last words name the file.
    run("add", "--all", "--sparse", "--ignore-errors", "--", *pathspecs)
    run("update-index", "--remove", "--ignore-skip-worktree-entries", "--", *submodules)
    return run("write-tree", "--missing-ok")
