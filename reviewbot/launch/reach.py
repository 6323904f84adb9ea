"""Which points could read a changed file, told without resolving them.

This only saves time. It narrows the search for the three kinds of file that belong to few points
(a benchmark script, a recipe, a launcher) and answers "any point" for whatever else is in use.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point, sku_of
from reviewbot.benchmarks.project import Project

PointTest = Callable[[Point], bool]

_SCRIPT = re.compile(r"(?P<prefix>[^_]+)_(?P<precision>[^_]+)_(?P<sku>[^_]+?)(_.*)?\.sh")
_LAUNCHER = re.compile(r"launch_(?P<machine>.+)\.sh")
_YAML = (".yaml", ".yml")


def reachable(project: Project, points: Sequence[Point], changed: Iterable[str]) -> list[Point]:
    """The points that may read one of the changed paths."""
    pending = [path for path in changed if not _is_declaration(project, path)]
    seen = set(pending)
    found: set[Point] = set()
    while pending:
        path = pending.pop()
        if _is_shared(project, path):
            return list(points)
        owners = list(filter(_owner_test(project, path), points))
        found.update(owners)
        is_recipe = bool(owners) and path.endswith(_YAML)
        users = [] if is_recipe else _mentioning(project, path, only_scripts=bool(owners))
        if not owners and not users and project.is_benchmark_file(path):
            # Its name may be computed.
            return list(points)
        pending += [user for user in users if user not in seen]
        seen.update(users)
    return [point for point in points if point in found]


def _is_declaration(project: Project, path: str) -> bool:
    """A file that lists or describes points, and that no launch reads."""
    layout = project.policy.layout
    return (
        path in project.masters
        or path.endswith(".md")
        or project.matches(path, (layout.changelog, f"{layout.changelog_folder}/*"))
    )


def _is_shared(project: Project, path: str) -> bool:
    """A file that resolving reads although no script or row names it."""
    layout = project.policy.layout
    entry = project.tree.entries.get(path)
    return (
        path == project.runners_path
        or project.matches(path, (f"{folder}/*" for folder in layout.golden_curves))
        or project.matches(path, layout.shared_files)
        or (entry is not None and not project.tree.is_file(path))
    )


def _owner_test(project: Project, path: str) -> PointTest:
    folder, name = posixpath.split(path)
    launcher = _LAUNCHER.fullmatch(name)
    if launcher and folder == project.path(project.policy.layout.launchers):
        return lambda point: point.sku == sku_of(launcher["machine"])
    script = _SCRIPT.fullmatch(name)
    owner = script and (script["prefix"], script["precision"], script["sku"])
    return lambda point: (
        (point.model_prefix, point.precision, point.sku) == owner or _row_names(point, folder, name)
    )


def _row_names(point: Point, folder: str, name: str) -> bool:
    blocks = (point.fields.get(block) or {} for block in WORKER_BLOCKS)
    settings = (text for block in blocks for text in block.get("additional-settings") or ())
    if any(name in text for text in settings):
        return True
    home = posixpath.normpath(str(point.entry.get("srt-recipe-dir", "")))
    for key in ("srt-recipe", "eval-srt-recipe"):
        reference = str(point.fields.get(key, ""))
        if name in reference and (home == "." or home in folder or ".." in home + reference):
            return True
    return False


def _mentioning(project: Project, path: str, only_scripts: bool) -> list[str]:
    """The benchmark files that hold this file's name."""
    tree = project.tree
    name = posixpath.basename(path).encode()
    files = [
        other
        for other in project.benchmark_files
        if other != path and not (only_scripts and other.endswith(_YAML))
    ]
    tree.prefetch(files)
    # A link's blob is its target, so links to the file count as well.
    return [other for other in files if name in (tree.blobs.read(tree.entries[other].id) or name)]
