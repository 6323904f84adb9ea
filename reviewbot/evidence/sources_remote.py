"""An upstream repository read over git's own protocol, a few files at a time.

What is fetched is kept as plain files named by their git ids, so a warm cache needs no git.
"""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from reviewbot.errors import Unreadable
from reviewbot.evidence.blobs import blob_id_of
from reviewbot.evidence.cache import recall, remember
from reviewbot.evidence.git import GitError, GitRepository, git
from reviewbot.evidence.git_remote import fetch_failure, remote_settings
from reviewbot.evidence.github.host import find_server, find_token
from reviewbot.evidence.retry import retried
from reviewbot.evidence.shapes import WrongShape, parsed
from reviewbot.evidence.tree import Entry, Tree

# Long enough for a run of local checks; short enough that a recipe merged just now is seen.
FRESH_SECONDS = 120
FETCH_TIMEOUT_SECONDS = 120

_COMMIT = re.compile(r"[0-9a-f]{40}")
_MOVED = re.compile(r"returned error: 30\d")


class Remote:
    def __init__(self, name: str, offline: bool) -> None:
        self.name = name
        self.url = f"{find_server()}/{name}"
        self.offline = offline
        self._fetched: dict[str, bytes | None] = {}
        self._trees: dict[str, Tree] = {}

    def resolve(self, ref: str | None) -> str:
        """The commit of a branch, a tag or a full commit id; of the default branch for None."""
        key = self._key(ref or "HEAD")
        commit, _, fetched_at = (recall("refs", key) or b"").decode(errors="replace").partition(" ")
        if _COMMIT.fullmatch(commit) and fetched_at.isdecimal():
            fresh = 0 <= time.time() - int(fetched_at) < FRESH_SECONDS
            if fresh or self.offline or commit == ref:
                return commit
        commit = self._fetch_tree(ref or "HEAD").commit
        remember("refs", key, f"{commit} {int(time.time())}".encode())
        return commit

    def tree(self, commit: str) -> Tree:
        if commit not in self._trees:
            try:
                entries = parsed(recall("trees", commit) or b"", dict[str, Entry])
            except WrongShape:
                return self._fetch_tree(commit)
            self._trees[commit] = Tree(commit, entries, self)
        return self._trees[commit]

    def commit_at(self, moment: datetime) -> str | None:
        """The tip of the default branch at a moment in the past."""
        key = self._key("HEAD")
        log = (recall("logs", key) or b"").decode(errors="replace")
        # A log that reaches past the moment can gain nothing before it.
        if not (log and (self.offline or last_before(log, moment) != log[:40])):
            with self._fetch("--filter=tree:0", "origin", "HEAD") as clone:
                log = first_parents(clone, "FETCH_HEAD")
            remember("logs", key, log.encode())
        return last_before(log, moment)

    def read(self, blob: str) -> bytes | None:
        self.prefetch([blob])
        return self._fetched[blob]

    def prefetch(self, blobs: Iterable[str]) -> None:
        missing = []
        for blob in sorted(set(blobs) - self._fetched.keys()):
            content = recall("blobs", blob)
            if content is not None and blob_id_of(content) == blob:
                self._fetched[blob] = content
            else:
                missing.append(blob)
        if missing:
            with self._fetch("--filter=blob:none", "--stdin", "origin", wanted=missing) as clone:
                for blob in missing:
                    content = self._fetched[blob] = clone.read(blob)
                    if content is not None:
                        remember("blobs", blob, content)

    def _fetch_tree(self, ref: str) -> Tree:
        with self._fetch("--filter=blob:none", "--depth=1", "origin", ref) as clone:
            commit = clone.run("rev-parse", "FETCH_HEAD^{commit}")
            entries = clone.tree(commit).entries
        remember("trees", commit, to_json(entries))
        return self._trees.setdefault(commit, Tree(commit, entries, self))

    def _key(self, ref: str) -> str:
        return hashlib.sha256(f"{self.url.lower()} {ref}".encode()).hexdigest()

    @contextmanager
    def _fetch(self, *args: str, wanted: Iterable[str] = ()) -> Iterator[GitRepository]:
        """A throwaway clone that holds what `git fetch` brings with these arguments."""
        if self.offline:
            raise Unreadable(
                f"{self.name} is not in the cache and this run is offline. "
                f"Give a clone with `--source {self.name}=DIR`, or run without `--offline`."
            )
        stdin, token = "\n".join(wanted).encode(), find_token(find_server())

        def attempt() -> None:
            nonlocal token
            env = remote_settings(self.url, token)
            command = ("-C", folder, "fetch", "--quiet", "--no-tags", *args)
            try:
                git(*command, stdin=stdin, env=env, timeout=FETCH_TIMEOUT_SECONDS)
            except GitError as error:
                # Only an anonymous fetch may follow a repository that has moved.
                if _MOVED.search(error.reason):
                    token = None
                raise fetch_failure(self.name, error) from None

        with TemporaryDirectory(prefix="reviewbot-") as folder:
            git("init", "--quiet", "--bare", "--template=", folder)
            retried(attempt)
            yield GitRepository(folder, remote_settings(self.url, token))


def first_parents(clone: GitRepository, tip: str) -> str:
    """A line for each commit, newest first: its id and its time."""
    return clone.run("log", "--first-parent", "--format=%H %ct", tip)


def last_before(log: str, moment: datetime) -> str | None:
    commits = re.findall(r"^([0-9a-f]{40}) (\d+)$", log, re.MULTILINE)
    return next((commit for commit, at in commits if int(at) <= moment.timestamp()), None)
