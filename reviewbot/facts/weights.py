"""Folders from which a pull request newly has a cluster serve weights."""

import posixpath
from collections.abc import Iterator

from reviewbot.benchmarks.clusters import clusters_of
from reviewbot.benchmarks.point import Point
from reviewbot.facts.core import Facts
from reviewbot.launch.model import Unlisted
from reviewbot.launch.recipes.cluster import hub_volumes, model_entries, volume_of
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import section, text_of
from reviewbot.yamlfile import YamlMap


def moved_weights(facts: Facts, point: Point) -> Iterator[Unlisted]:
    """What a folder holds cannot be read, so only those that the base already used are trusted."""
    base, head = facts.base.project, facts.head.project
    if head.runners_path not in facts.changed:
        return
    earlier = clusters_of(base, point.runner).values()
    caches = {volume_of(one, name).value for one in earlier for name in hub_volumes(one, base)}
    volumes = {volume_of(one, name).value for one in earlier for name in _volumes(one)}
    staged = {folder.value for one in earlier for folder, _ in _staged(one, point)}
    was_served = any((p.model, p.runner) == (point.model, point.runner) for p in facts.base.points)
    # A new cluster has nothing to be compared with.
    for record in clusters_of(head, point.runner).values() if earlier else ():
        for path, where in (volume_of(record, name) for name in hub_volumes(record, head)):
            if path not in caches:
                reason = f"The hub's cache is now read from `{path}`, which may hold other weights"
                yield Unlisted(reason, "", where)
        for (path, where), root in _staged(record, point):
            # A new model gets a folder directly in a volume that was there.
            is_first = not (was_served or staged) and posixpath.dirname(path) == root in volumes
            if not (path in staged or is_first):
                reason = (
                    f"`{point.model}` is now served from `{path}`, which may hold other weights"
                )
                yield Unlisted(reason, "", where)


def _volumes(record: YamlMap) -> YamlMap:
    return section(record, "slurm", "volumes")


def _staged(record: YamlMap, point: Point) -> Iterator[tuple[Assignment, str]]:
    """Each folder of the point's model, with the volume that it lies in."""
    entries = model_entries(record, point)
    for key in entries:
        entry = section(entries, key)
        root = volume_of(record, entry.get("root")).value
        path = posixpath.normpath(posixpath.join(root, text_of(entry.get("dir"))))
        yield Assignment(path, entries.at(key)), root
