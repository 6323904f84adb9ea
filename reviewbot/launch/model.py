"""What a point would really run. Any string here may have unknown parts (see `unknown`)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, cast

from reviewbot.benchmarks.point import Point
from reviewbot.effect import Effect
from reviewbot.errors import BrokenFile, ServiceError, Unreadable
from reviewbot.location import Location

P = ParamSpec("P")
T = TypeVar("T")

Role = Literal["agg", "prefill", "decode"]
Aspect = Literal["server", "effects", "client"]


@dataclass(frozen=True, eq=False)
class Launch:
    """One engine process. `differences` compares two of them."""

    role: Role
    engine: str
    image: str
    argv: tuple[str, ...]
    # What the repository's files set; not what the image or the workflow provides.
    env: Mapping[str, str]
    # The command itself; each word; and each variable's last assignment.
    where: Location
    argv_at: tuple[Location, ...] = ()
    env_at: Mapping[str, Location] = field(default_factory=dict)
    # The text of configuration files that `argv` or `env` names, by that name.
    files: Mapping[str, str] = field(default_factory=dict)
    # Empty when the launch does not depend on the machine.
    launcher: str = ""
    # The folder that a script starts it in.
    cwd: str = ""

    def word_at(self, index: int) -> Location:
        return self.argv_at[index] if index < len(self.argv_at) else self.where

    def variable_at(self, name: str) -> Location:
        return self.env_at.get(name, self.where)

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}


def per_launch(compute: Callable[Concatenate[Launch, P], T]) -> Callable[Concatenate[Launch, P], T]:
    """Compute once for a launch and the other arguments. Most checks ask, each for every point."""

    @wraps(compute)
    def remembered(launch: Launch, /, *args: P.args, **named: P.kwargs) -> T:
        key, derived = (compute, args, *named.items()), launch._derived
        if key not in derived:
            derived[key] = compute(launch, *args, **named)
        return cast(T, derived[key])

    return remembered


@dataclass(frozen=True)
class Process:
    """The benchmark client, or a sidecar such as a router or a cache server."""

    argv: tuple[str, ...]
    where: Location
    env: Mapping[str, str] = field(default_factory=dict)


def numbered(processes: Iterable[Process]) -> dict[object, Process]:
    """By command and turn, since a client that runs once more finds the server's caches warm."""
    turns: Counter[object] = Counter()
    found: dict[object, Process] = {}
    for each in processes:
        command = each.argv, frozenset(each.env.items())
        turns[command] += 1
        found[command, turns[command]] = each
    return found


@dataclass(frozen=True)
class Gap:
    """Why a part of a point is unknown. It matters only to checks that need that aspect."""

    aspect: Aspect
    reason: str
    where: Location | None = None
    # The point cannot run as written (no such script, no variant fits), whatever reviewbot knows.
    broken: bool = False
    # The answer lies in another repository that is absent, a fork or a moving branch.
    external: bool = False
    # A service failed, so trying again may close the gap.
    outage: bool = False
    # It is of something that the policy does not list, so a maintainer decides. This is the
    # policy entry that would settle it, and empty if none would.
    unlisted: str | None = None


@dataclass(frozen=True)
class Unlisted:
    """Something that a point uses, and that is neither understood nor known to be inert."""

    reason: str
    # The policy entry that would settle it; empty if none would.
    entry: str
    where: Location
    # It is the same thing at another commit only with the same value, and in the same config or
    # with the same `scope`, which is its file unless it says otherwise.
    value: str = ""
    scope: str = ""


def gap_of(error: Unreadable, where: Location) -> Gap:
    """The server as an error leaves it. `where` stands in if the error has no place."""
    broken, outage = isinstance(error, BrokenFile), isinstance(error, ServiceError)
    return Gap("server", error.reason, error.where or where, broken, outage=outage)


@dataclass(frozen=True)
class Pin:
    """An outside repository that orchestrates the launch, and the ref that is checked out."""

    repository: str
    ref: str | None
    where: Location


@dataclass(frozen=True)
class Resolution:
    point: Point
    # The point's own script or recipe, from the repository's root.
    source: str = ""
    variant: str | None = None
    # The label's most common launcher comes first.
    launches: tuple[Launch, ...] = ()
    clients: tuple[Process, ...] = ()
    sidecars: tuple[Process, ...] = ()
    effects: tuple[Effect, ...] = ()
    gaps: tuple[Gap, ...] = ()
    pins: tuple[Pin, ...] = ()
    # The chosen recipe variant after merging, when the point runs one.
    recipe: Mapping[str, object] | None = None
    # Every repository path that was read or looked for, present or not.
    reads: frozenset[str] = frozenset()
    # Those of them that a recipe hands to a process, and whose meaning is not worked out.
    data_files: frozenset[str] = frozenset()
    # Code that a server or a script may run, although it was not read.
    unread: frozenset[str] = frozenset()
    # What `runners.yaml` says of the point's clusters, as far as the point uses it.
    clusters: tuple[Mapping[str, object], ...] = ()
    unlisted: tuple[Unlisted, ...] = ()
    # The launches of its evals, where it is sure that nothing else differs for them.
    eval_launches: tuple[Launch, ...] | None = None
