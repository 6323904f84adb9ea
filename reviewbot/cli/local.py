"""The facts of a run in a local clone."""

from datetime import UTC, date, datetime
from typing import IO

from reviewbot.cli.options import Sources
from reviewbot.cli.output import say
from reviewbot.errors import InputError
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import Tree
from reviewbot.evidence.worktree import default_branch, working_tree
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.facts.merge import as_merged
from reviewbot.policy.load import load_policy
from reviewbot.policy.model import Policy
from reviewbot.text import decode_saved, listed


def today() -> date:
    return datetime.now(UTC).date()


def local_facts(
    repo: str = ".",
    base: str | None = None,
    head: str | None = None,
    pr: int | None = None,
    signoff: IO[bytes] | None = None,
    signer: str | None = None,
    as_of: date | None = None,
    policy: str | None = None,
    offline: bool = False,
    sources: Sources | None = None,
    staged: bool = False,
) -> Facts:
    """The facts of a change in a clone, as merging it would leave the target branch."""
    if signoff and not signer:
        raise InputError("--signoff needs --signer, the login of its author")
    repository = GitRepository(repo)
    if head is None and pr and repository.is_bare:
        head = f"refs/pull/{pr}/head"
    branch = base or default_branch(repository)
    target = repository.tree(repository.resolve(branch))
    if base is None:
        say(f"Base: {branch} at {target.commit[:9]}. Name another with --base.")
    head_tree = _tree(repository, head, staged)
    fork = repository.merge_base(target.commit, head_tree.commit)
    chosen = load_policy(policy, target.read)
    facts = Facts(
        policy=chosen,
        as_of=as_of or today(),
        repository=repository,
        target_tree=target,
        base_tree=repository.tree(fork),
        head_tree=head_tree,
        outside=_outside(chosen, offline, sources or {}),
        number=pr,
        signoff=SignoffText(decode_saved(signoff.read()), signer.removeprefix("@"))
        if signoff and signer
        else None,
    )
    return as_merged(facts)


def commit_facts(
    repo: str,
    ref: str | None,
    as_of: date | None,
    policy: str | None,
    offline: bool,
    sources: Sources,
) -> Facts:
    """The facts of one commit, in which every config counts as submitted."""
    repository = GitRepository(repo)
    tree = _tree(repository, ref)
    chosen = load_policy(policy, tree.read)
    outside = _outside(chosen, offline, sources)
    day = as_of or today()
    return Facts(chosen, day, repository, tree, tree, tree, outside, audit=True)


def _outside(policy: Policy, offline: bool, sources: Sources) -> Outside:
    read = [
        policy.recipes.repository,
        *(
            name
            for one in policy.cookbook.engines.values()
            for name in (one.repository, *one.homes)
        ),
    ]
    for name in sorted(sources.keys() - {each.lower() for each in read}):
        say(f"--source {name} is not used: only {listed(read)} are read.")
    return Outside(offline, sources)


def _tree(repository: GitRepository, ref: str | None, staged: bool = False) -> Tree:
    if ref is None:
        return working_tree(repository, staged)
    return repository.tree(repository.resolve(ref))
