"""The commits and files of the repository under review, with every answer kept in the ledger."""

from collections.abc import Iterable
from datetime import datetime

from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.tree import Entry, Merge, Tree
from reviewbot.yamlfile import Document


class History:
    """Implements `Repository` and `Blobs`. With a sealed ledger it runs no git."""

    def __init__(self, clone: Clone, ledger: Ledger) -> None:
        self._clone = clone
        self._ask = ledger.ask
        self._trees: dict[str, Tree] = {}
        self._contents: dict[str, bytes | None] = {}
        self._parsed: dict[tuple[str, str], Document] = {}

    @property
    def git(self) -> GitRepository:
        """The clone itself, for work whose result is put in the ledger instead."""
        return self._clone.git

    def tip(self, branch: str) -> str:
        return self._ask(f"git tip {branch}", lambda: self._clone.tip(branch), str)

    def tree(self, commit: str) -> Tree:
        if commit not in self._trees:
            question, shape = f"git tree {commit}", dict[str, Entry]
            entries = self._ask(question, lambda: self._clone.entries(commit), shape)
            self._trees[commit] = Tree(commit, entries, self, self._parsed)
        return self._trees[commit]

    def read(self, blob: str) -> bytes | None:
        question = f"git blob {blob}"
        if blob not in self._contents:
            self._contents[blob] = self._ask(question, lambda: self._clone.read(blob), bytes | None)
        return self._contents[blob]

    def prefetch(self, blobs: Iterable[str]) -> None:
        """Nothing to do: the clone fetches whole commits."""

    def merge_base(self, one: str, other: str) -> str:
        question = f"git merge base {one} {other}"
        return self._ask(question, lambda: self._clone.merge_base(one, other), str)

    def commits_between(self, base: str, head: str) -> tuple[str, ...]:
        """Those that `head` has and `base` lacks, parents first."""
        question = f"git commits {base}..{head}"
        return tuple(
            self._ask(question, lambda: self._clone.commits_between(base, head), list[str])
        )

    def commit_at(self, tip: str, moment: datetime) -> str | None:
        """Where a branch stood at a moment, by its commits' own dates."""
        question = f"git {tip} at {moment.isoformat()}"
        return self._ask(question, lambda: self._clone.commit_at(tip, moment), str | None)

    def merge(self, target: Tree, head: Tree) -> Merge:
        question = f"git merge {target.commit} {head.commit}"
        return self._ask(question, lambda: self._clone.merge(target.commit, head.commit), Merge)

    def parents(self, commit: str) -> tuple[str, ...]:
        question = f"git parents {commit}"
        return self._ask(question, lambda: self._clone.parents(commit), tuple[str, ...])
