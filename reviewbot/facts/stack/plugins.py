"""Code of the repository or of the launch that a server is started with or told to load."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from reviewbot.benchmarks.project import Project
from reviewbot.facts.stack.harness import is_harness
from reviewbot.facts.stack.model import Alteration, Impact
from reviewbot.facts.stack.names import names_the_stack, package_class, package_name
from reviewbot.launch.container import Container, as_seen_by, own_entries
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Launch
from reviewbot.location import Location
from reviewbot.paths import is_under, last_part
from reviewbot.patterns import fits
from reviewbot.text import listed
from reviewbot.unknown import PART, choices, spelled

_MODULE_FILE = re.compile(r".*\.(pyc?|so)")
_DOTTED = re.compile(r"[A-Za-z_]\w*(\.\w+)*")
_JSON_KEY = re.compile(r'"[^"]*"\s*:')
_SEPARATORS = re.compile(r"""[\s,;:="'\[\]{}]+""")
# What these list is judged by `shadows`.
_SEARCH_PATHS = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT", "PWD", "OLDPWD")


class _Mention(NamedTuple):
    """A word that may name a module, a class in one, a file or a folder."""

    name: str
    where: Location
    # Empty for an argument.
    variable: str = ""


def plugins(server: Launch, container: Container, reads: frozenset[str]) -> Iterator[Alteration]:
    """`reads` are the repository paths that the point reads."""
    yield from _own_program(server, container)
    on_path = own_entries(server, "PYTHONPATH")
    folders = dict.fromkeys([*on_path, *as_seen_by(server, ".")])
    modules = {folder: _modules_in(folder, container) for folder in folders}
    loaded: set[str] = set()
    for mention in _mentions(server, container):
        path = _module(mention, modules, container) or _file(mention, server, container, reads)
        if path and path not in loaded:
            loaded.add(path)
            yield _loading(mention, path, container)
        elif not path and (found := _from_elsewhere(mention, container)):
            yield found
    for folder in on_path:
        if not any(is_under(path, folder) for path in loaded):
            yield from _importable(folder, modules[folder], server, container)


def _mentions(server: Launch, container: Container) -> Iterator[_Mention]:
    """The settings decode JSON and files of arguments; the words hold what is no setting."""
    skipped = (*_SEARCH_PATHS, *container.policy.library_variables)
    found: dict[str, _Mention] = {}
    for index, word in enumerate(server.argv[1:], 1):
        for name in _names_in(word):
            found.setdefault(name, _Mention(name, server.word_at(index)))
    for setting in settings_of(server, container.project.policy.flags).values():
        variable = setting.spelling if setting.kind == "variable" else ""
        for name in _names_in(setting.written) if variable not in skipped else ():
            found.setdefault(name, _Mention(name, setting.where, variable))
    return iter(found.values())


@lru_cache(maxsize=16_384)
def _names_in(text: str) -> Sequence[str]:
    values = (_JSON_KEY.sub(" ", PART.sub("*", value)) for value in choices(text))
    words = (word for value in values for word in _SEPARATORS.split(value))
    return [w for w in words if "/" in w or _DOTTED.fullmatch(w) or _MODULE_FILE.fullmatch(w)]


def _module(
    mention: _Mention, modules: Mapping[str, Mapping[str, str]], container: Container
) -> str | None:
    """The file that Python would import for a dotted name."""
    for folder, known in modules.items():
        name = mention.name
        while name and name not in known:
            name = name.rpartition(".")[0]
        # A plain word such as `infx` is more likely a label than the harness's package.
        is_label = name == mention.name and "." not in name
        if name and not (is_label and _is_harness(f"{folder}/{known[name]}", container)):
            return f"{folder}/{known[name]}"
    return None


def _file(
    mention: _Mention, server: Launch, container: Container, reads: frozenset[str]
) -> str | None:
    """The module file that a path names, or one in the folder that it names."""
    is_file = _MODULE_FILE.fullmatch(mention.name)
    for path in as_seen_by(server, mention.name) if is_file or "/" in mention.name else ():
        if is_file:
            found = path if _is_supplied(path, container) else None
        elif container.is_shared(path):
            found = None
        else:
            inside = (name for name in _modules_in(path, container).values() if "/" not in name)
            found = next((f"{path}/{name}" for name in inside), None)
        if found and not _is_for_scripts(mention, found, container, reads):
            return found
    return None


def _is_for_scripts(
    mention: _Mention, path: str, container: Container, reads: frozenset[str]
) -> bool:
    """A server inherits the variables that tell scripts and clients where their helpers are."""
    name, project = mention.variable, container.project
    if not name or names_the_stack(name.split("_")[:1], container.policy):
        return False
    scripts = (project.tree.text(one) or "" for one in reads if one.endswith((".sh", ".py")))
    return _is_harness(path, container) or any(name in text for text in scripts)


def _loading(mention: _Mention, path: str, container: Container) -> Alteration:
    named = f"`{mention.name}`" + ("" if mention.name == path else f" from `{spelled(path)}`")
    action = f"has the server load {named}, which is not the image's"
    return _patch(action, mention.where, path, container)


