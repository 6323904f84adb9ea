"""Guessing from file names which pages may document a checkpoint, to avoid reading them all."""

import re
from collections.abc import Iterable
from posixpath import basename

SHORTEST_SHARED_NAME = 3


def similar_paths(paths: Iterable[str], checkpoint: str) -> list[str]:
    """Those whose name starts like the checkpoint's, the likeliest first."""
    ranked = sorted(sorted(paths), key=lambda path: likeness(path, checkpoint), reverse=True)
    return [path for path in ranked if likeness(path, checkpoint)[0] >= SHORTEST_SHARED_NAME]


def likeness(path: str, checkpoint: str) -> tuple[int, int]:
    """How many letters the names share, and how few the file's has besides (0 at best)."""
    name, stem = _letters(basename(checkpoint)), _letters(basename(path).rpartition(".")[0])
    lengths = range(len(stem), -1, -1)
    shared = len(stem) if stem in name else next(n for n in lengths if name.startswith(stem[:n]))
    return shared, shared - len(stem)


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
