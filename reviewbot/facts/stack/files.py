"""Whether changing a path changes the serving stack."""

import re
from dataclasses import replace

from reviewbot.effect import Effect
from reviewbot.facts.stack.model import Impact
from reviewbot.facts.stack.names import names_the_stack, package_class, words_in
from reviewbot.launch.container import Container, is_removal
from reviewbot.paths import PROGRAMS, is_under, last_part, split_last
from reviewbot.patterns import fits, lies_in
from reviewbot.unknown import OPEN, PART, expressions, is_known, spelled

CODE = re.compile(r".*\.(py[ci]?|pth|so(\.[\d.]+)?|cuh?|[ch](pp)?|cc|hip|co|cubin|hsaco|ptx)")
RECORD = re.compile(r".*\.(log|out|err|pid|lock)")
_DATA = re.compile(r".*\.(jsonl?|ya?ml|toml|txt|csv|env|conf|md|tmp|safetensors|sqsh)")
_EDITORS = ("sed", "gsed", "perl", "awk", "gawk", "ed", "ex", "vi", "vim", "patchelf")
_PACKAGE = re.compile(r"/(?:site|dist)-packages/([^/]+)")
_PLAIN_PATH = re.compile(r"/[\w./+-]*")
# In the expression behind an unknown folder.
_LOCATES_A_PACKAGE = re.compile(
    r"(site|dist).?packages|pip3? show|find_spec|__file__|__path__|sysconfig|purelib|-m site\b"
)
_LOCATES_SCRATCH = re.compile(
    r"mktemp|\b(hf|huggingface-cli) download|^\W*(HOME|TMPDIR|HF_\w+|\w*(CACHE|LOGS?)(_DIR)?)\W*$"
)


def impact_of_write(effect: Effect, container: Container) -> Impact:
    """What it does to the stack to write, patch, remove or mount over the effect's target."""
    path, policy = spelled(effect.target), container.policy
    if (
        RECORD.fullmatch(path)
        or (is_removal(effect) and lies_in(path, policy.caches))
        or container.is_tooling(effect.target)
    ):
        return Impact.NONE
    if package := _PACKAGE.search(path):
        return Impact.NONE if package_class(package[1], policy) == "clients" else Impact.PATCH
    if split_last(path)[0] == PROGRAMS or path == PROGRAMS:
        return _looked_up(effect, container)
    if lies_in(path, policy.stack_paths):
        return Impact.PATCH
    if effect.target.startswith(OPEN):
        return _under_unknown_folder(effect, container)
    if split_last(path)[0] in policy.program_folders or path in policy.program_folders:
        names = (last_part(path), last_part(effect.source))
        is_stack = any(fits(name, policy.programs) for name in names)
        return Impact.PATCH if is_stack and not _is_python_alias(effect) else Impact.NONE
    return _elsewhere(effect, container)


def _is_python_alias(effect: Effect) -> bool:
    """Some images have `python3` alone, and a link gives it the name that the launcher uses."""
    is_link = effect.program == "ln" and effect.source == f"{PROGRAMS}/python3"
    return is_link and last_part(effect.target) == "python"


def _looked_up(effect: Effect, container: Container) -> Impact:
    """A new tool may be put beside a program that was looked up, and a client may be edited."""
    name = last_part(effect.source if effect.target == PROGRAMS else effect.target)
    policy = container.policy
    if fits(name, policy.programs) or names_the_stack([name], policy):
        return Impact.PATCH
    return Impact.NONE if name and is_known(name) else Impact.UNREADABLE


def _under_unknown_folder(effect: Effect, container: Container) -> Impact:
    policy, folder = container.policy, expressions(effect.target)[0]
    rest = spelled(PART.sub("", effect.target, count=1))
    words = words_in(folder)
    if all(map(_PLAIN_PATH.fullmatch, paths := folder.split(" or "))):
        # There were too many choices to keep apart, but each of them is known.
        targets = (PART.sub(path, effect.target, count=1) for path in paths)
        return max(impact_of_write(replace(effect, target=t), container) for t in targets)
    if _LOCATES_SCRATCH.search(folder) and not _LOCATES_A_PACKAGE.search(folder):
        return Impact.NONE
    if any(package_class(word, policy) == "clients" for word in (*words, *rest.split("/"))):
        return Impact.PATCH if names_the_stack(words, policy) else Impact.NONE
    if _LOCATES_A_PACKAGE.search(folder) or any(lies_in(w, policy.stack_paths) for w in words):
        return Impact.PATCH
    if _DATA.fullmatch(rest) and not names_the_stack(rest.split("/")[:-1], policy):
        return Impact.NONE
    is_named = names_the_stack((*words, *rest.split("/")), policy)
    is_code = effect.kind == "patch" or CODE.fullmatch(rest)
    return Impact.PATCH if is_named and is_code else Impact.UNREADABLE


def _elsewhere(effect: Effect, container: Container) -> Impact:
    """Images differ, so a path outside the usual folders may still be theirs."""
    path, policy = spelled(effect.target), container.policy
    parts = path.strip("/").split("/")
    is_code = effect.kind == "patch" or any(map(CODE.fullmatch, (path, effect.source)))
    if lies_in(path, policy.scratch_paths) or _is_the_launchs_own(effect, container):
        return Impact.NONE
    if (seen := container.repository_path(path)) is not None:
        # Some images keep the engine in /workspace, and Python looks in its working folder first.
        is_engine = len(parts) > 2 or effect.kind == "patch"
        is_engine = is_engine and is_code and names_the_stack(parts[1:2], policy)
        return (
            Impact.PATCH if is_engine and not container.project.tree.is_file(seen) else Impact.NONE
        )
    if is_code:
        if effect.kind == "patch" or effect.program in _EDITORS:
            return Impact.PATCH
        if len(parts) > 2:
            return Impact.PATCH if names_the_stack(parts[:-1], policy) else Impact.UNREADABLE
    is_package = len(parts) <= 2 and package_class(parts[-1], policy) == "engines"
    replaces = is_package and (effect.kind == "mount" or effect.program in ("cp", "rsync", "git"))
    return Impact.UNREADABLE if replaces and "." not in parts[-1] else Impact.NONE


def _is_the_launchs_own(effect: Effect, container: Container) -> bool:
    """Whether the launch cloned or made the target. What counts then is whether it is used."""
    for earlier in container.arrivals:
        is_clone = earlier.program in ("git", "gh") and " clone " in earlier.detail
        if is_clone and is_under(effect.target, earlier.target):
            return True
        if earlier is effect:
            break
        if earlier.target == effect.target and earlier.program not in _EDITORS:
            return True
    return False
