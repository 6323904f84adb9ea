"""Telling the author of files that a working tree has, and that its commit may lack."""

from reviewbot.cli.output import say
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.worktree import untracked_among
from reviewbot.facts.core import Facts


def name_untracked(facts: Facts, repo: str, staged: bool = False) -> None:
    """Only the launches that are resolved already are looked at, so call this last."""
    read = set(filter(facts.head.project.is_declaration, facts.head_tree.entries))
    for resolution in facts.head.resolved.values():
        read |= resolution.reads | resolution.unread
    for path in untracked_among(GitRepository(repo), read):
        if staged or path in facts.head_tree.entries:
            say(f"A sweep reads {path}, which is untracked. Add it with `git add`.")
        else:
            say(
                f"A launch looks for {path}, which git ignores, so it was taken to be absent. "
                "Add it with `git add --force`."
            )
