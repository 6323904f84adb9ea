"""The repository under review, fetched over git's own protocol into a throwaway folder.

That costs no API request, and none of the API's limits on files, commits and trees applies.
History comes without contents; those of the few commits that are read follow in one batch.
"""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.git import GitError, GitRepository, git
from reviewbot.evidence.github.api import TIMEOUT_SECONDS
from reviewbot.evidence.github.host import GitHubHost
from reviewbot.evidence.retry import Transient, retried
from reviewbot.evidence.tree import SUBMODULE, Entry

_ABSENT = re.compile("couldn't find remote ref|not our ref|unadvertised object")


class Clone:
    """Fetches on first use. `head` comes with the first fetch, to save a round trip."""

    def __init__(self, host: GitHubHost, repository: str, head: str) -> None:
        self._host = host
        self._url = f"{host.server}/{repository}.git"
        self._head = head
        self._folder: TemporaryDirectory[str] | None = None
        self._commits: set[str] = set()
        self._unfetched: set[str] = set()
        self._failure: ServiceError | None = None

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def tip(self, branch: str) -> str:
        self._fetch(f"+refs/heads/{branch}:refs/heads/{branch}")
        return self.git.resolve(f"refs/heads/{branch}")

    def entries(self, commit: str) -> dict[str, Entry]:
        entries = dict(self._with(commit).tree(commit).entries)
        self._unfetched |= {entry.id for entry in entries.values() if entry.mode != SUBMODULE}
        return entries

    def read(self, blob: str) -> bytes | None:
        with self._unless_failed():
            self.git.prefetch(self._unfetched)
            self._unfetched = set()
            return self.git.read(blob)

    def merge_base(self, one: str, other: str) -> str:
        try:
            return self._with(one, other).merge_base(one, other)
        except InputError as error:
            raise Unreadable(error.reason) from None

    def commits_between(self, base: str, head: str) -> list[str]:
        clone = self._with(base, head)
        return clone.run("rev-list", "--topo-order", "--reverse", f"{base}..{head}").split()

    def commit_at(self, tip: str, moment: datetime) -> str | None:
        before = f"--before={moment.isoformat()}"
        return self._with(tip).run("rev-list", "-1", "--first-parent", before, tip) or None

    def merges_to(self, merged: str, ours: str, base: str, theirs: str) -> bool:
        """Whether git merges three versions of a file, without a conflict, into a fourth."""
        paths = [Path(self.git.folder, name) for name in ("ours", "base", "theirs")]
        for path, blob in zip(paths, (ours, base, theirs), strict=True):
            if (content := self.read(blob)) is None:
                return False
            path.write_bytes(content)
        with suppress(GitError):
            return self.git.output("merge-file", "--stdout", *map(str, paths)) == self.read(merged)
        return False

    def _with(self, *commits: str) -> GitRepository:
        if missing := sorted(set(commits) - self._commits):
            self._fetch(*map(_kept, missing))
        return self.git

    def _fetch(self, *refspecs: str) -> None:
        wanted = sorted({*refspecs, *(() if self._commits else [_kept(self._head)])})

        def attempt() -> None:
            try:
                self.git.run(
                    "fetch", "--quiet", "--no-tags", "--filter=blob:none", "origin", *wanted
                )
                self._commits = set(self.git.run("rev-list", "--all").split())
            except GitError as error:
                kind = Unreadable if _ABSENT.search(error.reason) else Transient
                raise kind(f"the repository could not be fetched: {error.reason}") from None

        with self._unless_failed():
            retried(attempt)

    @contextmanager
    def _unless_failed(self) -> Iterator[None]:
        """Once the server has failed, each further file would only wait for the same failure."""
        if self._failure:
            raise self._failure
        try:
            yield
        except ServiceError as error:
            self._failure = error
            raise

    @cached_property
    def git(self) -> GitRepository:
        self._folder = TemporaryDirectory(prefix="reviewbot-", ignore_cleanup_errors=True)
        git("init", "--quiet", "--bare", "--template=", self._folder.name)
        return GitRepository(self._folder.name, self._settings())

    def _settings(self) -> dict[str, str]:
        """As variables, so that the token is in no file and on no command line."""
        settings = [
            ("remote.origin.url", self._url),
            ("credential.helper", ""),
            ("maintenance.auto", "false"),
            ("fetch.unpackLimit", "1"),
            # git would send the token on to wherever a redirect leads.
            ("http.followRedirects", "false"),
            ("http.lowSpeedLimit", "1"),
            ("http.lowSpeedTime", str(TIMEOUT_SECONDS)),
        ]
        if self._host.token:
            secret = base64.b64encode(f"x-access-token:{self._host.token}".encode()).decode()
            header = f"http.{self._url}.extraHeader"
            # The empty value drops a header from the user's own settings.
            settings += [(header, ""), (header, f"Authorization: Basic {secret}")]
        inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        variables = {"GIT_CONFIG_COUNT": str(inherited + len(settings))}
        for index, (key, value) in enumerate(settings, inherited):
            variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return variables


def _kept(commit: str) -> str:
    # A ref tells the next fetch what it need not send again.
    return f"{commit}:refs/kept/{commit}"
