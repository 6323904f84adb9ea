"""Telling from a name what a package, library or folder is."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from reviewbot.patterns import fits
from reviewbot.policy.patches import PatchesPolicy

PackageClass = Literal["clients", "frontends", "sidecars", "engines", "utilities"]

_CLASSES: tuple[PackageClass, ...] = ("clients", "frontends", "sidecars", "engines", "utilities")
# The name in `torch==2.9`, `sgl_kernel-0.3-cp312.whl`, `libnccl.so.2` or `vllm.git`.
_NAME = re.compile(r"[a-z0-9]+(?:[-_]+[a-z][a-z0-9]*)*")


def lies_in(path: str, folders: tuple[str, ...]) -> bool:
    """Whether `path` is one of the folders, which are patterns, or is below one."""
    return fits(path, folders) or fits(path, _below(folders))


def package_class(word: str, policy: PatchesPolicy) -> PackageClass | None:
    """The class of the package whose name `word` starts with."""
    found = _NAME.match(re.sub(r"(?<=[a-z])\.(?=[a-z]+(?:[=<>~!@\[ ]))", "-", word.lower()))
    name = re.sub(r"[-_]+", "-", found[0]) if found else ""
    for kind in _CLASSES:
        patterns = getattr(policy.packages, kind)
        if fits(name, patterns) or fits(name.removeprefix("lib"), patterns):
            return kind
    return None


def words_in(expression: str) -> list[str]:
    """The names and paths in the expression behind an unknown."""
    return re.findall(r"[\w./*+-]+", expression)


def names_the_stack(words: Iterable[str], policy: PatchesPolicy) -> bool:
    return any(package_class(w, policy) in ("engines", "sidecars", "frontends") for w in words)


@cache
def _below(folders: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{folder}/*" for folder in folders)
