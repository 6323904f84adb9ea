"""One run of a script: its state, where it stands, and the ways to branch and to leave.

Paths are never followed one by one. Both sides of an undecided branch run on copies of the state,
which are then joined. A state that leaves by `return`, `break` or `exit` is parked until the
construct that it leaves collects it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, NoReturn, Protocol

from reviewbot.effect import Effect, Kind, Place
from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.shell import limits
from reviewbot.interpreter.shell.files import Disk, File, Mark, View, joined_files
from reviewbot.interpreter.shell.state import State, Status, joined_status
from reviewbot.interpreter.shell.syntax import Function, Node
from reviewbot.interpreter.shell.values import Truth
from reviewbot.location import Location
from reviewbot.paths import absolute
from reviewbot.unknown import choices, either, unknown

Action = Callable[[], object]


class Left(Exception):
    """No state goes on from here; those that left are parked."""


class Departure(NamedTuple):
    target: str
    state: State
    where: Location


@dataclass
class Input:
    """A descriptor open for reading. One open for writing is the file's path on the disk."""

    text: str
    origin: Location | None = None
    position: int = 0

    def rest(self) -> Script:
        text, self.position = self.text[self.position :], len(self.text)
        return Script(text, self.origin)


class World(Protocol):
    """Everything outside the shell."""

    def intercept(self, shell: "Shell", argv: Sequence[str]) -> bool:
        """Take over a program that has a meaning for the launch, such as a server or `docker`."""

    def place(self) -> Place | None:
        """Where effects happen now; None if they no longer matter."""

    def record(self, shell: "Shell", effect: Effect) -> None: ...

    def returned(self, shell: "Shell", function: Function) -> None: ...


