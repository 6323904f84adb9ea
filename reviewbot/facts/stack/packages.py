"""Whether installing, removing or building a package changes the serving stack."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from reviewbot.effect import Effect
from reviewbot.facts.stack.diagnostics import is_diagnostic
from reviewbot.facts.stack.model import IMPACT_OF, Impact
from reviewbot.facts.stack.names import STACK_CLASSES, PackageClass, package_class, package_name
from reviewbot.interpreter import SYSTEM_INSTALLERS
from reviewbot.launch.container import Container
from reviewbot.markup import urls_in
from reviewbot.paths import is_under, is_url, last_part
from reviewbot.patterns import fits, lies_in
from reviewbot.policy.patches import PatchesPolicy
from reviewbot.unknown import OPEN, spelled

_NAMED_SOURCE = re.compile(r"([\w.-]+)(?:\[[^\]]*\])?\s*@\s*(\S.*)")
_GITHUB = re.compile(r"(?:git\+)?https://github\.com/(?P<owner>[^/]+)/[^/@#]+(?P<rest>.*)")
_RELEASE_TAG = re.compile(r"(\.git)?@v?\d+(\.\d+)+[\w.]*(#.*)?")
_SETTINGS_FILES = ("pip.conf", "uv.toml")
_INDEX_SETTING = re.compile(r"index|find.links")


class Package(NamedTuple):
    kind: PackageClass | None
    # The address or folder that it is taken from; empty for a release from an index.
    source: str


def package_of(effect: Effect, container: Container) -> Package:
    policy, target = container.policy, effect.target
    named = _NAMED_SOURCE.fullmatch(target) if not target.startswith("git@") else None
    if not named and not is_url(target) and "/" not in spelled(target):
        return Package(package_class(spelled(target), policy), "")
    source = container.origin(named[2] if named else target)
    # The host and the owner name no package: `sgl-project/sgl-eval` is not an engine.
    path = re.sub(r"^\S*?(://[^/]*github\.com/[^/]+|://[^/]+|git@[^/]+)", "", spelled(source))
    words = [named[1] if named else "", *reversed(re.split(r"/|egg=", path))]
    kinds = [package_class(word, policy) for word in words]
    kind = next((kind for kind in kinds if kind not in (None, "utilities")), None)
    # A branch or a folder named after a client must not hide the package that it is in.
    serving = [each for each in STACK_CLASSES if each in kinds]
    return Package(serving[0] if kind == "clients" and serving else kind, source)


def impact_of_package(effect: Effect, container: Container) -> Impact:
    into, policy = effect.into, container.policy
    if is_out_of_the_way(into, container):
        return Impact.NONE
    package = package_of(effect, container)
    is_system = effect.program in SYSTEM_INSTALLERS
    if package.kind not in ("clients", "utilities") and _is_own(effect, package, container):
        return Impact.PATCH if foreign_indexes(effect, container) else Impact.HELD
    if _is_for_diagnosis(effect, container):
        return Impact.NONE
    match package.kind:
        case "clients" | "utilities":
            return Impact.NONE
        case "engines":
            return Impact.PATCH
        case "frontends" | "sidecars":
            return _beside_the_engine(package, policy)
    if effect.target.startswith(OPEN) or effect.kind == "build":
        return Impact.UNREADABLE
    if package.source:
        return Impact.UNREADABLE if is_system else Impact.PATCH
    return Impact.NONE if is_system else IMPACT_OF[policy.unlisted_release]


def _is_own(effect: Effect, package: Package, container: Container) -> bool:
    """Whether it is a release by the makers of the config's engine."""
    own = container.policy.own_releases.get(container.engine)
    if own is None or effect.kind == "build" or package.kind in ("frontends", "sidecars"):
        return False
    if not package.source:
        return fits(package_name(spelled(effect.target)), own.packages)
    return _is_at(package.source, own.indexes) or _is_release(package.source, own.owners)


def foreign_indexes(effect: Effect, container: Container) -> list[str]:
    """Where others than its makers could supply an engine that is installed at launch."""
    own = container.policy.own_releases.get(container.engine)
    if own is None or effect.kind != "install":
        return []
    indexes = spelled(effect.source).split()
    for written in container.arrivals:
        is_settings = last_part(written.target) in _SETTINGS_FILES
        if is_settings and (written.source or _INDEX_SETTING.search(written.detail)):
            indexes += urls_in(written.detail) or [written.target]
    known = (*container.policy.default_indexes, *own.indexes)
    return [index for index in dict.fromkeys(indexes) if not _is_at(index, known)]


def _is_at(url: str, places: Iterable[str]) -> bool:
    return _stays(url) and any(is_under(url, place) for place in places)


def _stays(url: str) -> bool:
    """Whether the address cannot climb out of the folder that it starts in."""
    return ".." not in unquote(url).split("/")


def _after_repository(source: str, owners: Iterable[str]) -> str | None:
    """The rest of an address in a GitHub repository of one of the owners."""
    github = _GITHUB.fullmatch(source)
    is_theirs = github and github["owner"].lower() in map(str.lower, owners)
    return github["rest"] if github and is_theirs else None


def _is_release(source: str, owners: Iterable[str]) -> bool:
    rest = _after_repository(source, owners) or ""
    is_file = rest.startswith("/releases/download/") and _stays(rest)
    return is_file or bool(_RELEASE_TAG.fullmatch(rest))


def _is_for_diagnosis(effect: Effect, container: Container) -> bool:
    if effect.kind == "build":
        return is_diagnostic(effect, container)
    names = (last_part(repository).lower() for repository in container.policy.diagnostics)
    return effect.program in SYSTEM_INSTALLERS and effect.target.partition("=")[0] in names


def is_out_of_the_way(into: str, container: Container) -> bool:
    """Whether what is installed into this folder stays out of every server."""
    if not into or container.in_image(into) or container.serves_from(into):
        return False
    if container.in_own_environment(into):
        return True
    # Any other place may be the image's own environment, unless no image has files there.
    return is_fresh(into, container)


def is_fresh(folder: str, container: Container) -> bool:
    is_scratch = lies_in(folder, container.policy.scratch_paths) or "mktemp" in folder
    return is_scratch or container.repository_path(folder) is not None


def _beside_the_engine(package: Package, policy: PatchesPolicy) -> Impact:
    official = _after_repository(package.source, policy.makers) is not None
    is_release = not package.source or _is_release(package.source, policy.makers)
    if package.kind == "sidecars":
        return IMPACT_OF[policy.sidecar_release] if is_release else Impact.PATCH
    if is_release:
        return Impact.NONE
    return IMPACT_OF[policy.frontend_commit] if official else Impact.PATCH
