"""Telling an edit of comments from one that changes what a file means."""

import re
import tomllib
from contextlib import suppress

from reviewbot.errors import Unreadable
from reviewbot.evidence.tree import SYMLINK, Tree
from reviewbot.facts.core import Facts
from reviewbot.patterns import fits

_LINE_FORMATS = ("*requirements*.txt", "*constraints*.txt", "*.gitmodules", "*.python-version")
# Within quotes, or after a backslash, it may be none.
_COMMENT = re.compile(r"""(?m)^([^"'#\\\n]*?)(?:^|[ \t])#.*""")
_BLANKS = re.compile(r"(?<![\\\s])\s*\n")


def only_comments_changed(facts: Facts, path: str, since: Tree | None = None) -> bool:
    """From the merge base, or from `since`, to the head. False where that cannot be told."""
    trees = (since or facts.base_tree, facts.head_tree)
    if all(path in tree.entries and tree.entries[path].mode != SYMLINK for tree in trees):
        with suppress(Unreadable, tomllib.TOMLDecodeError, RecursionError):
            old, new = (_meaning(tree, path) for tree in trees)
            return old is not None and old == new
    return False


def _meaning(tree: Tree, path: str) -> object:
    if path.endswith((".yaml", ".yml")):
        # As text, in which `1` is not `true` and the order of keys counts.
        document = tree.yaml(path)
        return repr(document.data) if document else None
    text = tree.text(path) or ""
    if path.endswith(".toml"):
        return repr(tomllib.loads(text))
    if fits(path, _LINE_FORMATS):
        return _BLANKS.sub("\n", _COMMENT.sub(r"\1", text)).strip()
    from reviewbot.interpreter import python_meaning, shell_meaning

    read = {"py": python_meaning, "sh": shell_meaning}.get(path.rpartition(".")[2])
    return read and read(text)
