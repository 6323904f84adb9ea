"""The shell-style patterns by which a policy names settings, values, packages and paths."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache, lru_cache

_WILDCARD = re.compile(r"[*?\[]")


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """One expression whose `match` accepts what any of the patterns does."""
    return _compiled(tuple(patterns))


def fits(text: str, patterns: Iterable[str]) -> bool:
    return _fitting(tuple(patterns))(text)


def fitting(patterns: Iterable[str]) -> Callable[[str], bool]:
    return _fitting(tuple(patterns))


def those_that_fit(texts: Iterable[str], patterns: Iterable[str]) -> Iterator[str]:
    return filter(_fitting(tuple(patterns)), texts)


@lru_cache(maxsize=1024)
def _fitting(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """The points of a tree ask about the same few names again and again."""
    # Most patterns are plain names, and compiling takes longer than all their matching.
    names = frozenset(each for each in patterns if not _WILDCARD.search(each))
    match = _compiled(tuple(each for each in patterns if each not in names)).match
    return lru_cache(maxsize=4096)(lambda text: text in names or match(text) is not None)


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def lies_in(path: str, folders: tuple[str, ...]) -> bool:
    """Whether `path` is one of the folders, which are patterns, or is below one."""
    return fits(path, _with_contents(folders))


@cache
def _with_contents(folders: tuple[str, ...]) -> tuple[str, ...]:
    return (*folders, *(f"{folder}/*" for folder in folders))
