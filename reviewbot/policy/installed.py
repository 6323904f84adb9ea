"""The checks that are installed, and the settings that they declare."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from inspect import isclass
from types import ModuleType
from typing import cast

from reviewbot.errors import InputError
from reviewbot.policy.section import Section

GROUP = "reviewbot.checks"


def check_module(name: str) -> ModuleType | None:
    """None when no package provides the check."""
    if name not in _installed().names:
        return None
    try:
        return cast(ModuleType, _installed()[name].load())
    except Exception as error:
        raise InputError(f"the check `{name}` does not load: {error!r}") from error


def declared_sections(checks: Iterable[str]) -> tuple[type[Section], ...]:
    """Each `Section` with a `KEY` in the checks' modules, or in the modules of their packages."""
    tops = tuple(f"{module.__name__}." for module in map(check_module, checks) if module)
    modules = [sys.modules[name] for name in sorted(sys.modules) if f"{name}.".startswith(tops)]
    kinds = (each for module in modules for each in vars(module).values() if isclass(each))
    return tuple(dict.fromkeys(kind for kind in kinds if issubclass(kind, Section) and kind.KEY))


@cache
def _installed() -> EntryPoints:
    return entry_points(group=GROUP)