def _patch(action: str, where: Location, path: str, container: Container) -> Alteration:
    loaded = container.repository_path(container.origin(path)) or path
    return Alteration(Impact.PATCH, action, where, detail=container.content(path), loaded=loaded)


def _from_elsewhere(mention: _Mention, container: Container) -> Alteration | None:
    """Code that is not the launch's own, and yet not the image's."""
    name = mention.name
    if name.endswith(".py") and not mention.variable and not container.in_image(name):
        action = f"has the server load `{name}`, which is not part of the image"
        return Alteration(Impact.NOTABLE, action, mention.where)
    if "." not in name or "/" in name:
        return None
    package = package_name(name.partition(".")[0])
    for effect in container.effects:
        is_its = effect.kind == "install" and package_name(effect.target) == package
        if is_its and package_class(package, container.policy) is None:
            action = f"has the server load `{name}` from a package that the launch installs"
            return Alteration(Impact.HELD, action, mention.where, detail=effect.target)
    return None


def _importable(
    folder: str, modules: Mapping[str, str], server: Launch, container: Container
) -> Iterator[Alteration]:
    """Engines try optional imports, so a module that nothing names may still be loaded."""
    if container.repository_path(folder) == container.project.root:
        return
    own = [name for name in modules.values() if not _is_harness(f"{folder}/{name}", container)]
    if own:
        names = listed((f"`{spelled(name)}`" for name in own), most=3)
        action = f"puts {names} within the server's reach, with `{spelled(folder)}` on `PYTHONPATH`"
        where = server.variable_at("PYTHONPATH")
        content = "\n".join(container.content(f"{folder}/{name}") for name in own)
        yield Alteration(Impact.HELD, action, where, detail=content)


def _own_program(server: Launch, container: Container) -> Iterator[Alteration]:
    program, where = "".join(server.argv[:1]), server.word_at(0)
    if "/" in spelled(program):
        paths = as_seen_by(server, program)
    elif fits(program, container.policy.programs):
        # Writing one of these, or hiding it on `PATH`, is reported as that.
        return
    else:
        folders = (*own_entries(server, "PATH"), *container.policy.program_folders)
        paths = [f"{folder}/{program}" for folder in folders]
    for path in paths:
        if _is_supplied(path, container):
            action = f"starts the server through `{spelled(path)}`, which is not the image's"
            yield _patch(action, where, path, container)
        elif path == program and _is_unread(path, container):
            action = f"starts the server through `{spelled(path)}`, whose content cannot be read"
            yield Alteration(Impact.UNREADABLE, action, where)


def _is_unread(path: str, container: Container) -> bool:
    """Whether `path` is in a folder that was mounted, cloned or unpacked."""
    if container.in_image(container.origin(path)) or container.in_own_environment(path):
        return False
    is_mounted = container.repository_path(path) is not None
    return is_mounted or any(is_under(path, effect.target) for effect in container.arrivals)


def _is_supplied(path: str, container: Container) -> bool:
    """Whether the file is the repository's, or one that the launch wrote."""
    for effect in container.arrivals:
        # `cp x.py folder`, where the folder exists.
        into = f"{effect.target}/{last_part(effect.source)}"
        is_alias = effect.program == "ln" and container.in_image(effect.source)
        if path in (effect.target, into) and not (is_alias or container.is_the_hosts(effect)):
            return True
    return container.is_tracked(container.origin(path))


def _is_harness(path: str, container: Container) -> bool:
    seen = container.repository_path(path)
    return seen is not None and is_harness(seen, container.project)


def _modules_in(folder: str, container: Container) -> Mapping[str, str]:
    """By dotted name, the modules that the repository or the launch has below `folder`.

    Changes inside the image's folders and inside virtual environments are judged as such.
    """
    if container.in_image(folder) or container.in_own_environment(folder):
        return {}
    files: list[str] = []
    for effect in container.arrivals:
        if is_under(effect.target, folder):
            inner = effect.target.removeprefix(folder).strip("/")
            copied = _tracked_modules(effect.source, container).values()
            files += (f"{inner}/{name}".lstrip("/") for name in copied)
            files.append(inner or last_part(effect.source))
    tracked = _tracked_modules(container.origin(folder), container)
    return {**tracked, **written} if (written := _by_name(files)) else tracked


def _tracked_modules(folder: str, container: Container) -> Mapping[str, str]:
    seen = container.repository_path(folder)
    return {} if seen is None else _repository_modules(container.project, seen)


@lru_cache(maxsize=256)
def _repository_modules(project: Project, folder: str) -> Mapping[str, str]:
    return _by_name([path[len(folder) :].lstrip("/") for path in project.tree.under(folder)])


def _by_name(files: Sequence[str]) -> dict[str, str]:
    modules = filter(_MODULE_FILE.fullmatch, files)
    return {
        path.partition(".")[0].removesuffix("/__init__").replace("/", "."): path for path in modules
    }
