"""The shell-style patterns by which a policy names settings, values, packages and paths."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """One expression whose `match` accepts what any of the patterns does."""
    return _compiled(tuple(patterns))


def fits(text: str, patterns: Iterable[str]) -> bool:
    return any_of(patterns).match(text) is not None


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")
