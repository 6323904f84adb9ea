"""Everything that a point does to the serving stack before its server is ready."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.facts.stack.diagnostics import is_diagnostic
from reviewbot.facts.stack.files import impact_of_write
from reviewbot.facts.stack.harness import changes_harness
from reviewbot.facts.stack.model import Alteration, Impact, alteration
from reviewbot.facts.stack.names import names_the_stack, package_class, words_in
from reviewbot.facts.stack.packages import foreign_indexes, impact_of_package, is_out_of_the_way
from reviewbot.facts.stack.plugins import plugins
from reviewbot.facts.stack.shadows import shadows
from reviewbot.launch.container import Container, is_removal
from reviewbot.launch.model import Launch, Resolution
from reviewbot.markup import urls_in
from reviewbot.paths import is_under, is_url, last_part
from reviewbot.text import abridged, listed
from reviewbot.unknown import OPEN, PART, expressions, spelled

_COPIERS = ("cp", "mv", "install", "rsync", "scp", "curl", "wget", "tar", "unzip", "ln")


def alterations(resolution: Resolution, project: Project) -> list[Alteration]:
    servers = resolution.launches
    engine = resolution.point.engine
    container, changes = _judged(Container(project, resolution.effects, servers, engine))
    loading = (each for server in servers for each in _loading(server, container, resolution.reads))
    # The clients are the same files on the host and in every container.
    elsewhere = (effect for effect in resolution.effects if effect.place != "server")
    edits = (each for effect in elsewhere for each in _of_harness(effect, container))
    return list(dict.fromkeys([*changes, *loading, *edits]))


def _loading(server: Launch, container: Container, reads: frozenset[str]) -> Iterator[Alteration]:
    hiding = [each for each in shadows(server, container) if each.impact]
    yield from hiding
    worse = {each.where for each in hiding if each.impact > Impact.HELD}
    for each in plugins(server, container, reads):
        if each.impact is not Impact.HELD or each.where not in worse:
            yield each


# The points of a row prepare their containers alike, and so do their evals.
@lru_cache(maxsize=4096)
def _judged(container: Container) -> tuple[Container, Sequence[Alteration]]:
    """With the container that has done the work, and can answer further questions sooner."""
    found: list[Alteration] = []
    for effect in container.effects:
        found += [*_of_effect(effect, container)] or _of_harness(effect, container)
    return container, found


def _of_harness(effect: Effect, container: Container) -> Iterator[Alteration]:
    if changes_harness(effect, container):
        action = _handing(effect) if effect.kind == "touch" else _change(effect)
        yield alteration(effect, Impact.HELD, f"{action} (harness code)")


def _of_effect(effect: Effect, container: Container) -> Iterator[Alteration]:
    target = f"`{_shown(effect.target)}`"
    match effect.kind:
        case "patch" if not effect.target.startswith(("/", OPEN)):
            yield alteration(effect, Impact.PATCH, f"patches the source of {target}")
        case "mount" if impact := _impact_of_mount(effect, container):
            yield alteration(effect, impact, _change(effect))
        case "write" | "patch" if impact := impact_of_write(effect, container):
            yield alteration(effect, impact, _change(effect))
        case "install" | "uninstall" | "build" if impact := impact_of_package(effect, container):
            origin = container.origin(effect.target)
            if impact is Impact.HELD and is_url(effect.target):
                # The makers' address is long, and says no more than the file's name.
                target = f"`{_shown(last_part(effect.target).partition('#')[0])}`"
            origins = [origin] if origin != effect.target else foreign_indexes(effect, container)
            source = f" from {listed(f'`{_shown(one)}`' for one in origins)}" if origins else ""
            found = alteration(effect, impact, f"{effect.kind}s {target}{source}")
            yield _at_caller(found, effect, container.project)
        case "download" if _is_in_package(effect.detail, container):
            action = f"downloads {target} into `{_shown(effect.detail)}`"
            yield alteration(effect, Impact.PATCH, action)
        case "inject" if names_the_stack(effect.target.split(".")[:1], container.policy):
            yield alteration(effect, Impact.PATCH, f"replaces {target} in the running server")
        case "touch" if impact_of_write(effect, container) is Impact.PATCH:
            yield alteration(effect, Impact.UNREADABLE, _handing(effect))
        case "opaque" | "run" if not _is_trusted(effect, container):
            what = _shown(effect.source or container.origin(effect.target))
            action = f"runs {what if ' ' in what and '/' not in what else f'`{what}`'}"
            yield alteration(effect, Impact.UNREADABLE, action)
        case "run" if _works_in_package(effect, container):
            action = f"runs {target} in `{_shown(effect.folder)}`, whose files it may change"
            yield alteration(effect, Impact.UNREADABLE, action)


def _is_in_package(folder: str, container: Container) -> bool:
    """Weights may be kept anywhere in the image, except among the stack's own files."""
    inner = spelled(folder).split("/")[2:]
    is_named = any(package_class(name, container.policy) == "engines" for name in inner)
    return is_named and container.in_image(folder)


