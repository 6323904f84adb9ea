"""What a pull request does to the repository's policy, which never judges that pull request."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from reviewbot.errors import InputError
from reviewbot.evidence.tree import Tree
from reviewbot.facts.core import Facts, change_fact
from reviewbot.policy.load import load_policy, sections_of, shipped_policy
from reviewbot.policy.model import Policy

Key = tuple[str, ...]

_GRADES = ("pass", "warn", "hold", "fail")
_STRICTER = (("enabled", True), ("advisory", False), ("awaits-maintainer", True), ("starts", None))


@dataclass(frozen=True)
class PolicyEdit:
    files: tuple[str, ...]
    before: Policy
    after: Policy | InputError


@change_fact
def policy_edit(facts: Facts) -> PolicyEdit | None:
    """None when no file changes that the head's policy is read from."""
    after, paths = _loaded(facts.head_tree)
    if not (files := tuple(path for path in facts.changed if path in paths)):
        return None
    before = _loaded(facts.base_tree)[0]
    return PolicyEdit(files, before if isinstance(before, Policy) else shipped_policy(), after)


def loosened(before: Policy, after: Policy) -> list[Key]:
    """The keys that change, but for those that surely make no check more lenient."""
    changes = _changes((), _values(before), _values(after))
    return [key for key, old, new in changes if not _is_safe(key, old, new)]


def _loaded(tree: Tree) -> tuple[Policy | InputError, set[str]]:
    """With the files that it is read from, also through links."""
    paths: set[str] = set()

    def read(path: str) -> bytes | None:
        paths.update(filter(None, [path, tree.real_path(path)]))
        return tree.read(path)

    try:
        return load_policy(None, read), paths
    except InputError as error:
        return error, paths


def _values(policy: Policy) -> dict[str, Any]:
    """With defaults, so that writing one out is no change."""
    values = policy.model_dump(by_alias=True, exclude={"written"})
    for kind in sections_of(policy.checks):
        values.setdefault(kind.KEY, {}).update(policy.of(kind).model_dump(by_alias=True))
    return values


def _changes(key: Key, old: Any, new: Any) -> Iterator[tuple[Key, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        is_reordered = [k for k in old if k in new] != [k for k in new if k in old]
        # Among patterns, the first or the last that fits wins.
        if key and key[0] != "checks" and is_reordered:
            yield key, old, new
        for name in old | new:
            yield from _changes((*key, name), old.get(name), new.get(name))
    elif old != new:
        yield key, old, new


def _is_safe(key: Key, old: Any, new: Any) -> bool:
    if old in _GRADES and new in _GRADES:
        return _GRADES.index(new) > _GRADES.index(old)
    if key[0] != "checks":
        # A whole new section holds the settings of a new check.
        is_reworded = key[-1] in ("not-covered", "effect", "fix") and None not in (old, new)
        return is_reworded or (len(key) == 1 and old is None)
    if isinstance(old, date) and isinstance(new, date):
        return new > old if key[-1] == "ends" else new < old
    if isinstance(old or new, dict):
        return old is None
    return key[-1] in ("number", "title", "effect", "fix") or (key[-1], new) in _STRICTER
