"""Telling which hub repository a local folder is a copy of."""

import posixpath
import re
from collections.abc import Iterable

from reviewbot.unknown import is_known

_HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/[A-Za-z0-9_][\w.-]{0,95}", re.ASCII)
_CACHE_FOLDER = re.compile(r"(?:^|/)models--([\w.-]{1,96}?)--([\w.-]{1,96})(?:/|$)", re.ASCII)
_SNAPSHOT = re.compile(r"/snapshots/([0-9a-f]{40})(?:/|$)")


def is_hub_id(text: str) -> bool:
    return _HUB_ID.fullmatch(text) is not None


def hub_id(path: str, candidates: Iterable[str] = ()) -> str:
    """The id that `path` names or is a copy of, else `path` itself.

    A folder of the hub's cache says so itself; any other must be named after one of `candidates`.
    """
    path = path.removeprefix("hf://").removeprefix("hf:")
    if is_hub_id(path):
        return path
    if cached := _CACHE_FOLDER.search(path):
        return f"{cached[1]}/{cached[2]}"
    folder = posixpath.basename(path.rstrip("/")).lower()
    for candidate in candidates if is_known(folder) else ():
        owner, _, name = candidate.lower().partition("/")
        if folder in (name, f"{owner}--{name}", f"{owner}_{name}", f"{owner}-{name}"):
            return candidate
    return path


def snapshot_revision(path: str) -> str | None:
    """The commit of a folder in the hub's cache."""
    found = _SNAPSHOT.search(path)
    return found[1] if found else None
