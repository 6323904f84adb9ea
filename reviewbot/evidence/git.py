"""Reading a clone through git's plumbing. Nothing is ever checked out."""

import os
import subprocess
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import IO, cast

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.tree import DIRTY, MAX_FILE_BYTES, Entry, Merge, Tree
from reviewbot.yamlfile import Document

TIMEOUT_SECONDS = 300
MAX_BYTES_READ = 256 * 2**20

# Inside a hook, git exports variables that would point us at another repository. These only say
# how to reach a remote, or where the user's settings are.
_KEPT = ("GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_PROXY")
_FIXED = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}


class GitError(Unreadable):
    """git exited with an error. The reason is its own message."""


def git_environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT)
    }
    return {**inherited, **_FIXED, **(extra or {})}


def git(
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    timeout: float = TIMEOUT_SECONDS,
    may_object: bool = False,
) -> bytes:
    """git's standard output. Raises `GitError`, or `ServiceError` when it takes too long.

    Some commands give an answer and still exit with 1. That is no error if they `may_object`.
    """
    try:
        done = subprocess.run(
            ["git", *args],
            input=stdin,
            capture_output=True,
            env=git_environment(env),
            timeout=timeout,
        )
    except FileNotFoundError:
        raise InputError("git is not installed, or not on the PATH") from None
    except subprocess.TimeoutExpired:
        raise ServiceError(f"git did not finish within {timeout:.0f} seconds") from None
    if done.returncode and not (may_object and done.returncode == 1 and done.stdout):
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        cause = next((line for line in lines if line.startswith("fatal: ")), " ".join(lines[-1:]))
        raise GitError(cause.removeprefix("fatal: ") or f"git exited with {done.returncode}")
    return done.stdout


class GitRepository:
    """A bare or ordinary clone, possibly partial. `env` is added to every git call."""

    def __init__(self, folder: str | os.PathLike[str], env: Mapping[str, str] | None = None):
        self.folder = os.fspath(folder)
        self.env = env
        self._trees: dict[str, Tree] = {}
        self._contents: dict[str, bytes | None] = {}
        self._parsed: dict[tuple[str, str], Document] = {}
        self._bytes_read = 0
        self._reader: subprocess.Popen[bytes] | None = None
        try:
            self.is_bare = self.run("rev-parse", "--is-bare-repository") == "true"
        except GitError as error:
            raise InputError(f"cannot read {self.folder} as a git repository: {error}") from None

    def output(self, *args: str, stdin: bytes = b"") -> bytes:
        return git("-C", self.folder, *args, stdin=stdin, env=self.env)

    def run(self, *args: str, stdin: bytes = b"") -> str:
        """git's output as text, without the last line end."""
        return self.output(*args, stdin=stdin).decode(errors="replace").removesuffix("\n")

    def find(self, ref: str) -> str | None:
        """The commit that `ref` names, if the clone has it."""
        try:
            return self.run("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except GitError:
            return None

    def resolve(self, ref: str) -> str:
        commit = self.find(ref)
        if commit is None:
            raise InputError(
                f"`{ref}` is not a commit in `{self.folder}`: check the spelling, or fetch it first"
            )
        return commit

    @property
    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository") == "true"

    def merge_base(self, one: str, other: str) -> str:
        if one == other:
            return one
        try:
            return self.run("merge-base", "--end-of-options", one, *self.forebears(other))
        except GitError:
            cause = (
                "this clone is shallow. Run `git fetch --unshallow`."
                if self.is_shallow
                else "their histories are unrelated."
            )
            raise InputError(f"{one[:12]} and {other[:12]} have no merge base: {cause}") from None

    def forebears(self, commit: str) -> list[str]:
        """The commit itself; for a working tree, the parents that its commit would have."""
        merging = self.find("MERGE_HEAD") if commit.endswith(DIRTY) else None
        return [commit.removesuffix(DIRTY), *filter(None, [merging])]

    def merge(self, target: Tree, head: Tree) -> Merge:
        from reviewbot.evidence.merge import trial_merge

        return trial_merge(self, target, head)

    def parents(self, commit: str) -> tuple[str, ...]:
        return tuple(self.run("rev-parse", f"{commit}^@").split())

    def tree(self, commit: str) -> Tree:
        """The files of a commit, given by its full id."""
        if commit not in self._trees:
            listing = self.output("ls-tree", "-rz", "--full-tree", "--end-of-options", commit)
            entries = {}
            for record in listing.decode(errors="backslashreplace").split("\0")[:-1]:
                head, _, path = record.partition("\t")
                mode, _, blob = head.split(" ")
                entries[path] = Entry(mode, blob)
            self._trees[commit] = Tree(commit, entries, self, self._parsed)
        return self._trees[commit]

    def forget(self) -> None:
        """Drop what was read so far, so that a long walk through history stays small."""
        for held in (self._trees, self._contents, self._parsed):
            held.clear()
        self._bytes_read = 0

    def read(self, blob: str) -> bytes | None:
        if blob not in self._contents:
            if self._bytes_read > MAX_BYTES_READ:
                limit = f"the limit of {MAX_BYTES_READ // 2**20} MiB"
                raise InputError(f"the files that this run must read are past {limit}")
            self._contents[blob] = self._read_object(blob)
            self._bytes_read += len(self._contents[blob] or b"")
        return self._contents[blob]

    def prefetch(self, blobs: Iterable[str]) -> None:
        if not self._promisor:
            return
        wanted = sorted(set(blobs) - self._contents.keys() - self._present())
        if not wanted:
            return
        # As git's own lazy fetch, but for all at once. What fails here is reported by `read`.
        with suppress(GitError):
            self.output(
                *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags"),
                *("--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none"),
                *("--stdin", self._promisor),
                stdin="\n".join(wanted).encode(),
            )

    def _present(self) -> set[str]:
        return set(
            self.run("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
        )

    @cached_property
    def _promisor(self) -> str | None:
        """The remote from which a partial clone gets its missing blobs."""
        try:
            setting = self.run("config", "--get-regexp", r"^remote\..*\.promisor$", "true")
        except GitError:
            return None
        return setting.split()[0].removeprefix("remote.").removesuffix(".promisor")

    def _start_reader(self) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            ["git", "-C", self.folder, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=git_environment(self.env),
        )
        weakref.finalize(self, _stop, process)
        return process

    def _read_object(self, blob: str) -> bytes | None:
        reader = self._reader = self._reader or self._start_reader()
        requests, replies = cast(IO[bytes], reader.stdin), cast(IO[bytes], reader.stdout)
        with suppress(BrokenPipeError):
            requests.write(f"{blob}\n".encode())
            requests.flush()
        header = replies.readline().split()
        if len(header) == 3 and int(header[2]) <= MAX_FILE_BYTES:
            return replies.read(int(header[2]) + 1)[:-1]
        # Starting again is quicker than draining a huge blob, and revives a git that died.
        _stop(reader)
        self._reader = None
        if len(header) == 3:
            return None
        if self._promisor:
            raise ServiceError(f"the content of blob {blob[:12]} could not be fetched")
        raise Unreadable(f"the clone lacks the content of blob {blob[:12]}")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(BrokenPipeError), process:
        pass
