"""The packages that a launch installs into its server straight from a git repository."""

import re
from collections.abc import Iterator

from reviewbot.benchmarks.project import Project
from reviewbot.facts.stack.packages import is_out_of_the_way, package_of
from reviewbot.launch.container import Container
from reviewbot.launch.model import Pin, Resolution
from reviewbot.launch.recipes.checkout import repository_at
from reviewbot.unknown import is_known, spelled, unknown

# An `@` before the first slash belongs to the user's name, and a ref may hold slashes.
_REQUIREMENT = re.compile(r"git\+(?P<url>(?:\w+://)?[^/\s]*[^@#\s]*)(?:@(?P<ref>[^#;\s]*))?")
_ARCHIVE = re.compile(
    r"(?P<url>https://github\.com/[^/]+/[^/]+)/archive/(?P<ref>\S+?)\.(?:zip|tar\.gz)"
)
_SOURCES = ("git+", "/archive/")


def git_installs(resolution: Resolution, project: Project) -> Iterator[Pin]:
    """Client tooling is left out: it serves nothing."""
    if not any(mark in effect.target for effect in resolution.effects for mark in _SOURCES):
        return
    container = Container(project, resolution.effects, resolution.launches, resolution.point.engine)
    for effect in container.effects:
        target = spelled(effect.target)
        found = _REQUIREMENT.search(target) or _ARCHIVE.search(target)
        if effect.kind != "install" or not found or is_out_of_the_way(effect.into, container):
            continue
        if package_of(effect, container).kind == "clients":
            continue
        ref = found["ref"]
        # An address that is unknown may end in a ref.
        if not is_known(effect.target) and "<unknown>" in (ref or found["url"].rpartition("/")[2]):
            ref = unknown(target)
        yield Pin(repository_at(found["url"]), None if ref == "HEAD" else ref or None, effect.where)
