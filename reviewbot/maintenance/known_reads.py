"""What each point reads, carried from one merge of a backtest to the next.

A change to a shared script may reach every point of the retired layout, and resolving them all to
find out takes a minute. A point whose files have not changed since still reads the same ones.
"""

from dataclasses import dataclass, field

from reviewbot.benchmarks.point import Point
from reviewbot.evidence.tree import changed_paths
from reviewbot.launch.reach import touched_paths
from reviewbot.launch.snapshot import Snapshot


@dataclass(frozen=True)
class KnownReads:
    at: Snapshot
    paths: dict[tuple[str, bool], frozenset[str]] = field(default_factory=dict)

    def carried_to(self, later: Snapshot) -> "KnownReads":
        if later.project.policy != self.at.project.policy:
            return KnownReads(later)
        changed = changed_paths(self.at.project.tree, later.project.tree)
        touched = touched_paths(self.at, later, changed)
        return KnownReads(later, {k: v for k, v in self.paths.items() if touched.isdisjoint(v)})

    def mark_unreached(self) -> None:
        for point in self.at.points if self.paths else ():
            key = _key(point)
            self.at.unreached.update((point, e) for e in (False, True) if (key, e) in self.paths)

    def learn(self) -> None:
        for (point, eval_only), found in self.at.resolved.items():
            # The benchmark does not read its eval recipe, yet a change to that submits it.
            if "eval-srt-recipe" not in point.fields:
                self.paths[_key(point), eval_only] = found.reads | found.unread | found.data_files


def _key(point: Point) -> str:
    entry = {key: value for key, value in point.entry.items() if key != "scenarios"}
    return repr((point.config, point.scenario, point.fields, entry))
