"""The points of one commit and their launches, each worked out when first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from reviewbot.benchmarks.expand import points_of
from reviewbot.benchmarks.master import Masters, read_masters
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.evidence.outside import Outside
from reviewbot.launch.model import Resolution
from reviewbot.launch.resolve import resolve_point
from reviewbot.yamlfile import YamlMap


@dataclass(frozen=True, eq=False)
class Snapshot:
    project: Project
    outside: Outside
    # By point and eval mode.
    resolved: dict[tuple[Point, bool], Resolution] = field(default_factory=dict, repr=False)
    # Those that are already known to read nothing which the change under review touches.
    unreached: set[tuple[Point, bool]] = field(default_factory=set, repr=False)

    @cached_property
    def masters(self) -> Masters:
        return read_masters(self.project)

    @property
    def configs(self) -> Mapping[str, YamlMap]:
        return self.masters.configs

    @cached_property
    def _expanded(self) -> dict[str, tuple[Point, ...] | BrokenFile]:
        expanded: dict[str, tuple[Point, ...] | BrokenFile] = {}
        for key, entry in self.configs.items():
            try:
                expanded[key] = points_of(self.project, key, entry)
            except BrokenFile as error:
                expanded[key] = error
        return expanded

    def points_of(self, config: str) -> tuple[Point, ...]:
        """Empty for a config that is absent or broken."""
        points = self._expanded.get(config, ())
        return () if isinstance(points, BrokenFile) else points

    @cached_property
    def points(self) -> tuple[Point, ...]:
        return tuple(point for config in self.configs for point in self.points_of(config))

    @cached_property
    def problems(self) -> tuple[BrokenFile, ...]:
        """Why some files or configs yield no points."""
        broken = (found for found in self._expanded.values() if isinstance(found, BrokenFile))
        return (*self.masters.problems, *broken)

    def resolve(self, point: Point, eval_only: bool = False) -> Resolution:
        if (point, eval_only) not in self.resolved:
            self.outside.require_time()
            known = self.resolved.get((point, False))
            if known and known.eval_launches is not None:
                found = replace(known, launches=known.eval_launches)
            else:
                found = resolve_point(self.project, point, self.outside, eval_only)
            self.resolved[point, eval_only] = found
        return self.resolved[point, eval_only]
