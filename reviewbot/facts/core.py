"""The inputs of a verdict, from which every other fact derives."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from reviewbot.benchmarks.project import Project, find_project
from reviewbot.errors import ReviewbotError
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import Repository, Tree, changed_paths
from reviewbot.launch.snapshot import Snapshot
from reviewbot.policy.model import Policy

if TYPE_CHECKING:
    from reviewbot.evidence.github.port import PullRequest

T = TypeVar("T")

_NOT_SHARED = object()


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
    # The change runs from the merge base to the head.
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
    memo: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    # The part of `memo` that holds for every sign-off.
    shared: dict[object, "_Answer"] = field(default_factory=dict, init=False, repr=False)
    snapshots: dict[str, Snapshot] = field(default_factory=dict, init=False, repr=False)

    @property
    def changed(self) -> tuple[str, ...]:
        return _changed(self)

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
        return question in self.memo

    def snapshot(self, tree: Tree) -> Snapshot:
        """The points and launches of any commit, such as the one that a sweep tested."""
        if tree.commit not in self.snapshots:
            self.snapshots[tree.commit] = Snapshot(find_project(tree, self.policy), self.outside)
        return self.snapshots[tree.commit]

    def signed(self, signoff: SignoffText, cosigners: tuple[str, ...], template: Tree) -> "Facts":
        """The same change under another sign-off. What does not depend on that is shared."""
        inputs = {"signoff": signoff, "cosigners": cosigners, "template_tree": template}
        return _copied(self, Facts, memo={}, **inputs)


class _Answer(NamedTuple):
    value: object
    # The facts that it rests on, and `_NOT_SHARED` if it may not hold for another sign-off.
    reads: set[object]


@dataclass(frozen=True, eq=False)
class _Watched(Facts):
    """What one fact is computed from. It notes whether the sign-off was read."""

    reads: set[object] = field(default_factory=set, init=False, repr=False)

    def __getattribute__(self, name: str) -> Any:
        if name in ("signoff", "cosigners", "template_tree"):
            self.reads.add(_NOT_SHARED)
        return super().__getattribute__(name)


def fact(compute: Callable[[Facts], T]) -> Callable[[Facts], T]:
    """Compute at most once for a verdict. An expected failure is remembered too.

    An immutable answer that owes nothing to the sign-off serves every sign-off of the change.
    """

    @wraps(compute)
    def remembered(facts: Facts) -> T:
        if remembered not in facts.memo:
            answer = facts.shared.get(remembered) or _computed(compute, facts)
            if _NOT_SHARED not in answer.reads:
                facts.shared[remembered] = answer
                facts.memo.update({other: facts.shared[other] for other in answer.reads})
            facts.memo[remembered] = answer
        value, reads = facts.memo[remembered]
        if isinstance(facts, _Watched):
            facts.reads.update(reads, [remembered])
        if isinstance(value, ReviewbotError):
            raise value
        return cast(T, value)

    return remembered


def _computed(compute: Callable[[Facts], object], facts: Facts) -> _Answer:
    reads: set[object] = set()
    watched = _copied(facts, _Watched, reads=reads)
    try:
        value = compute(watched)
    except ReviewbotError as error:
        value = error
    kept = weakref.ref(watched)
    del watched
    # An answer that keeps its facts can read the sign-off later, and a caller can fill a dict.
    if kept() or not _is_immutable(value):
        reads.add(_NOT_SHARED)
    return _Answer(value, reads)


def _is_immutable(value: object) -> bool:
    is_frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
    return is_frozen or isinstance(value, tuple | frozenset | str | int | float | None)


def _copied(facts: Facts, kind: type[Facts], **changes: object) -> Facts:
    """Unlike `dataclasses.replace`, it keeps what is remembered, and counts as no read."""
    other = object.__new__(kind)
    vars(other).update(vars(facts), **changes)
    return other


@fact
def _changed(facts: Facts) -> tuple[str, ...]:
    return changed_paths(facts.base_tree, facts.head_tree)
