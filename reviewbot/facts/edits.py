"""Telling an edit of comments from one that changes what a file means."""

import ast
from collections.abc import Callable
from contextlib import suppress

from reviewbot.errors import Unreadable
from reviewbot.evidence.tree import SYMLINK, Tree
from reviewbot.facts.core import Facts


def only_comments_changed(facts: Facts, path: str, since: Tree | None = None) -> bool:
    """From the merge base, or from `since`, to the head. False where that cannot be told."""
    trees = (since or facts.base_tree, facts.head_tree)
    meaning = _MEANINGS.get(path.rpartition(".")[2])
    if meaning and all(
        path in tree.entries and tree.entries[path].mode != SYMLINK for tree in trees
    ):
        with suppress(Unreadable):
            old, new = (meaning(tree, path) for tree in trees)
            return old is not None and old == new
    return False


def _yaml(tree: Tree, path: str) -> object:
    # As text, in which `1` is not `true` and the order of keys counts.
    document = tree.yaml(path)
    return repr(document.data) if document else None


def _python(tree: Tree, path: str) -> object:
    from reviewbot.launch.effects.python.source import Unparsed, parse

    text = tree.text(path) or ""
    # A comment in the first two lines can choose the interpreter, or how the bytes are read.
    first = [line for line in text.splitlines()[:2] if line.startswith("#!") or "coding" in line]
    module = parse(text)
    with suppress(RecursionError):
        return None if isinstance(module, Unparsed) else (first, _without_docstrings(module))
    return None


def _without_docstrings(node: object) -> object:
    if isinstance(node, list):
        kept = (
            n for n in node if not (isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant))
        )
        return list(map(_without_docstrings, kept))
    if isinstance(node, ast.AST):
        return type(node), [_without_docstrings(value) for _, value in ast.iter_fields(node)]
    return repr(node)


def _shell(tree: Tree, path: str) -> object:
    from reviewbot.launch.shell.limits import Unfollowable
    from reviewbot.launch.shell.parser import parse
    from reviewbot.launch.unknown import without_marks

    text = without_marks(tree.text(path) or "")
    first = [line for line in text.splitlines() if line.startswith(("#!", "#SBATCH"))]
    with suppress(Unfollowable, RecursionError):
        return first, parse(text, None)
    return None


_MEANINGS: dict[str, Callable[[Tree, str], object]] = {
    "yaml": _yaml,
    "yml": _yaml,
    "py": _python,
    "sh": _shell,
}
