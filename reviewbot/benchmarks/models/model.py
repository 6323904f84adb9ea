"""What the model list says, as data."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

from reviewbot.benchmarks.point import Point
from reviewbot.location import Location


class Quote(NamedTuple):
    """A table row or a sentence, without its markup."""

    text: str
    where: Location


class ModelUse(NamedTuple):
    """A point in the terms of the model list."""

    prefix: str
    # `agentic-coding`, or a fixed length such as `8k1k`.
    scenario: str
    precision: str
    sku: str
    engine: str
    speculates: bool = True


def submission_of(point: Point) -> ModelUse:
    scenario = point.scenario
    if point.lengths and not point.agentic:
        isl, osl = point.lengths
        whole = isl % 1024 == osl % 1024 == 0
        scenario = f"{isl // 1024}k{osl // 1024}k" if whole else f"{isl}/{osl}"
    prefix, precision = point.model_prefix.lower(), point.precision.lower()
    return ModelUse(prefix, scenario, precision, point.sku, point.engine)


@dataclass(frozen=True)
class Selector:
    """A set of submissions. An empty field selects all."""

    prefixes: frozenset[str] = frozenset()
    scenarios: frozenset[str] = frozenset()
    precisions: frozenset[str] = frozenset()
    skus: frozenset[str] = frozenset()
    engines: frozenset[str] = frozenset()
    speculates: bool | None = None

    def selects(self, it: ModelUse) -> bool:
        fields = (
            (self.prefixes, it.prefix),
            (self.scenarios, it.scenario),
            (self.precisions, it.precision),
            (self.skus, it.sku),
            (self.engines, it.engine),
        )
        fits = all(not wanted or value in wanted for wanted, value in fields)
        return fits and self.speculates in (None, it.speculates)


@dataclass(frozen=True)
class Deprecation:
    selector: Selector
    quote: Quote
    # The first day, in UTC, on which it bites; None if it always has.
    since: date | None = None
    spared: tuple[Selector, ...] = ()

    def covers(self, it: ModelUse) -> bool:
        return self.selector.selects(it) and not any(s.selects(it) for s in self.spared)

    def in_force(self, day: date) -> bool:
        return self.since is None or self.since <= day


@dataclass(frozen=True)
class Puzzle:
    """Words that were not understood, and the submissions that they may bear on."""

    words: str
    selector: Selector
    where: Location


@dataclass(frozen=True)
class AgreedDraft:
    """An agreed draft. `repository` is None for the checkpoint's own head, such as native MTP."""

    text: str
    repository: str | None
    # Lower case, such as `mtp`, `eagle3` or `dspark`; empty if the text names none.
    method: str
    # Empty for every scenario.
    scenarios: frozenset[str]
    where: Location


@dataclass(frozen=True)
class Model:
    name: str
    prefixes: frozenset[str]
    added: date | None
    # The scenarios listed as active, whatever their qualifiers.
    active: frozenset[str]
    row: Quote
    drafts: tuple[AgreedDraft, ...] = ()

    def drafts_for(self, point: Point) -> tuple[AgreedDraft, ...]:
        scenario = submission_of(point).scenario
        return tuple(d for d in self.drafts if not d.scenarios or scenario in d.scenarios)


@dataclass(frozen=True)
class ModelList:
    # None when the repository has no such file.
    path: str | None = None
    models: tuple[Model, ...] = ()
    deprecations: tuple[Deprecation, ...] = ()
    puzzles: tuple[Puzzle, ...] = ()
    # Each heading, with the paragraphs and table rows up to the next one.
    sections: tuple[tuple[str, tuple[Quote, ...]], ...] = ()

    def model(self, prefix: str) -> Model | None:
        return next((model for model in self.models if prefix.lower() in model.prefixes), None)

    def deprecation(self, it: ModelUse, day: date) -> Deprecation | None:
        return next((d for d in self._covering(it) if d.in_force(day)), None)

    def is_listed(self, it: ModelUse) -> bool:
        """Whether the scenario is active for the model, or has a last day, so once was."""
        model = self.model(it.prefix)
        dated = (d.since and d.selector.prefixes and not d.spared for d in self._covering(it))
        return bool(model and it.scenario in model.active) or any(dated)

    @cached_property
    def _covering(self) -> Callable[[ModelUse], list[Deprecation]]:
        """Many points are the same submission."""
        return cache(lambda it: [each for each in self.deprecations if each.covers(it)])
