"""Writing a rule about one server at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.settings import doubt_findings, unknown_value
from reviewbot.facts.core import Facts
from reviewbot.identity import Identity
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.flags.settings import spelling_of
from reviewbot.launch.flags.spelling import Spelling
from reviewbot.launch.model import Resolution


class Undecided(Exception):
    """A question about a server has no sure answer. Its arguments are findings that say why."""


@dataclass(frozen=True)
class PointServer(Server):
    """A server of a point, which answers only what is sure."""

    point: Point
    spelling: Spelling

    def named(self, pattern: str) -> list[Setting]:
        """Flags in any spelling, or variables if in capitals. Doubts may hide more."""
        name = self._canonical(pattern)
        if name.startswith("no-"):
            opposites = self.named(name.removeprefix("no-"))
            return [replace(s, value=str(not s.on).lower()) if s.known else s for s in opposites]
        # A flag that stands for other settings is kept under their names.
        folded = [one for one in self.settings.values() if self._canonical(one.spelling) == name]
        return self.settings.matching([name]) or folded[:1]

    def _canonical(self, name: str) -> str:
        if not name.isupper():
            fold = self.spelling.engine.folds.get(flag := self.spelling.name(name))
            return fold.to if fold and not fold.also else flag
        for old, new in self.spelling.engine.variable_prefixes.items():
            if name.startswith(old):
                return new + name.removeprefix(old)
        return name

    def doubts_about(self, name: str) -> list[Finding]:
        """An unread word of the command may be a flag, but never a variable."""
        doubts = () if name.isupper() else self.settings.doubts_about(self._canonical(name))
        return list(doubt_findings(doubts))

    def ask(self, name: str) -> Setting | None:
        """The setting, or None when it is surely absent. Any doubt ends the rule as unverified."""
        if doubts := self.doubts_about(name):
            raise Undecided(*doubts)
        setting = next(iter(self.named(name)), None)
        if setting and not setting.known:
            raise Undecided(unknown_value(setting))
        return setting


ServerRule = Callable[[Facts, PointServer], Iterable[Finding]]


def each_server(rule: ServerRule) -> Callable[[Facts], Iterator[Finding]]:
    """A check's `judge`, from a rule about one server."""
    return lambda facts: judge_launches(facts, partial(server_findings, facts, rule))


def server_findings(facts: Facts, rule: ServerRule, resolution: Resolution) -> Iterator[Finding]:
    flags = facts.policy.flags
    for server in servers_of(resolution, flags):
        spelling = spelling_of(Identity(flags), server.launch.engine)
        try:
            yield from rule(
                facts, PointServer(server.launch, server.settings, resolution.point, spelling)
            )
        except Undecided as undecided:
            yield from undecided.args
