"""The repository under review, fetched over git's own protocol into a throwaway folder.

That costs no API request, and none of the API's limits on files, commits and trees applies.
History comes without contents; those of the few commits that are read follow in one batch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from tempfile import TemporaryDirectory

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.git import GitError, GitRepository, git
from reviewbot.evidence.git_remote import fetch_failure, remote_settings
from reviewbot.evidence.github.host import GitHubHost
from reviewbot.evidence.retry import retried
from reviewbot.evidence.tree import SUBMODULE, Entry, Merge


class Clone:
    """Fetches on first use. It can serve several pull requests."""

    def __init__(self, host: GitHubHost, repository: str) -> None:
        self._host = host
        self._url = f"{host.server}/{repository}.git"
        self._folder: TemporaryDirectory[str] | None = None
        self._commits: set[str] = set()
        self._unfetched: set[str] = set()
        self._failure: ServiceError | None = None

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def try_again(self) -> None:
        """For another pull request, the server may be back, and the limits start anew."""
        self._failure = None
        self.git.forget()

    def tip(self, branch: str) -> str:
        return self.at(f"refs/heads/{branch}")

    def at(self, ref: str) -> str:
        """Where the server has a ref now."""
        self._fetch(f"+{ref}:{ref}")
        return self.git.resolve(ref)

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

    def merge(self, target: str, head: str) -> Merge:
        clone = self._with(target, head)
        try:
            return clone.merge(clone.tree(target), clone.tree(head))
        except GitError as error:
            # The contents that it needs are fetched on the way.
            raise ServiceError(f"the merge could not be worked out: {error.reason}") from None

    def parents(self, commit: str) -> tuple[str, ...]:
        return self._with(commit).parents(commit)

    def _with(self, *commits: str) -> GitRepository:
        if missing := sorted(set(commits) - self._commits):
            self._fetch(*map(_kept, missing))
        return self.git

    def _fetch(self, *refspecs: str) -> None:
        def attempt() -> None:
            try:
                self.git.run(
                    "fetch", "--quiet", "--no-tags", "--filter=blob:none", "origin", *refspecs
                )
                self._commits = set(self.git.run("rev-list", "--all").split())
            except GitError as error:
                raise fetch_failure("the repository", error) from None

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
        return GitRepository(self._folder.name, remote_settings(self._url, self._host.token))


def _kept(commit: str) -> str:
    # A ref tells the next fetch what it need not send again.
    return f"{commit}:refs/kept/{commit}"
