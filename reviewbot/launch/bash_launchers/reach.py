"""Which points a change could reach, told without resolving them.

This only saves time. It follows the names of changed files and shell functions to the files that
belong to few points (a benchmark script, a recipe, a launcher), and answers "any point" whenever
that trail is lost.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache, partial

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point, sku_of
from reviewbot.benchmarks.project import Project
from reviewbot.evidence.tree import SYMLINK
from reviewbot.launch.effects.paths import is_under
from reviewbot.launch.recipes.reference import find_reference
from reviewbot.launch.snapshot import Snapshot

PointTest = Callable[[Point], bool]

_SCRIPT = re.compile(r"(?P<prefix>[^_]+)_(?P<precision>[^_]+)_(?P<sku>[^_]+?)(_.*)?\.sh")
_LAUNCHER = re.compile(r"launch_(?P<machine>.+)\.sh")
_COMMENT_LINE = re.compile(rb"^[ \t]*#(?!!).*", re.MULTILINE)
_MESSAGE = r'[ \t]*echo "(?:[^"`$\n]|\$(?!\())*+"(?: >&2)?$'
_AGENTIC_FOLDER = "agentic"
_RECIPE_KEYS = ("srt-recipe", "eval-srt-recipe")
_YAML = (".yaml", ".yml")


# A verdict asks twice: for the configs that are submitted, and for the launches that differ.
@lru_cache(maxsize=1)
def reachable(before: Snapshot, after: Snapshot, changed: tuple[str, ...]) -> Sequence[Point]:
    """The points of `after` whose launch the changed paths may alter."""
    paths = narrowed(before.project, after.project, changed)
    found = set(possible_readers(after, paths))
    if after.project.runners_path in paths:
        from reviewbot.launch.bash_launchers.workflow import launchers_of

        old, new = (partial(launchers_of, side.project) for side in (before, after))
        found.update(point for point in after.points if old(point.runner) != new(point.runner))
    return [point for point in after.points if point in found]


def narrowed(before: Project, after: Project, changed: Iterable[str]) -> set[str]:
    """The paths, with a library of which only functions changed replaced by their callers."""
    paths = set(changed)
    for library in [path for path in paths if _is_library(after, path)]:
        from reviewbot.launch.bash_launchers.outline import altered_functions

        old, new = before.tree.text(library), after.tree.text(library)
        if old and new and (names := altered_functions(old, new)) is not None:
            paths = (paths - {library}) | set(_callers(after, library, names))
    return paths


def possible_readers(snapshot: Snapshot, paths: Iterable[str]) -> list[Point]:
    """The points that may read one of the paths."""
    project, points = snapshot.project, snapshot.points
    changed = [path for path in paths if not _is_declaration(project, path)]
    pages = [path for path in changed if path.endswith(".md")]
    pending = [path for path in changed if path not in pages] + _page_users(snapshot, pages)
    seen, skus = set(pending), {point.sku for point in points}
    found: set[Point] = set()
    links = _links(project) if pending else {}
    while pending:
        path = pending.pop()
        if _is_library(project, path) or _leads_elsewhere(project, path):
            return list(points)
        owners = list(filter(_owner_test(project, path), points))
        # Any recipe may name a setup script, whatever its name or its other users suggest.
        is_owned = bool(owners) and not path.startswith(_setup_folder(project))
        is_recipe = is_owned and path.endswith(_YAML) and not _is_shared(project, path)
        users = [] if is_recipe else list(_users(project, path, only_scripts=is_owned))
        if not owners and not users and project.is_benchmark_file(path):
            owners = list(filter(_computed_name_test(project, path, skus), points))
        found.update(owners)
        users += (*_folder_users(project, path), *_aliases(links, path))
        pending += [user for user in users if user not in seen]
        seen.update(users)
    return [point for point in points if point in found]


def _is_declaration(project: Project, path: str) -> bool:
    """A file that lists or describes points, and that no launch reads."""
    layout = project.policy.layout
    changelog = (layout.changelog, f"{layout.changelog_folder}/*")
    return path in project.masters or project.matches(path, changelog)


def _page_users(snapshot: Snapshot, pages: Sequence[str]) -> list[str]:
    """A script can source a Markdown file like any other. Most only name one in a message."""
    if not pages:
        return []
    names = "|".join(re.escape(posixpath.basename(page)) for page in pages)
    return _holding(snapshot.project, "", rf"(?m)^(?!{_MESSAGE}).*(?:{names})", only_scripts=True)


def _is_library(project: Project, path: str) -> bool:
    return project.matches(path, project.policy.scripts.libraries)


def _leads_elsewhere(project: Project, path: str) -> bool:
    """A link to a folder changes what every path below it means."""
    entry = project.tree.entries.get(path)
    return entry is not None and entry.mode == SYMLINK and not project.tree.is_file(path)


def _links(project: Project) -> dict[str, str]:
    """Where each link leads. One to a folder above itself would give endless names."""
    tree = project.tree
    links = (path for path, entry in tree.entries.items() if entry.mode == SYMLINK)
    targets = ((link, tree.real_path(link)) for link in links)
    return {link: to for link, to in targets if to and not link.startswith(f"{to}/")}


def _aliases(links: Mapping[str, str], path: str) -> list[str]:
    """The other paths by which a row or a script may name the file."""
    if any(path.startswith(f"{link}/") for link in links):
        return []
    return [link + path[len(to) :] for link, to in links.items() if is_under(path, to)]


def _setup_folder(project: Project) -> str:
    return f"{project.path(project.policy.recipes.setup_folder)}/"


def _is_shared(project: Project, path: str) -> bool:
    """A file that is read for every recipe, although no script or row names it."""
    policy = project.policy
    curves = (f"{folder}/*" for folder in policy.layout.golden_curves)
    return path == project.runners_path or project.matches(
        path, (*curves, *policy.layout.shared_files, policy.recipes.submodule)
    )


def _owner_test(project: Project, path: str) -> PointTest:
    folder, name = posixpath.split(path)
    if _is_shared(project, path):
        return lambda point: find_reference(project, point) is not None
    launcher = _LAUNCHER.fullmatch(name)
    if launcher and folder == project.path(project.policy.layout.launchers):
        return lambda point: point.sku == sku_of(launcher["machine"])
    script = _SCRIPT.fullmatch(name)
    owner = script and (script["prefix"], script["precision"], script["sku"])
    is_for_agents = posixpath.basename(folder) == _AGENTIC_FOLDER
    return lambda point: (
        _row_names(point, folder, name)
        or (
            (point.model_prefix, point.precision, point.sku) == owner
            and (point.agentic or not is_for_agents)
        )
    )


def _computed_name_test(project: Project, path: str, skus: Collection[str]) -> PointTest:
    """Who could read a file that nothing names."""
    script = _SCRIPT.fullmatch(posixpath.basename(path))
    if script and script["sku"] in skus:
        # Launchers compute such a name from a point's fields, and no point has these.
        return lambda point: False
    if "recipes/" in path:
        return lambda point: point.multinode or find_reference(project, point) is not None
    return lambda point: True


def _row_names(point: Point, folder: str, name: str) -> bool:
    if name not in _references(point):
        return False
    if any(name in text for text in _settings(point)):
        return True
    for key in _RECIPE_KEYS:
        if name in (reference := str(point.fields.get(key, ""))):
            home = posixpath.normpath(str(point.entry.get("srt-recipe-dir", "")))
            if home == "." or home in folder or ".." in home + reference:
                return True
    return False


def _settings(point: Point) -> Iterator[str]:
    blocks = (point.fields.get(block) or {} for block in WORKER_BLOCKS)
    return (text for block in blocks for text in block.get("additional-settings") or ())


# Every point is asked about every changed file.
@lru_cache(maxsize=32_768)
def _references(point: Point) -> str:
    return " ".join([*_settings(point), *(str(point.fields.get(key, "")) for key in _RECIPE_KEYS)])


def _users(project: Project, path: str, only_scripts: bool) -> Iterator[str]:
    """The files that name this one. A library stands for the callers of its functions that do."""
    name = posixpath.basename(path)
    for user in _holding(project, path, re.escape(name), only_scripts):
        if _is_library(project, user):
            from reviewbot.launch.bash_launchers.outline import functions_using

            functions = functions_using(project.tree.text(user) or "", {name})
            yield from [user] if functions is None else _callers(project, user, functions)
        else:
            yield user


def _folder_users(project: Project, path: str) -> list[str]:
    """A patch or a tuning beside the setup scripts may be reached by its folder, or by a glob."""
    home = _setup_folder(project)
    *folders, name = path.removeprefix(home).split("/")
    if not path.startswith(home) or (name.endswith(".sh") and not folders):
        return []
    patterns = [rf"/{re.escape(folder)}(?![\w.-])" for folder in folders]
    return _holding(project, path, "|".join([*patterns, r"(?<![\w}])/configs/[\w.-]*[*?$]"]))


def _callers(project: Project, library: str, functions: Set[str]) -> list[str]:
    if not functions:
        return []
    names = "|".join(map(re.escape, sorted(functions)))
    # With no caller in sight, a name may be computed.
    return _holding(project, library, rf"(?:{names})(?![\w.-])") or [library]


def _holding(project: Project, but: str, pattern: str, only_scripts: bool = False) -> list[str]:
    """The files of launches that match outside their comment lines."""
    tree, words = project.tree, re.compile(pattern.encode())
    files = [
        other
        for other in project.launch_files
        if other != but and not (only_scripts and other.endswith(_YAML))
    ]
    tree.prefetch(files)

    def holds(path: str) -> bool:
        # A link's blob is its target, so links to a file count as well.
        content = tree.blobs.read(tree.entries[path].id)
        if content is None:
            return True
        return bool(words.search(content) and words.search(_COMMENT_LINE.sub(b"", content)))

    return list(filter(holds, files))
