"""Whether installing, removing or building a package changes the serving stack."""

import re
from typing import NamedTuple

from reviewbot.launch.effects.installers import SYSTEM_INSTALLERS
from reviewbot.launch.effects.model import Effect
from reviewbot.launch.effects.paths import is_url
from reviewbot.launch.patches.container import Container
from reviewbot.launch.patches.model import GRAVITY_OF, Gravity
from reviewbot.launch.patches.names import STACK_CLASSES, PackageClass, lies_in, package_class
from reviewbot.launch.unknown import OPEN, spelled
from reviewbot.policy.patches import PatchesPolicy

_NAMED_SOURCE = re.compile(r"([\w.-]+)(?:\[[^\]]*\])?\s*@\s*(\S.*)")
_GITHUB = re.compile(r"(?:git\+)?https://github\.com/(?P<owner>[^/]+)/[^/@#]+(?P<rest>.*)")
_RELEASE_TAG = re.compile(r"(\.git)?@v?\d+(\.\d+)+[\w.]*(#.*)?")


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


def gravity_of_package(effect: Effect, container: Container) -> Gravity:
    into, policy = effect.into, container.policy
    if is_out_of_the_way(into, container):
        return Gravity.NONE
    package = package_of(effect, container)
    is_system = effect.program in SYSTEM_INSTALLERS
    match package.kind:
        case "clients" | "utilities":
            return Gravity.NONE
        case "engines":
            return Gravity.PATCH
        case "frontends" | "sidecars":
            return _beside_the_engine(package, policy)
    if effect.target.startswith(OPEN) or effect.kind == "build":
        return Gravity.UNREADABLE
    if package.source:
        return Gravity.UNREADABLE if is_system else Gravity.PATCH
    return Gravity.NONE if is_system else GRAVITY_OF[policy.unlisted_release]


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


def _beside_the_engine(package: Package, policy: PatchesPolicy) -> Gravity:
    github = _GITHUB.fullmatch(package.source)
    official = github and github["owner"].lower() in map(str.lower, policy.makers)
    rest = github["rest"] if github and official else None
    is_release = not package.source or (
        rest is not None
        and (rest.startswith("/releases/download/") or _RELEASE_TAG.fullmatch(rest))
    )
    if package.kind == "sidecars":
        return GRAVITY_OF[policy.sidecar_release] if is_release else Gravity.PATCH
    if is_release:
        return Gravity.NONE
    return GRAVITY_OF[policy.frontend_commit] if official else Gravity.PATCH
