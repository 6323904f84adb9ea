"""Paths inside a container, of which parts may be unknown."""

import posixpath

from reviewbot.launch.unknown import OPEN, is_known

# Where an image keeps its Python packages differs from image to image. Code that asks Python for
# the place gets this one.
INSTALLED = "/installed"
SITE_PACKAGES = f"{INSTALLED}/site-packages"


def absolute(path: str, cwd: str) -> str:
    """`path` as seen from `cwd`. A path that starts with an unknown part may lead anywhere."""
    if not path.startswith(("/", OPEN)):
        path = posixpath.join(cwd, path)
    if not is_known(path):
        # Normalising could cut through an expression, or drop one in front of a `..`.
        return path.removesuffix("/.").rstrip("/")
    return "/" + posixpath.normpath(path).lstrip("/")


def is_under(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_url(word: str) -> bool:
    return "://" in word or word.startswith("git@")


def last_part(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]
