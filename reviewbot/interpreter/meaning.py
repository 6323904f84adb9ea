"""What a script means, apart from its comments. None where it cannot be parsed."""

import ast
from contextlib import suppress

from reviewbot.interpreter.python import source
from reviewbot.interpreter.shell.limits import Unfollowable
from reviewbot.interpreter.shell.parser import parse
from reviewbot.unknown import without_marks


def python_meaning(text: str) -> object:
    # A comment in the first two lines can choose the interpreter, or how the bytes are read.
    first = [line for line in text.splitlines()[:2] if line.startswith("#!") or "coding" in line]
    module = source.parse(text)
    with suppress(RecursionError):
        return None if isinstance(module, source.Unparsed) else (first, _without_docstrings(module))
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


def shell_meaning(text: str) -> object:
    text = without_marks(text)
    first = [line for line in text.splitlines() if line.startswith(("#!", "#SBATCH"))]
    with suppress(Unfollowable, RecursionError):
        return first, parse(text, None)
    return None
