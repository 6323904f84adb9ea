"""Telling from a name what a package, library or folder is."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from reviewbot.identity import Identity
from reviewbot.patterns import fits
from reviewbot.policy.patches import PatchesPolicy

PackageClass = Literal["clients", "frontends", "sidecars", "engines", "utilities"]

STACK_CLASSES: tuple[PackageClass, ...] = ("engines", "sidecars", "frontends")

_CLASSES: tuple[PackageClass, ...] = ("clients", "frontends", "sidecars", "engines", "utilities")
# The name in `torch==2.9`, `sgl_kernel-0.3-cp312.whl`, `libnccl.so.2` or `vllm.git`.
_NAME = re.compile(r"[a-z0-9]+(?:[-_]+[a-z][a-z0-9]*)*")
# That of `flashinfer.python==1`, but not that of `aiperf.git@main`.
_DOT_IN_NAME = re.compile(r"(?<=[a-z])\.(?!git@)(?=[a-z]+[=<>~!@\[ ])")


def package_name(word: str) -> str:
    """The name that `word` starts with, as the policy spells it."""
    found = _NAME.match(_DOT_IN_NAME.sub("-", word.lower()))
    return re.sub(r"[-_]+", "-", found[0]) if found else ""


def package_class(word: str, policy: PatchesPolicy) -> PackageClass | None:
    """The class of the package whose name `word` starts with."""
    return _package_class(word, Identity(policy))


@lru_cache(maxsize=4096)
def _package_class(word: str, policy: Identity[PatchesPolicy]) -> PackageClass | None:
    name = package_name(word)
    for kind in _CLASSES:
        patterns = getattr(policy.of.packages, kind)
        if fits(name, patterns) or fits(name.removeprefix("lib"), patterns):
            return kind
    return None


def words_in(expression: str) -> list[str]:
    """The names and paths in the expression behind an unknown."""
    return re.findall(r"[\w./*+-]+", expression)


def names_the_stack(words: Iterable[str], policy: PatchesPolicy) -> bool:
    return any(package_class(w, policy) in STACK_CLASSES for w in words)
