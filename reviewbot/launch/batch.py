"""Resolving the points of a config together, and keeping the result for later runs.

A result is used again when the code, the policy and the config's entry are the same, and every
file, folder and upstream commit that was consulted for it still is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import msgspec

from reviewbot.benchmarks.expand import points_of
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.evidence.cache import computed, keep_computed, read_cached
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.packing import Damaged, fingerprint
from reviewbot.evidence.watch import Notes, Watch, still_hold
from reviewbot.launch.model import Resolution
from reviewbot.launch.packed import pack, unpack
from reviewbot.launch.resolve import resolve_point
from reviewbot.location import Location
from reviewbot.workers import in_parallel
from reviewbot.yamlfile import YamlList, YamlMap

# Of one config, as its scripts changed. Older ones are not worth the time to rule them out.
_VERSIONS_TRIED = 8
# A worker starts by loading the interpreter and parsing the shared library for itself.
_POINTS_WORTH_WORKERS = 60


@dataclass(frozen=True, eq=False)
class Batch:
    project: Project
    outside: Outside
    # All those of one config.
    points: Sequence[Point]
    eval_only: bool

    def recalled(self) -> list[Resolution] | None:
        for path in computed(self._key)[:_VERSIONS_TRIED]:
            with suppress(msgspec.DecodeError, KeyError, Damaged):
                kept = read_cached(path) or b""
                notes, content = msgspec.msgpack.decode(kept, type=tuple[Notes, bytes])
                is_intact = fingerprint(notes) == path.name
                if is_intact and still_hold(notes, self.project.tree, self.outside):
                    return unpack(content, self.points)
        return None

    def resolved(self) -> bytes:
        """Work it out and keep it. The result is for `unpack`, perhaps in another process."""
        watch = Watch(self.project.tree, self.outside)
        project = replace(self.project, tree=watch.tree)
        # Expanded again, so that the watch also sees what their fields are taken from.
        points = points_of(project, self.points[0].config, self.points[0].entry)
        found = [resolve_point(project, each, self.outside, self.eval_only) for each in points]
        content = pack(found)
        if notes := watch.notes():
            # A path that is not valid Unicode cannot be written.
            with suppress(UnicodeError):
                kept = msgspec.msgpack.encode((notes, content))
                keep_computed(self._key, fingerprint(notes), kept)
        return content

    @cached_property
    def _key(self) -> str:
        config, entry = self.points[0].config, self.points[0].entry
        lines = [where.line - entry.where.line for where in _places(entry)]
        written = config, entry.where.path, entry, lines
        return fingerprint(_setting(self.project), written, self.eval_only)


def resolutions_of(batches: Sequence[Batch]) -> Iterator[Resolution]:
    missing = []
    for batch in batches:
        if (recalled := batch.recalled()) is None:
            missing.append(batch)
        yield from recalled or ()
    left = dict(enumerate(missing))
    if sum(len(batch.points) for batch in missing) >= _POINTS_WORTH_WORKERS:
        for number, content in in_parallel([batch.resolved for batch in missing]):
            yield from unpack(content, left.pop(number).points)
    for batch in left.values():
        yield from unpack(batch.resolved(), batch.points)


@lru_cache(maxsize=8)
def _setting(project: Project) -> str:
    policy = msgspec.to_builtins(project.policy)
    return fingerprint(policy, project.root, project.config_folder, project.masters)


def _places(value: object) -> Iterator[Location]:
    if isinstance(value, YamlMap):
        yield from (value.where, *value.places.values())
        for member in value.values():
            yield from _places(member)
    elif isinstance(value, YamlList):
        yield from (value.where, *value.places)
        for member in value:
            yield from _places(member)
