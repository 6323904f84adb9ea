"""Paths inside a container, of which parts may be unknown."""

import posixpath

from reviewbot.unknown import OPEN, PART, is_known, spelled

# Where an image keeps its Python packages differs from image to image. Code that asks Python for
# the place gets this one.
INSTALLED = "/installed"
SITE_PACKAGES = f"{INSTALLED}/site-packages"
# Likewise for a program that is looked up on `PATH`.
PROGRAMS = f"{INSTALLED}/bin"

# Stands for the project's folder on the host, which differs between machines.
WORKSPACE = "/runner/workspace"


def absolute(path: str, cwd: str) -> str:
    """`path` as seen from `cwd`. A path that starts with an unknown part may lead anywhere."""
    if not path.startswith(("/", OPEN)):
        path = posixpath.join(cwd, path)
    if not is_known(path):
        # Normalising could cut through an expression, or drop one in front of a `..`.
        return path.removesuffix("/.").rstrip("/")
    return "/" + posixpath.normpath(path).lstrip("/")


def located(program: str) -> str:
    """The path that `which` prints."""
    return program if "/" in spelled(program) else f"{PROGRAMS}/{program}"


def as_called(program: str) -> str:
    """The reverse of `located`: starting what a lookup found is starting it by name."""
    is_located = program.startswith(f"{PROGRAMS}/") and split_last(program)[0] == PROGRAMS
    return last_part(program) if is_located else program


def join(folder: str, path: str) -> str:
    return path if path.startswith("/") or not folder else f"{folder.rstrip('/')}/{path}"


def is_under(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_url(word: str) -> bool:
    return "://" in word or word.startswith("git@")


def split_last(path: str) -> tuple[str, str]:
    """The folder and the last part. A slash inside an unknown part separates nothing."""
    path = path.rstrip("/") or path[:1]
    masked = path if is_known(path) else PART.sub(lambda part: "?" * len(part[0]), path)
    slash = masked.rfind("/")
    return path[: max(slash, 0)] or path[: slash + 1], path[slash + 1 :]


def last_part(path: str) -> str:
    return split_last(path)[1] if "/" in path else path
