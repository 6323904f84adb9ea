"""Where reviewbot keeps what it can fetch or compute again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """`REVIEWBOT_CACHE`, else the user's cache folder. It may not exist yet."""
    if chosen := os.environ.get("REVIEWBOT_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("reviewbot")
