"""Where reviewbot keeps what it can fetch or compute again.

Each file is written whole or not at all, so concurrent runs need no lock.
"""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MAX_COMPUTED_BYTES = 256 * 2**20

_COMPUTED = "computed"
_TIDY_EVERY_SECONDS = 3600


def cache_folder() -> Path:
    """`REVIEWBOT_CACHE`, else the user's cache folder. It may not exist yet."""
    if chosen := os.environ.get("REVIEWBOT_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("reviewbot")


def read_cached(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def write_cached(path: Path, content: bytes) -> None:
    """A cache that cannot be written only costs time."""
    from tempfile import NamedTemporaryFile

    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as partial:
            partial.write(content)
        Path(partial.name).replace(path)


def computed(key: str) -> list[Path]:
    """The versions of what was computed for `key`, the latest first."""
    files = _files((cache_folder() / _COMPUTED / key).glob("[!.]*"))
    return [path for path, _ in files]


def keep_computed(key: str, version: str, content: bytes) -> None:
    folder = cache_folder() / _COMPUTED
    write_cached(folder / key / version, content)
    with suppress(OSError):
        mark = folder / ".tidied"
        if not mark.exists() or abs(time.time() - mark.stat().st_mtime) > _TIDY_EVERY_SECONDS:
            mark.touch()
            _drop_oldest(folder)


def _drop_oldest(folder: Path) -> None:
    total = 0
    for path, size in _files(folder.glob("*/*")):
        total += size
        if total > MAX_COMPUTED_BYTES:
            with suppress(OSError):
                path.unlink()
                # This fails while the key has other versions.
                path.parent.rmdir()


def _files(paths: Iterable[Path]) -> list[tuple[Path, int]]:
    """With their sizes, the latest first. Another run may remove any of them meanwhile."""
    found = []
    with suppress(OSError):
        for path in paths:
            with suppress(FileNotFoundError):
                found.append((path, path.stat()))
    found.sort(key=lambda pair: -pair[1].st_mtime_ns)
    return [(path, status.st_size) for path, status in found]
