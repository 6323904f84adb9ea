"""The srt-slurm checkout that a point runs from."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reviewbot.benchmarks.project import Project
from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import SUBMODULE, Tree
from reviewbot.launch.model import Aspect, Gap, Pin
from reviewbot.location import Location
from reviewbot.policy.recipes import RecipesPolicy
from reviewbot.unknown import is_known, spelled

GITMODULES = ".gitmodules"

_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_ASSIGNMENT = re.compile(r"^[ \t]*(path|url)[ \t]*=[ \t]*(\S+)", re.MULTILINE)
_ON_GITHUB = re.compile(r"(?:https://(?:[^/]*@)?|git@|ssh://git@)github\.com[/:](.+?)(?:\.git)?/?")


def submodule_pin(project: Project) -> Pin | None:
    path = project.path(project.policy.recipes.submodule)
    entry = project.tree.entries.get(path)
    if entry is None or entry.mode != SUBMODULE:
        return None
    modules = (dict(_ASSIGNMENT.findall(part)) for part in _modules(project.tree))
    url = next((module.get("url") for module in modules if module.get("path") == path), None)
    repository = repository_at(url) if url else project.policy.recipes.repository
    return Pin(repository, entry.id, Location(path))


def repository_at(url: str) -> str:
    """`owner/name` for an address on GitHub; any other as it is."""
    named = _ON_GITHUB.fullmatch(url)
    return str(named[1] if named else url)


def is_fixed(pin: Pin, policy: RecipesPolicy) -> bool:
    """Whether the ref is a commit or a release tag, rather than a branch."""
    ref = (pin.ref or "").removeprefix("refs/").removeprefix("tags/")
    return bool(_COMMIT.fullmatch(ref) or re.fullmatch(policy.release_tag, ref))


def described(pin: Pin, policy: RecipesPolicy) -> str:
    if is_fixed(pin, policy) or not is_known(pin.ref or ""):
        return f"`{spelled(pin.repository)}` at `{spelled(pin.ref or '')}`"
    branch = f"moving branch `{pin.ref}`" if pin.ref else "moving default branch"
    return f"the {branch} of `{spelled(pin.repository)}`"


def open_checkout(
    pin: Pin, outside: Outside, policy: RecipesPolicy, wanted: str, aspect: Aspect
) -> tuple[Tree | None, tuple[Gap, ...]]:
    """The checkout's files if they can be had, and what stays unknown about the `wanted` one."""

    def gap(why: str, outage: bool = False) -> tuple[Gap]:
        reason = f"{wanted} comes from {described(pin, policy)}, {why}"
        return (Gap(aspect, reason, pin.where, external=True, outage=outage),)

    if pin.repository.lower() != policy.repository.lower():
        return None, gap("a fork, which is not fetched")
    if not is_known(pin.ref or ""):
        return None, gap("a ref that cannot be worked out")
    try:
        folder = "configs" if aspect == "effects" else "recipes"
        tree = _opened(outside, policy.repository, pin.ref, folder)
    except (Unreadable, Skipped) as error:
        return None, gap(f"which is unreadable: {error.reason}", isinstance(error, ServiceError))
    if is_fixed(pin, policy):
        return tree, ()
    return tree, gap(f"which was read at {tree.commit[:9]} but may differ when the job runs")


@lru_cache(maxsize=16)
def _opened(outside: Outside, repository: str, ref: str | None, folder: str) -> Tree:
    """The folder comes in one fetch, where each of its files would take its own."""
    from reviewbot.evidence.sources import open_source

    source = open_source(outside, repository, ref)

    # Lazily, since a replay has no repository to list.
    def blobs() -> Iterator[str]:
        tree = source.unrecorded()
        entries = (tree.entries[path] for path in tree.under(folder))
        yield from (entry.id for entry in entries if entry.mode != SUBMODULE)

    source.blobs.prefetch(blobs())
    return source


def _modules(tree: Tree) -> list[str]:
    return (tree.text(GITMODULES) or "").split("[submodule")
