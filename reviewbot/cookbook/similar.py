"""What names say: which model a checkpoint is of, and which pages are worth opening for it."""

import re
from collections.abc import Iterable
from itertools import takewhile
from posixpath import basename

from reviewbot.patterns import fits

SHORTEST_SHARED_NAME = 3


def model_of(checkpoint: str, formats: Iterable[str]) -> str:
    """`kimi-k2.5` for `amd/Kimi-K2.5-MXFP4-Preview`."""
    first, *rest = basename(checkpoint).lower().split("-")
    return "-".join([first, *takewhile(lambda word: not fits(word, formats), rest)])


def same_model(one: str, other: str) -> bool:
    """Only separators between words may differ, so `K3.1` is neither `K3` nor `K31`."""
    return re.findall(r"[a-z]|[\d.]+", one.lower()) == re.findall(r"[a-z]|[\d.]+", other.lower())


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
