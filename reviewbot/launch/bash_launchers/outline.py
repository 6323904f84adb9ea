"""Which functions of a shell library a change can alter."""

import re
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from reviewbot.interpreter import Block, Function, Node, Unfollowable, parse
from reviewbot.unknown import without_marks

# Anything that could name a function or a file, in the printed form of a syntax tree.
_NAME = re.compile(r"\\[nt]|([\w.-]+)")


class _Outline(NamedTuple):
    # What runs when the library is sourced, and the names in it.
    commands: list[Node]
    names: Set[str]
    # By name, and by the number of commands before the definition.
    functions: dict[tuple[str, int], list[Node]]
    names_in: dict[str, set[str]]


def altered_functions(before: str, after: str) -> Set[str] | None:
    """Those that differ, and their callers. None if sourcing the library may itself differ."""
    old, new = _outline(before), _outline(after)
    if old is None or new is None or old.commands != new.commands:
        return None
    places = old.functions | new.functions
    names = {at[0] for at in places if old.functions.get(at) != new.functions.get(at)}
    users = functions_using(after, names)
    return None if users is None else names | users


def functions_using(library: str, names: Set[str]) -> Set[str] | None:
    """Those that hold one of the names, and their callers. None if the top level may."""
    outline = _outline(library)
    if outline is None or not all(map(_NAME.fullmatch, names)):
        return None
    reached = set(names)
    functions = outline.names_in.items()
    while users := {name for name, used in functions if _may_name(used, reached)} - reached:
        reached |= users
    return None if _may_name(outline.names, reached) else reached - names


def _may_name(words: Set[str], names: Set[str]) -> bool:
    """`setup_$ENGINE` may be any function that starts with `setup_`."""
    starts = tuple(word for word in words if word.endswith("_") and word.strip("_"))
    return not words.isdisjoint(names) or any(name.startswith(starts) for name in names)


@lru_cache(maxsize=4)
def _outline(text: str) -> _Outline | None:
    try:
        # Without places, so that code which only moved down compares equal.
        script = parse(without_marks(text), None)
    except Unfollowable:
        return None
    commands: list[Node] = []
    functions: dict[tuple[str, int], list[Node]] = {}
    names_in: dict[str, set[str]] = {}
    for node in script.commands if isinstance(script, Block) else [script]:
        if isinstance(node, Function):
            functions.setdefault((node.name, len(commands)), []).append(node.body)
            names_in.setdefault(node.name, set()).update(_NAME.findall(repr(node.body)))
        else:
            commands.append(node)
    return _Outline(commands, set(_NAME.findall(repr(commands))), functions, names_in)