@dataclass(slots=True)
class Shell:
    runners: Mapping[type, Callable[["Shell", Any], None]]
    # Runs a builtin or a program.
    start: Callable[["Shell", Sequence[str]], None]
    world: World
    disk: Disk
    state: State
    where: Location
    via: tuple[Location, ...] = ()
    view: View = field(default_factory=View)
    descriptors: Mapping[int, str | Input] = field(default_factory=dict)
    # A variable that starts with one of these is set, to a value that is not known.
    ambient: tuple[str, ...] = ()
    # `$0`; then `BASH_SOURCE` and `FUNCNAME`, innermost first; then the text under `eval`.
    name: str = "bash"
    sources: tuple[str, ...] = ()
    callers: tuple[str, ...] = ()
    evaluated: tuple[str, ...] = ()
    defined_in: dict[str, str] = field(default_factory=dict)
    parked: list[Departure] = field(default_factory=list)
    # Inside a condition, where `set -e` does not apply.
    tested: bool = False
    background: bool = False
    loops: int = 0
    steps: int = 0
    joins: int = 0
    pipes: int = 0
    temporaries: int = 0
    # The script files that were started, present or not.
    scripts: list[str] = field(default_factory=list)
    # The status of the latest command substitution, and the latest line shown to the user.
    substituted: Status = 0
    message: str = ""
    # Why the latest script that surely failed did so.
    failure: tuple[str, Location] | None = None

    def run(self, node: Node) -> None:
        self.where = node.at or self.where
        self.steps += 1
        if self.steps > limits.MAX_STEPS:
            self.spend(0)
        self.runners[type(node)](self, node)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.MAX_STEPS:
            raise limits.past(limits.MAX_STEPS, "steps")

    def handle(self, length: int) -> None:
        """Account for a string of this length."""
        if length >= limits.CHARACTERS_PER_STEP:
            limits.check_length(length)
            self.spend(length // limits.CHARACTERS_PER_STEP)

    def handle_words(self, count: int) -> None:
        if count >= limits.WORDS_PER_STEP:
            limits.check_count(count)
            self.spend(count // limits.WORDS_PER_STEP)

    def deeper(self) -> tuple[Location, ...]:
        """The call chain of code that is entered from here."""
        if len(self.via) >= limits.MAX_CALL_DEPTH:
            raise limits.past(limits.MAX_CALL_DEPTH, "nested calls and sourced files")
        return (*self.via, self.where)

    def chain(self) -> tuple[Location, ...]:
        """The call chain for a reader: each line once, and not the current one."""
        return tuple(place for place in dict.fromkeys(self.via) if place != self.where)

    def leave(self, target: str) -> NoReturn:
        self.parked.append(Departure(target, self.state, self.where))
        raise Left

    def answer(self, truth: Truth) -> None:
        self.state.status = None if truth is None else 0 if truth else 1

    def stop_if_failed(self) -> None:
        if self.state.status and not self.tested and "errexit" in self.state.options:
            self.leave("exit")

    def attempt(self, state: State, node: Node) -> list[State]:
        """Run `node` from `state`. The result holds the state that goes on, if one does."""
        self.state = state
        try:
            self.run(node)
        except Left:
            return []
        return [self.state]

    def split(self) -> tuple[list[State], list[State]]:
        """The state if the latest command succeeded, and the state if it failed."""
        state = self.state
        if state.status is not None:
            return ([], [state]) if state.status else ([state], [])
        state.certain = False
        failed = state.copy()
        state.status, failed.status = 0, 1
        return [state], [failed]

    def collect(self, since: int, target: str) -> list[State]:
        """Unpark the states that left for `target` since there were `since` parked."""
        recent = self.parked[since:]
        if recent:
            self.parked[since:] = [each for each in recent if each.target != target]
        return [each.state for each in recent if each.target == target]

    def join(self, states: Sequence[State]) -> State:
        if not states:
            raise Left
        self.state = states[0]
        for other in states[1:]:
            self.joins += 1
            if self.joins > limits.MAX_JOINS:
                raise limits.past(limits.MAX_JOINS, "branches on unknown conditions")
            self.spend((len(other.variables) + len(other.files)) // limits.CHARACTERS_PER_STEP)
            self.state.absorb(other)
        return self.state

    def rejoin(self, states: Sequence[State], certain: bool, since: int) -> None:
        """End a construct. What follows is as certain as it was, if only failures have left."""
        state = self.join(states)
        if certain and not state.certain:
            state.certain = all(each.state.status for each in self.parked[since:])

    def branch(self, actions: Sequence[Action]) -> None:
        """Run one of `actions`, not knowing which."""
        if len(actions) == 1:
            actions[0]()
            return
        start, since, ends = self.state, len(self.parked), []
        for action in actions:
            self.state = start.copy()
            self.state.certain = False
            try:
                action()
                ends.append(self.state)
            except Left:
                continue
        self.rejoin(ends, start.certain, since)

    def adopt(self, outer: State, ends: Iterable[State]) -> None:
        """Go on in `outer` after a child process, of which only files and a status remain."""
        first, *others = ends
        outer.files, outer.status = first.files, first.status
        for other in others:
            outer.files = joined_files(other.files, outer.files)
            outer.status = joined_status(outer.status, other.status)
        self.state = outer

    def on_disk(self, path: str) -> str:
        return self.view.on_disk(absolute(path, self.state.cwd))

    def find(self, path: str) -> File | Mark | None:
        descriptor = self.descriptors.get(0) if path in ("/dev/stdin", "/dev/fd/0") else None
        if isinstance(descriptor, Input):
            return File(descriptor.rest().text, descriptor.origin)
        if path == "/dev/null":
            return File("")
        return self.disk.find(self.state.files, self.on_disk(path))

    def content(self, path: str) -> Script:
        """The text of a file, unknown if it cannot be told."""
        found = [(each, self.find(each)) for each in choices(path)]
        texts = (f.text if isinstance(f, File) else unknown(f"$(< {each})") for each, f in found)
        first = found[0][1]
        return Script(either(texts), first.origin if isinstance(first, File) else None)

    def read_input(self) -> Script:
        source = self.descriptors.get(0)
        return source.rest() if isinstance(source, Input) else Script("", None)

    def is_heard(self) -> bool:
        """Whether standard output goes anywhere from which it could be read again."""
        return bool(self.descriptors.get(1))

    def write(self, text: str, origin: Location | None = None) -> None:
        sink = self.descriptors.get(1)
        if not sink or not isinstance(sink, str):
            self.message = text
            return
        before = self.state.files.get(sink)
        if isinstance(before, File) and before.text:
            text, origin = before.text + text, before.origin
        self.handle(len(text))
        self.state.files[sink] = File(text, origin)

    def report(self, kind: Kind, target: str, detail: str = "", source: str = "") -> None:
        if place := self.world.place():
            effect = Effect(
                kind, place, str(target), str(detail), self.where, self.chain(), self.state.certain
            )
            self.world.record(self, replace(effect, source=source) if source else effect)
