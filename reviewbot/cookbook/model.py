"""What a cookbook page documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from reviewbot.evidence.sources import Source
from reviewbot.launch.flags.checkpoints import hub_id
from reviewbot.launch.model import Launch, Role
from reviewbot.location import Location
from reviewbot.policy.cookbook import Cookbook, CookbookPolicy

Placed = tuple[str, Location]


@dataclass(frozen=True)
class DocumentedCommand:
    """A documented way to start a server or a router."""

    # A router's has its name in the policy for an engine.
    launch: Launch
    # Empty for a router that is not said to be for any one.
    checkpoint: str
    # Empty when the page does not say.
    gpus: frozenset[str]
    # How a reader finds it on the page: the builder's selection, or a heading.
    selection: str
    multinode: bool = False
    # Written out in the page's text, so `gpus` is inferred from the words around it.
    example: bool = False
    # The site shows it for every model, so it is not the page's own.
    shared: bool = False


@dataclass(frozen=True)
class Mention:
    """Arguments or variables that a page names outside any command."""

    launch: Launch
    # Empty when the page does not say.
    gpus: frozenset[str] = frozenset()
    advised_against: bool = False

    def holds_for(self, gpu: str) -> bool:
        return not self.gpus or gpu in self.gpus


@dataclass(frozen=True)
class Wanted:
    """Narrows what a page has to build, since every option multiplies its commands."""

    checkpoint: str
    # None for every GPU.
    gpu: str | None
    multinode: bool
    # Whether any of these arguments or variables would be compared.
    matters: Callable[["CommandWords"], bool] = lambda _: False


@dataclass(frozen=True, eq=False)
class Edition:
    """The repositories of one cookbook, as they are now or as they were at one time."""

    cookbook: Cookbook
    policy: CookbookPolicy
    open: Callable[[str], Source]

    @cached_property
    def main(self) -> Source:
        return self.open(self.cookbook.repository)


class Page(Protocol):
    @property
    def source(self) -> Source: ...

    @property
    def path(self) -> str: ...

    @property
    def address(self) -> str:
        """What follows the site's prefix in a link to it."""

    @property
    def url(self) -> str: ...

    def commands(self, wanted: Wanted) -> Sequence[DocumentedCommand]:
        """At least those that are wanted. Raises `Unreadable` if some cannot be known."""

    def mentions(self, wanted: Wanted) -> Sequence[Mention]: ...

    def checkpoints(self, model: str) -> Iterable[str]:
        """At least those whose id holds the model's name."""

    def unknown(self, gpu: str) -> Sequence[Placed]:
        """The constructs that are not understood, and may document more for the GPU."""


class CookbookReader(Protocol):
    """A module that finds the pages of one engine's cookbook."""

    def page_at(self, edition: Edition, address: str) -> Page | None: ...

    def pages_using(
        self, edition: Edition, source: Source, files: Iterable[str]
    ) -> Sequence[Page]: ...

    def likely_pages(self, edition: Edition, checkpoint: str) -> Iterable[Page]:
        """Where a command for the checkpoint may be, the likeliest first."""

    def is_recipe_file(self, cookbook: Cookbook, repository: str, path: str) -> bool: ...


@dataclass
class CommandWords:
    """Arguments and variables, each with the line that it came from."""

    args: list[Placed] = field(default_factory=list)
    env: dict[str, Placed] = field(default_factory=dict)

    def launch(self, engine: str, role: Role, where: Location) -> Launch:
        return Launch(
            role,
            engine,
            "",
            tuple(word for word, _ in self.args),
            {name: value for name, (value, _) in self.env.items()},
            where,
            tuple(place for _, place in self.args),
            {name: place for name, (_, place) in self.env.items()},
        )

    def served_by(self, engine: str, where: Location, role: Role = "agg") -> Launch:
        """For words that lack the program."""
        whole = CommandWords(placed([engine, "serve"], where) + self.args, self.env)
        return whole.launch(engine, role, where)


def placed(words: Iterable[object], where: Location) -> list[Placed]:
    return [(str(word), where) for word in words]


def same_checkpoint(one: str, other: str) -> bool:
    """Hub ids ignore case. A local path stands for the checkpoint that it is named after."""
    one, other = one.lower(), other.lower()
    return hub_id(one, [other]) == hub_id(other, [one])
