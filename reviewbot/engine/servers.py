"""Writing a rule about one server at a time."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.settings import doubt_findings, unknown_value
from reviewbot.facts.core import Facts
from reviewbot.identity import Identity
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.flags.settings import spelling_of
from reviewbot.launch.flags.spelling import Spelling
from reviewbot.launch.model import Launch, Resolution, per_launch
from reviewbot.patterns import fits, fitting
from reviewbot.policy.flags import FlagsPolicy


class Undecided(Exception):
    """A question about a server has no sure answer. Its arguments are findings that say why."""


@dataclass(frozen=True)
class PointServer(Server):
    """A server of a point, which answers only what is sure."""

    point: Point
    spelling: Spelling

    def named(self, pattern: str) -> list[Setting]:
        """Flags in any spelling, or variables if in capitals. Doubts may hide more."""
        settings, engine = self.settings, self.spelling.engine
        if _is_variable(pattern):
            pattern = self.spelling.renamed(pattern) or pattern
            return [one for one in settings.matching([pattern]) if one.kind != "flag"]
        name = self.spelling.name(pattern)
        if name.startswith("no-"):
            off = (one for one in self.named(name[3:]) if one.value == "false" or not one.known)
            return [replace(one, value="true") if one.known else one for one in off]
        fold = engine.folds.get(name)
        names = [name, fold.to] if fold and not fold.also else [name]
        found: dict[str, Setting] = {}
        is_named = fitting(names)
        for one, written, flag in self._flags if any(map(is_named, self._flag_names)) else ():
            # A flag that stands for other settings is kept under their names.
            if is_named(one.name) or is_named(written):
                found.setdefault(one.spelling or one.name, one)
            elif is_named(flag):
                keys = {key: each.value for key, each in settings.under(flag).items()}
                text = json.dumps(keys, ensure_ascii=False)
                found.setdefault(flag, Setting(flag, text, f"--{flag}", text, one.where))
        return list(found.values())

    @cached_property
    def _flags(self) -> list[tuple[Setting, str, str]]:
        """Each with the name that it was written under, and the flag that it is a key of."""
        flags, name = self.settings.values(), self.spelling.name
        return [(f, name(f.spelling), f.name.partition(".")[0]) for f in flags if f.kind == "flag"]

    @cached_property
    def _flag_names(self) -> set[str]:
        """Most rules name a flag that the server lacks, which this shows at once."""
        return {name for one, written, flag in self._flags for name in (one.name, written, flag)}

    def has_any(self, wanted: Mapping[str, Iterable[str]]) -> bool:
        """Whether one of these settings surely has a value that fits its patterns."""
        return any(
            one.known and fits(one.value.lower(), map(str.lower, values))
            for name, values in wanted.items()
            for one in self.named(name)
        )

    def doubts_about(self, pattern: str) -> list[Finding]:
        """An unread word of the command may be a flag, but never a variable."""
        if not self.settings.doubts or _is_variable(pattern):
            return []
        name = self.spelling.name(pattern)
        fold = self.spelling.engine.folds.get(name)
        flags = ["", *(each.partition(".")[0] for each in (name, fold.to if fold else ""))]
        return list(doubt_findings(one for one in self.settings.doubts if fits(one.flag, flags)))

    def ask(self, name: str) -> Setting | None:
        """The setting, or None when it is surely absent. Any doubt ends the rule as unverified."""
        if doubts := self.doubts_about(name):
            raise Undecided(*doubts)
        setting = next(iter(self.named(name)), None)
        if setting and not setting.known:
            raise Undecided(unknown_value(setting))
        return setting


def _is_variable(name: str) -> bool:
    return name.startswith("$") or (name.isupper() and not name.startswith("-"))


ServerRule = Callable[[Facts, PointServer], Iterable[Finding]]


def each_server(rule: ServerRule) -> Callable[[Facts], Iterator[Finding]]:
    """A check's `judge`, from a rule about one server."""
    return lambda facts: judge_launches(facts, partial(server_findings, facts, rule))


def point_servers(resolution: Resolution, flags: FlagsPolicy) -> Iterator[PointServer]:
    for server in servers_of(resolution, flags):
        spelling = spelling_of(Identity(flags), server.launch.engine)
        yield _of_point(server.launch, Identity(server.settings), resolution.point, spelling)


@per_launch
def _of_point(
    launch: Launch, settings: Identity[Settings], point: Point, spelling: Spelling
) -> PointServer:
    return PointServer(launch, settings.of, point, spelling)


def server_findings(facts: Facts, rule: ServerRule, resolution: Resolution) -> Iterator[Finding]:
    for server in point_servers(resolution, facts.policy.flags):
        try:
            yield from rule(facts, server)
        except Undecided as undecided:
            yield from undecided.args
