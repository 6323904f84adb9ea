"""Where reviewbot keeps what it can fetch again.

Each file is written whole or not at all, so concurrent runs need no lock.
"""

import os
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    """`REVIEWBOT_CACHE`, else the user's cache folder. It may not exist yet."""
    if chosen := os.environ.get("REVIEWBOT_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("reviewbot")


def recall(kind: str, key: str) -> bytes | None:
    try:
        return (cache_folder() / "sources" / kind / key).read_bytes()
    except OSError:
        return None


def remember(kind: str, key: str, content: bytes) -> None:
    """A cache that cannot be written only costs time."""
    from tempfile import NamedTemporaryFile

    path = cache_folder() / "sources" / kind / key
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as partial:
            partial.write(content)
        Path(partial.name).replace(path)
