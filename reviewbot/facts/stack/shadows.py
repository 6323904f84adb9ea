"""Variables and arguments that make a server load code from outside its image."""

from collections.abc import Iterator
from itertools import dropwhile

from reviewbot.effect import Effect
from reviewbot.facts.stack.files import CODE
from reviewbot.facts.stack.model import Alteration, Impact
from reviewbot.facts.stack.names import names_the_stack, package_class
from reviewbot.interpreter import parse_options
from reviewbot.launch.container import Container, own_entries
from reviewbot.launch.model import Launch
from reviewbot.paths import is_under, is_url, last_part
from reviewbot.patterns import fits, lies_in
from reviewbot.unknown import choices, spelled

# Python imports these by itself from any folder on its path.
_HOOKS = ("sitecustomize", "usercustomize")
_INSTALLED = (".dist-info", ".egg-info")


def shadows(server: Launch, container: Container) -> Iterator[Alteration]:
    for variable in ("PYTHONPATH", "LD_LIBRARY_PATH", "PATH"):
        for folder in own_entries(server, variable):
            impact, what = _impact_of_folder(folder, variable, container)
            action = f"puts `{folder}` on `{variable}`{what}"
            yield Alteration(impact, action, server.variable_at(variable))
    for variable in ("LD_PRELOAD", "LD_AUDIT"):
        for library in own_entries(server, variable):
            name = last_part(library)
            harmless = fits(name, container.policy.allocators) and not _brought(library, container)
            impact = Impact.NOTABLE if harmless else Impact.PATCH
            action = f"loads `{library}` into the server through `{variable}`"
            yield Alteration(impact, action, server.variable_at(variable))
    for variable in container.policy.library_variables:
        for path in own_entries(server, variable):
            # A bare word is more likely a plugin's name than a file in the working folder.
            is_path = "/" in server.env[variable] or container.is_tracked(path)
            if is_path and _brought(path, container):
                action = f"points `{variable}` at `{path}`, which is not the image's"
                where = server.variable_at(variable)
                yield Alteration(Impact.PATCH, action, where, detail=container.content(path))
    yield from _from_working_folder(server, container)


def _brought(path: str, container: Container) -> bool:
    """Whether the repository, a mount or an earlier command supplies `path`."""
    return container.repository_path(path) is not None or any(
        is_under(path, effect.target) or is_under(effect.target, path)
        for effect in container.arrivals
    )


def _impact_of_folder(folder: str, variable: str, container: Container) -> tuple[Impact, str]:
    """Changes inside the image's folders and inside virtual environments are judged as such."""
    policy = container.policy
    if container.in_image(folder) or container.in_own_environment(folder):
        return Impact.NONE, ""
    names = _contents(folder, container)
    if hiding := [name for name in names if _hides(name, variable, container)]:
        return Impact.PATCH, f", where `{hiding[0]}` takes the place of the image's code"
    if variable == "PATH":
        return Impact.NONE, ""
    origin = container.origin(folder)
    if origin != folder and names_the_stack(spelled(origin).split("/")[1:], policy):
        return Impact.PATCH, f", which comes from `{origin}`"
    seen = container.repository_path(origin)
    is_listed = seen is not None and container.project.tree.is_folder(seen)
    is_filled = any(effect.into == folder for effect in container.effects)
    is_mounted = any(e.kind == "mount" and is_under(folder, e.target) for e in container.arrivals)
    is_made = origin == folder and (names or lies_in(folder, policy.scratch_paths))
    if is_listed or is_filled or (is_made and not is_mounted):
        return Impact.NONE, ""
    if variable == "PYTHONPATH" or _brought(folder, container):
        return Impact.UNREADABLE, ", whose content cannot be read"
    return Impact.NONE, ""


def _hides(name: str, variable: str, container: Container) -> bool:
    policy = container.policy
    if variable == "PATH":
        return fits(name, policy.programs)
    if variable == "LD_LIBRARY_PATH":
        return ".so" in name and package_class(name, policy) == "engines"
    module = name.partition(".")[0]
    is_module = module.isidentifier() and (module == name or CODE.fullmatch(name))
    # An installed package's record is how the engine finds plugins.
    return name.endswith(_INSTALLED) or bool(
        is_module and (module in _HOOKS or names_the_stack([module], policy))
    )


def _contents(folder: str, container: Container) -> list[str]:
    """The names directly in `folder` that the repository or the launch is known to put there."""
    names = [name for effect in container.arrivals for name in _arriving(effect, folder)]
    if (seen := container.repository_path(container.origin(folder))) is not None:
        paths = container.project.tree.under(seen)
        names += (path[len(seen) :].lstrip("/").partition("/")[0] for path in paths)
    return list(dict.fromkeys(names))


def _arriving(effect: Effect, folder: str) -> Iterator[str]:
    if effect.target == folder:
        # `cp x.py folder`, where the folder exists.
        if effect.source and not is_url(effect.source):
            yield last_part(effect.source)
    elif is_under(effect.target, folder):
        name, _, below = effect.target[len(folder) + 1 :].partition("/")
        # A folder that only holds results or logs is no package.
        if not below or CODE.fullmatch(below):
            yield spelled(name)


def _from_working_folder(server: Launch, container: Container) -> Iterator[Alteration]:
    """`python -m` looks in its working folder first, and that is usually the project's."""
    if module := _module_sought_nearby(server):
        path = container.project.path(f"{module.partition('.')[0]}/__init__.py")
        if container.project.tree.is_file(path):
            action = f"starts the server where `{path}` takes the place of the image's package"
            yield Alteration(Impact.PATCH, action, server.where)
            return
    if server.cwd and (module or _has_empty_entry(server.env.get("PYTHONPATH", ""))):
        for folder in choices(server.cwd):
            if container.origin(folder) != folder:
                impact, what = _impact_of_folder(folder, "PYTHONPATH", container)
                if impact is Impact.PATCH:
                    action = f"starts the server in `{spelled(folder)}`{what}"
                    yield Alteration(impact, action, server.where)


def _module_sought_nearby(server: Launch) -> str:
    """The module of `python -m`, unless Python is told to keep out of its working folder."""
    words = server.argv
    if words and last_part(words[0]) == "uv":
        words = tuple(dropwhile(lambda word: not last_part(word).startswith("python"), words))
    # The module's own options are many, and say nothing of this.
    last = next((index for index, word in enumerate(words) if word.startswith("--")), len(words))
    for option, value in parse_options(words[1:last], "-m -c -W -X", ordered=True).options:
        if option in ("-I", "-P"):
            break
        if option == "-m":
            return "" if server.env.get("PYTHONSAFEPATH") else value
    return ""


def _has_empty_entry(listing: str) -> bool:
    """Python takes such an entry for its working folder."""
    return any(value and "" in spelled(value).split(":") for value in choices(listing))
