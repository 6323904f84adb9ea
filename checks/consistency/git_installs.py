"""The packages that a launch installs into its server straight from a git repository."""

import re
from collections.abc import Iterator, Sequence

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.facts.stack.packages import is_out_of_the_way, package_of
from reviewbot.interpreter import parse_options
from reviewbot.launch.container import Container
from reviewbot.launch.model import Pin, Resolution
from reviewbot.launch.recipes.checkout import repository_at
from reviewbot.paths import is_under
from reviewbot.unknown import spelled, unknown

# An `@` before the first slash belongs to the user's name, and a ref may hold slashes.
_REQUIREMENT = re.compile(r"git\+(?P<url>(?:\w+://)?[^/\s]*[^@#\s]*)(?:@(?P<ref>[^#;\s]*))?")
_ARCHIVE = re.compile(
    r"(?P<url>https://github\.com/[^/]+/[^/]+)/archive/(?P<ref>\S+?)\.(?:zip|tar\.gz)"
)
_UNKNOWN = spelled(unknown(""))
_GIT_OPTIONS = "-C -c -b -B -o -j --branch --revision --origin --depth --filter --reference --jobs"


def git_installs(resolution: Resolution, project: Project) -> Iterator[Pin]:
    """Client tooling is left out: it serves nothing."""
    container = Container(project, resolution.effects, resolution.launches, resolution.point.engine)
    for index, effect in enumerate(container.effects):
        if effect.kind != "install" or is_out_of_the_way(effect.into, container):
            continue
        pin = _addressed(effect, container) or _cloned(effect, container.effects[:index])
        if pin and package_of(effect, container).kind != "clients":
            ref = unknown(pin.ref) if pin.ref and _UNKNOWN in pin.ref else pin.ref
            yield Pin(repository_at(pin.repository), None if ref == "HEAD" else ref, pin.where)


def _addressed(install: Effect, container: Container) -> Pin | None:
    target = spelled(container.origin(install.target))
    if not (found := _REQUIREMENT.search(target) or _ARCHIVE.search(target)):
        return None
    # An address that is unknown may end in a ref.
    is_open = _UNKNOWN in found["url"].rpartition("/")[2]
    return Pin(found["url"], found["ref"] or (_UNKNOWN if is_open else None), install.where)


def _cloned(install: Effect, earlier: Sequence[Effect]) -> Pin | None:
    """Where git has left the working tree that the install takes its files from."""
    address, pin, fetched, wanted = "", None, "HEAD", install.target.partition("[")[0]
    for step in earlier:
        if step.kind != "write" or step.program != "git" or not is_under(wanted, step.target):
            continue
        command = spelled(step.detail).split()
        words = parse_options(command[1 : [*command, "--"].index("--")], _GIT_OPTIONS)
        address = spelled(step.source) or address
        match words.operands:
            case ("clone", *_):
                ref = words.value("-b", "--branch", "--revision") or "HEAD"
            case ("fetch", _, *refs):
                fetched = refs[-1].partition(":")[0] if refs else "HEAD"
                continue
            case ("pull", *rest):
                ref = rest[-1] if rest[1:] else "HEAD"
            # With paths, these change files and not the commit.
            case ("checkout" | "switch" | "reset", ref) if "--" not in command[:-1]:
                if ref in ("HEAD", "."):
                    continue
                ref = fetched if ref == "FETCH_HEAD" else ref
            case _:
                continue
        pin = Pin(address, ref, step.where) if address else None
    return pin
