"""The repository's code that a point may run, although none of it was read.

A change to such a file cannot be told to be harmless, so it reaches the point.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from reviewbot.benchmarks.project import Project
from reviewbot.launch.container import Container, search_path
from reviewbot.launch.model import Launch, Resolution
from reviewbot.patterns import fits

# Past this many patterns, a script may mean any file.
MAX_PATTERNS = 200
MAX_MODULE_DEPTH = 50

_LOADABLE = ("*.py", "*.pyc", "*.pth", "*.so", "*.so.*", "*-info/*")
_COMMENT = re.compile(r"(?m)^[ \t]*#.*")
_EXPANSION = re.compile(r"\$\{[^}\n]{0,200}\}|\$\w+|\{\w*\}|%s")
_WORD = re.compile(r"[\w.*?/+-]+")
_DOTTED = re.compile(r"\b[A-Za-z_]\w*+(?:\.\w+)+")


def unread_files(project: Project, resolution: Resolution) -> frozenset[str]:
    container = Container(project, (), (), resolution.point.engine)
    found = {path for launch in resolution.launches for path in _loadable(launch, container)}
    opaque = (
        w
        for one in resolution.effects
        if one.kind == "opaque"
        for w in (one.target, *one.target.split())
    )
    seeds = set(filter(None, map(container.repository_path, opaque)))
    for gap in resolution.gaps:
        # What follows the place where a script was given up may be in any of its callers.
        if gap.aspect == "effects" and not (gap.external or gap.unlisted is not None):
            seeds |= {path for path in resolution.reads if not path.endswith((".yaml", ".yml"))}
    return frozenset(found | _with_mentioned(project, frozenset(seeds)))


def _loadable(launch: Launch, container: Container) -> Iterator[str]:
    project = container.project
    folders = [*search_path(launch, "PYTHONPATH"), *search_path(launch, "LD_LIBRARY_PATH")]
    for folder in dict.fromkeys([*folders, launch.cwd]):
        if (path := container.repository_path(folder)) is not None:
            yield from _modules_in(project, path)
            yield from _named_modules(project, path, launch)


@lru_cache(maxsize=256)
def _modules_in(project: Project, folder: str) -> tuple[str, ...]:
    """Of the project's root only the packages, since its other folders hold much else."""
    tree, layout = project.tree, project.policy.layout

    def is_importable(path: str) -> bool:
        top, slash, _ = path.removeprefix(folder).lstrip("/").partition("/")
        is_package = tree.is_file(posixpath.join(folder, top, "__init__.py"))
        return folder != project.root or not slash or is_package or top.endswith("-info")

    # A change to the harness is held as such.
    apart = (*layout.harness, *layout.client_files, *layout.inert_files)
    return tuple(
        path
        for path in tree.under(folder)
        if fits(path, _LOADABLE) and is_importable(path) and not project.matches(path, apart)
    )


def _named_modules(project: Project, folder: str, launch: Launch) -> Iterator[str]:
    tops = project.tree.names(folder)
    words = (word for word in (*launch.argv, *launch.env.values()) if "." in word)
    for name in _DOTTED.findall(" ".join(words)):
        parts = name.split(".")[:MAX_MODULE_DEPTH]
        if parts[0] in tops:
            paths = (posixpath.join(folder, *parts[: end + 1]) for end in range(len(parts)))
            yield from filter(project.tree.is_file, (f"{path}.py" for path in paths))


@lru_cache(maxsize=256)
def _with_mentioned(project: Project, seeds: frozenset[str]) -> frozenset[str]:
    pending = [path for path in seeds if project.tree.is_file(path)]
    found = set(pending)
    while pending:
        fresh = _mentioned(project, pending.pop()) - found
        found |= fresh
        pending += (path for path in fresh if not path.endswith((".md", ".yaml", ".yml", ".json")))
    return frozenset(found)


@lru_cache(maxsize=256)
def _mentioned(project: Project, script: str) -> frozenset[str]:
    """The files that fit a name, a pattern, an import or a folder in the script's text."""
    text = _EXPANSION.sub("*", _COMMENT.sub("", project.tree.text(script) or "")).replace('"', "")
    patterns = {pattern for word in set(_WORD.findall(text)) for pattern in _patterns(word)}
    wild = tuple(sorted(pattern for pattern in patterns if "*" in pattern or "?" in pattern))

    def is_meant(path: str) -> bool:
        folder, name = posixpath.split(path)
        ends = (name, f"{posixpath.basename(folder)}/{name}")
        return any(end in patterns or len(wild) > MAX_PATTERNS or fits(end, wild) for end in ends)

    files = filter(project.tree.is_file, project.tree.entries)
    return frozenset(p for p in files if is_meant(p) and not project.is_traced(p))


def _patterns(word: str) -> Iterator[str]:
    """Of a file's name, or of its folder's name and its own."""
    folder, name = posixpath.split(word.rstrip("/"))
    if re.search(r"[A-Za-z0-9]", name.rsplit(".", 1)[0]):
        yield from (name, f"{name}/*") if folder else (name,)
        if "*" not in name:
            yield from (f"{part}.py" for part in name.split("."))
    elif folder.strip("/*.") or (folder and "." in name.strip(".")):
        yield f"{posixpath.basename(folder)}/{name}"
