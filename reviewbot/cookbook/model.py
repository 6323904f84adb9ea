"""What a cookbook page documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from reviewbot.evidence.sources import Source
from reviewbot.launch.flags.checkpoints import hub_id
from reviewbot.launch.model import Launch, Role
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy

Placed = tuple[str, Location]


@dataclass(frozen=True)
class DocumentedCommand:
    """A documented way to start a server."""

    launch: Launch
    checkpoint: str
    # Empty when the page does not say.
    gpus: frozenset[str]
    # How a reader finds it on the page: the builder's selection, or a heading.
    selection: str
    multinode: bool = False
    # Written out in the page's text, so `gpus` is inferred from the words around it.
    example: bool = False


@dataclass(frozen=True)
class Mention:
    """Arguments or variables that a page names outside any command."""

    launch: Launch
    gpus: frozenset[str] = frozenset()
    except_gpus: frozenset[str] = frozenset()
    advised_against: bool = False

    def holds_for(self, gpu: str) -> bool:
        return gpu not in self.except_gpus and (not self.gpus or gpu in self.gpus)


@dataclass(frozen=True)
class Wanted:
    """Narrows what a page has to build, since every option multiplies its commands."""

    checkpoint: str
    # None for every GPU.
    gpu: str | None
    multinode: bool
    # Whether any of these arguments would be compared.
    matters: Callable[[Sequence[str]], bool]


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

    def mentions(self) -> Sequence[Mention]: ...

    def unknown_keys(self) -> Sequence[Placed]:
        """Parts of the page's data whose meaning is not known, so that they were not applied."""


class CookbookReader(Protocol):
    """A module that finds the pages of one engine's cookbook."""

    def page_at(self, source: Source, address: str, policy: CookbookPolicy) -> Page | None: ...

    def pages_using(
        self, source: Source, files: Iterable[str], policy: CookbookPolicy
    ) -> Sequence[Page]: ...

    def likely_pages(
        self, source: Source, checkpoint: str, policy: CookbookPolicy
    ) -> Iterable[Page]:
        """Where a command for the checkpoint may be, the likeliest first."""

    def is_recipe_file(self, path: str) -> bool: ...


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


def placed(words: Iterable[object], where: Location) -> list[Placed]:
    return [(str(word), where) for word in words]


def same_checkpoint(one: str, other: str) -> bool:
    """Hub ids ignore case. A local path stands for the checkpoint that it is named after."""
    one, other = one.lower(), other.lower()
    return hub_id(one, [other]) == hub_id(other, [one])
