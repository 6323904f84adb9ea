"""Tools that measure the machine, such as nccl-tests, and that no server loads."""

import re

from reviewbot.effect import Effect
from reviewbot.launch.container import Container, is_removal
from reviewbot.paths import is_under, last_part

_REPOSITORY = re.compile(r"(?:https://|git@)github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?(?:/.*)?")
# A pull request's ref holds a stranger's code under the maker's address.
_PULL_REQUEST = re.compile(r"\bpull/|\bpr checkout")
_OTHER_RULES = re.compile(r" (-f|--file|--makefile|--eval)")


def is_diagnostic(effect: Effect, container: Container) -> bool:
    """Whether it builds or runs a listed repository, which the launch fetched and left alone."""
    path = effect.target
    if container.in_image(path) or (effect.kind == "build" and _OTHER_RULES.search(effect.detail)):
        return False
    fetched = [e for e in container.arrivals if e.source and is_under(path, e.target)]
    if not fetched or not _is_listed(source := container.origin(fetched[-1].source), container):
        return False
    folder = fetched[-1].target
    if container.is_shared(folder):
        # An archive makes a folder of its own there, named after the repository.
        name = path.removeprefix(folder).strip("/").partition("/")[0]
        if not name.lower().startswith(last_part(_repository(source))):
            return False
        folder = f"{folder.rstrip('/')}/{name}"
    inside = (e for e in container.effects if is_under(e.target, folder) and e is not fetched[-1])
    return not any(map(_changes_code, inside))


def _repository(source: str) -> str:
    found = _REPOSITORY.fullmatch(source)
    return found[1].lower() if found else ""


def _is_listed(source: str, container: Container) -> bool:
    is_plain = ".." not in source and not _PULL_REQUEST.search(source)
    return is_plain and _repository(source) in map(str.lower, container.policy.diagnostics)


def _changes_code(effect: Effect) -> bool:
    if effect.kind == "write" and effect.program == "git":
        return bool(effect.source or _PULL_REQUEST.search(effect.detail))
    is_output = is_removal(effect) or effect.target.endswith((".log", ".out", ".txt", ".csv"))
    is_rules = last_part(effect.target) == "CMakeLists.txt"
    return effect.kind in ("write", "patch", "mount") and (is_rules or not is_output)
