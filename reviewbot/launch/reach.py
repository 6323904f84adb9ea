"""Which points a change could reach. Only resolving them shows whether it does."""

import posixpath
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache

from reviewbot.benchmarks.point import Point
from reviewbot.evidence.tree import SYMLINK
from reviewbot.launch.recipes.checkout import submodule_pin
from reviewbot.launch.recipes.reference import find_reference
from reviewbot.launch.snapshot import Snapshot


def reachable(
    before: Snapshot, after: Snapshot, changed: tuple[str, ...], eval_only: bool = False
) -> Sequence[Point]:
    """The points of `after` whose launch the changed paths may alter."""
    found = _possible(before, after, changed)
    return [p for p in after.points if p in found and (p, eval_only) not in after.unreached]


@lru_cache(maxsize=1)
def _possible(before: Snapshot, after: Snapshot, changed: tuple[str, ...]) -> Set[Point]:
    found = set(_recipe_readers(after, changed))
    if scripted := _scripted(after):
        from reviewbot.launch.bash_launchers import reach

        found.update(reach.reachable(before.project, after.project, scripted, changed))
    return found


def touched_paths(before: Snapshot, after: Snapshot, changed: Iterable[str]) -> frozenset[str]:
    """The paths that matter to a point which reads them, and the folders whose listing changed."""
    paths = set(changed)
    if len(_scripted(after)) == len(after.points):
        from reviewbot.launch.bash_launchers.reach import narrowed

        paths = narrowed(before.project, after.project, paths)
    old, new = before.project.tree.entries, after.project.tree.entries
    for path in list(paths):
        if (path in old) != (path in new):
            while path := posixpath.dirname(path):
                paths.add(path)
    return frozenset(paths)


def _recipe_readers(snapshot: Snapshot, changed: Sequence[str]) -> list[Point]:
    """A script may compute any name, so any file but a recipe may reach any point."""
    project, scripted = snapshot.project, set(_scripted(snapshot))
    points = [point for point in snapshot.points if point not in scripted]
    entries = project.tree.entries
    paths = {path for path in changed if not project.is_declaration(path)}
    if not all(
        project.is_traced(p) and not (p in entries and entries[p].mode == SYMLINK) for p in paths
    ):
        return points

    def names_one(point: Point) -> bool:
        named = {find_reference(project, point, eval_only) for eval_only in (False, True)}
        files = (reference.path for reference in named if reference)
        return any(path in paths or project.tree.real_path(path) in paths for path in files)

    return list(filter(names_one, points)) if paths else []


@lru_cache(maxsize=2)
def _scripted(snapshot: Snapshot) -> Sequence[Point]:
    """The points that a launcher script starts."""
    has_python_launcher = submodule_pin(snapshot.project) is not None
    return [
        point
        for point in snapshot.points
        if "srt-recipe" not in point.fields
        and not (has_python_launcher and find_reference(snapshot.project, point))
    ]
