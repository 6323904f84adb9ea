"""The inputs of a verdict, from which every other fact derives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from reviewbot.benchmarks.project import Project, find_project
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import Repository, Tree, changed_paths
from reviewbot.launch.snapshot import Snapshot
from reviewbot.policy.model import Policy

if TYPE_CHECKING:
    from reviewbot.evidence.github.port import PullRequest

T = TypeVar("T")

# A moved file counts twice, and upstream has moved its whole project before.
MAX_CHANGED_FILES = 20_000


@dataclass(frozen=True)
class SignoffText:
    """A sign-off comment as written, and the login of its author."""

    body: str
    signer: str


@dataclass(frozen=True, eq=False)
class Facts:
    policy: Policy
    as_of: date
    repository: Repository
    # The target branch's tip, which the rules come from.
    target_tree: Tree
    # The change runs from that tip to the head merged into it, or where the two conflict, from
    # their merge base to the head.
    base_tree: Tree
    head_tree: Tree
    outside: Outside = field(default_factory=Outside)
    number: int | None = None
    signoff: SignoffText | None = None
    # People who signed off other files of the same pull request.
    cosigners: tuple[str, ...] = ()
    # The target branch when the sign-off was last confirmed, if that is known.
    template_tree: Tree | None = None
    # None in a local run.
    github: "PullRequest | None" = None
    # An audit has no change: every config at the head counts as submitted.
    audit: bool = False
    # The head before it was merged, whose lines are the ones that its author sees.
    pushed_tree: Tree | None = None
    conflicts: tuple[str, ...] = ()
    memo: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    # The same change without its sign-off, whose answers all sign-offs share.
    unsigned: "Facts | None" = field(default=None, init=False, repr=False)

    @cached_property
    def changed(self) -> tuple[str, ...]:
        paths = changed_paths(self.base_tree, self.head_tree)
        if len(paths) > MAX_CHANGED_FILES:
            limit = f"the limit of {MAX_CHANGED_FILES:,}"
            raise InputError(f"the change has {len(paths):,} files, which is past {limit}")
        return paths

    @property
    def target(self) -> Project:
        return self.snapshot(self.target_tree).project

    @property
    def base(self) -> Snapshot:
        return self.snapshot(self.base_tree)

    @property
    def head(self) -> Snapshot:
        return self.snapshot(self.head_tree)

    def knows(self, question: Callable[["Facts"], object]) -> bool:
        """Whether something has already asked for this `@fact`."""
        return question in (self.unsigned or self).memo

    def snapshot(self, tree: Tree) -> Snapshot:
        """The points and launches of any commit, such as the one that a sweep tested."""
        memo, key = (self.unsigned or self).memo, (Snapshot, tree)
        if key not in memo:
            memo[key] = Snapshot(find_project(tree, self.policy), self.outside)
        return cast(Snapshot, memo[key])

    def changing(self, **fields: Any) -> "Facts":
        """Another change under the same policy. The launches worked out so far are kept."""
        other, memo = replace(self, **fields), (self.unsigned or self).memo
        other.memo.update({key: one for key, one in memo.items() if isinstance(one, Snapshot)})
        return other

    def signed(self, signoff: SignoffText, cosigners: tuple[str, ...], template: Tree) -> "Facts":
        """This unsigned change under a sign-off."""
        signed = replace(self, signoff=signoff, cosigners=cosigners, template_tree=template)
        object.__setattr__(signed, "unsigned", self)
        return signed


def fact(compute: Callable[[Facts], T], *, is_shared: bool = False) -> Callable[[Facts], T]:
    """Compute at most once for a verdict. An expected failure is remembered too."""

    @wraps(compute)
    def remembered(facts: Facts) -> T:
        if is_shared and facts.unsigned:
            facts = facts.unsigned
        if remembered not in facts.memo:
            try:
                facts.memo[remembered] = compute(facts)
            except ReviewbotError as error:
                facts.memo[remembered] = error
        if isinstance(answer := facts.memo[remembered], ReviewbotError):
            raise answer
        return cast(T, answer)

    return remembered


def change_fact(compute: Callable[[Facts], T]) -> Callable[[Facts], T]:
    """A fact that reads no sign-off, and so is computed once for all of them."""
    return fact(compute, is_shared=True)
