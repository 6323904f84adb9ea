"""Which of the points that launcher scripts start a change could reach, without resolving them.

This only saves time. It follows the names of changed files and shell functions, but only for files
that belong to few points: a benchmark script, a recipe or a launcher. Any other file that scripts
can find reaches every point.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache, partial

from reviewbot.benchmarks.expand import WORKER_BLOCKS
from reviewbot.benchmarks.point import Point, sku_of
from reviewbot.benchmarks.project import Project
from reviewbot.evidence.tree import SUBMODULE, SYMLINK
from reviewbot.launch.recipes.reference import find_reference
from reviewbot.paths import is_under

PointTest = Callable[[Point], bool]

_SCRIPT = re.compile(r"(?P<prefix>[^_]+)_(?P<precision>[^_]+)_(?P<sku>[^_]+?)(_.*)?\.sh")
_LAUNCHER = re.compile(r"launch_(?P<machine>.+)\.sh")
_NOT_CODE = re.compile(
    rb'^[ \t]*(?:#(?!!).*|echo "(?:[^"`$\n]|\$(?!\())*+"(?: >&2)?$)', re.MULTILINE
)
_MAY_BE_SHELL = re.compile(r"(?:\.sh|\.bash|/[\w-]+)$")
_AGENTIC_FOLDER = "agentic"
_RECIPE_KEYS = ("srt-recipe", "eval-srt-recipe")
_YAML = (".yaml", ".yml")


def reachable(
    before: Project, after: Project, points: Sequence[Point], changed: Iterable[str]
) -> set[Point]:
    paths = narrowed(before, after, changed)
    found = _possible_readers(after, points, paths)
    if after.runners_path in paths:
        from reviewbot.launch.bash_launchers.workflow import launchers_of

        old, new = (partial(launchers_of, side) for side in (before, after))
        found.update(point for point in points if old(point.runner) != new(point.runner))
    return found


def narrowed(before: Project, after: Project, changed: Iterable[str]) -> set[str]:
    """The paths, with a library of which only functions changed replaced by their callers."""
    paths = set(changed)
    for library in [path for path in paths if _is_library(after, path)]:
        from reviewbot.launch.bash_launchers.outline import altered_functions

        old, new = before.tree.text(library), after.tree.text(library)
        if old and new and (names := altered_functions(old, new)) is not None:
            paths = (paths - {library}) | set(_callers(after, library, names))
    return paths


def _possible_readers(project: Project, points: Sequence[Point], paths: Set[str]) -> set[Point]:
    pending = [path for path in paths if not project.is_declaration(path)]
    seen, skus = set(pending), {point.sku for point in points}
    found: set[Point] = set()
    links = _links(project) if pending else {}
    while pending:
        path = pending.pop()
        if _is_library(project, path) or _leads_elsewhere(project, path):
            return set(points)
        owners = list(filter(_owner_test(project, path), points))
        # Any recipe may name a setup script, whatever its name or its other users suggest.
        is_owned = bool(owners) and not path.startswith(_setup_folder(project))
        is_recipe = is_owned and path.endswith(_YAML) and not _is_shared(project, path)
        users = [] if is_recipe else list(_users(project, path, only_scripts=is_owned))
        if not is_owned and not _is_shared(project, path):
            owners += filter(_computed_name_test(project, path, skus), points)
        found.update(owners)
        users += _aliases(links, path)
        pending += [user for user in users if user not in seen]
        seen.update(users)
    return found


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
    """Who could find a file by a glob, an import or a name that is put together."""
    inside = path.removeprefix(project.root).lstrip("/")
    top = inside.partition("/")[0].removesuffix(".py")
    script = _SCRIPT.fullmatch(posixpath.basename(path))
    if path.startswith(_setup_folder(project)) or project.is_recipe(path):
        return lambda point: point.multinode
    if script and script["sku"] in skus:
        # Launchers compute such a name from a point's fields, and no point has these.
        return lambda point: False
    if project.matches(path, project.policy.layout.benchmark_files):
        is_found = project.is_benchmark_file(path) or _is_spelled(
            project, path.split("/")[-2], path
        )
    else:
        # A server imports from its working folder, which is the project's.
        is_found = inside in (f"{top}.py", f"{top}/__init__.py") or _is_spelled(project, top, path)
    return lambda point: is_found


def _is_spelled(project: Project, folder: str, path: str) -> bool:
    """Whether a script names the folder, for a file that may be more than a page in it."""
    end = r"/[\w./-]*[*$]" if path.endswith(".md") else r"(?![\w.-])"
    return bool(_holding(project, path, rf"(?<![\w.-]){re.escape(folder)}{end}", True))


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


def _callers(project: Project, library: str, functions: Set[str]) -> list[str]:
    if not functions:
        return []
    names = "|".join(map(re.escape, sorted(functions)))
    # With no caller in sight, a name may be computed in any way.
    if not (callers := _holding(project, library, rf"(?:{names})(?![\w.-])")):
        return [library]
    # `step_$KIND` and `${KIND}_step` may be calls too.
    cuts = [(name, at) for name in functions for at, each in enumerate(name) if each == "_" and at]
    starts = (rf'(?<![\w./-]){re.escape(name[: at + 1])}"?\$' for name, at in cuts)
    ends = (rf'[}})"]{re.escape(name[at:])}(?![\w./-])' for name, at in cuts)
    return callers + (_holding(project, library, "|".join([*starts, *ends]), True) if cuts else [])


def _holding(project: Project, but: str, pattern: str, only_scripts: bool = False) -> list[str]:
    """The files of launches that match outside their comments and messages."""
    words = re.compile(pattern.encode())
    return [
        path
        for path, code in _launch_files(project).items()
        if path != but
        and not (only_scripts and path.endswith(_YAML))
        and (code is None or words.search(code))
    ]


@lru_cache(maxsize=2)
def _launch_files(project: Project) -> dict[str, bytes | None]:
    """The benchmark files, and any other script that they lead to. None is too large to read."""
    tree, found = project.tree, dict[str, bytes | None]()
    files = [path for path, entry in tree.entries.items() if entry.mode != SUBMODULE]
    pending = sorted(filter(project.is_benchmark_file, files))
    others = {path for path in files if _MAY_BE_SHELL.search(path)} - set(pending)
    while pending:
        tree.prefetch(pending)
        # A link's blob is its target, so links to a file count as well.
        contents = {path: tree.blobs.read(tree.entries[path].id) for path in pending}
        fresh = {path: text and _NOT_CODE.sub(b"", text) for path, text in contents.items()}
        found |= fresh
        code = b"\n".join(text or b"" for path, text in fresh.items() if not path.endswith(_YAML))
        pending = sorted(path for path in others if _may_start(code, path))
        others -= set(pending)
    return found


def _may_start(code: bytes, path: str) -> bool:
    """By its name, or by a pattern in its folder."""
    folder, name = (re.escape(part) for part in f"/{path}".split("/")[-2:])
    return re.search(rf"/{name}(?![\w.-])|{folder}/[\w.-]*[*?$]".encode(), code) is not None