def _works_in_package(effect: Effect, container: Container) -> bool:
    """The stack's own programs may be started from anywhere."""
    name = effect.program.rpartition(" ")[2].partition(".")[0]
    return _is_in_package(effect.folder, container) and not package_class(name, container.policy)


def _handing(effect: Effect) -> str:
    return f"hands `{_shown(effect.target)}` to `{effect.program}`, which may change it"


def _change(effect: Effect) -> str:
    target = f"`{_shown(effect.target)}`"
    if effect.kind == "mount":
        return f"mounts `{_shown(effect.source)}` over {target}"
    if effect.kind == "patch":
        diff = f" with `{last_part(effect.source)}`" if effect.source else ""
        return f"patches {target}{diff}"
    if is_removal(effect):
        return f"deletes {target}"
    if effect.source and effect.program in _COPIERS:
        return f"puts `{_shown(effect.source)}` at {target}"
    return f"changes {target}"


def _impact_of_mount(effect: Effect, container: Container) -> Impact:
    impact = impact_of_write(effect, container)
    if impact <= Impact.NOTABLE:
        return impact
    # A network card's library has to match the host's driver, so launchers bring it along.
    names = map(last_part, words_in(_shown(effect.target)))
    is_transport = any(package_class(name, container.policy) == "sidecars" for name in names)
    is_driver = is_transport and container.is_the_hosts(effect) and "-packages" not in effect.target
    return Impact.NOTABLE if is_driver else impact


def _is_trusted(effect: Effect, container: Container) -> bool:
    """Whether unread code is a listed installer, the image's own, or client tooling."""
    path, origin = effect.target, container.origin(effect.target)
    if (effect.source or origin) in (trusted := container.policy.trusted_installers):
        return set(urls_in(effect.detail)) <= set(trusted)
    if effect.kind == "run" and "/" not in path:
        named = (arrival for arrival in container.arrivals if last_part(arrival.target) == path)
        return all(container.is_the_hosts(one) or _is_copied_tool(one, container) for one in named)
    if is_diagnostic(effect, container):
        return True
    if effect.into:
        return is_out_of_the_way(effect.into, container)
    if any(is_under(path, arrival.target) for arrival in container.arrivals):
        return False
    is_setting = is_under(path, "/etc")
    return is_setting or container.in_image(path) or container.in_own_environment(path)


def _is_copied_tool(arrival: Effect, container: Container) -> bool:
    return is_diagnostic(replace(arrival, target=arrival.source), container)


def _at_caller(found: Alteration, effect: Effect, project: Project) -> Alteration:
    """An install that a shared library only passes on belongs to the line that asks for it."""
    name = spelled(effect.target).partition("=")[0]
    while found.via and project.matches(found.where.path, project.policy.patches.shared_libraries):
        if name in _code_of(found.where.path, project):
            break
        found = replace(found, where=found.via[-1], via=found.via[:-1])
    return found


@lru_cache(maxsize=16)
def _code_of(path: str, project: Project) -> str:
    lines = (project.tree.text(path) or "").splitlines()
    return "\n".join(line for line in lines if not line.lstrip().startswith("#"))


@lru_cache(maxsize=4096)
def _shown(text: str) -> str:
    """An unknown that is the whole of `text` is shown by its expression, which says more."""
    whole = PART.fullmatch(text)
    shown = expressions(text)[0].removeprefix(" or ") if whole else spelled(text)
    return abridged(shown.replace("`", "'"), 160)
