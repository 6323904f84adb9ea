"""Python's ways of naming a path, and of finding an installed module."""

import posixpath
from collections.abc import Callable
from functools import reduce

from reviewbot.interpreter.python.values import Imported, Scope, Value, as_text, made_from
from reviewbot.paths import (
    INSTALLED,
    SITE_PACKAGES,
    join,
    last_part,
    located,
    split_last,
)
from reviewbot.unknown import choices, either, is_known, unknown

_PARENTS = 8


def module_folder(name: Value) -> str:
    dotted = name.name if isinstance(name, Imported) else as_text(name)
    return f"{SITE_PACKAGES}/{dotted.replace('.', '/') if is_known(dotted) else dotted}"


def module_file(name: Value) -> str:
    """A module inside a package is taken to be a plain file."""
    folder = module_folder(name)
    return f"{folder}/__init__.py" if split_last(folder)[0] == SITE_PACKAGES else f"{folder}.py"


def parent(path: str) -> str:
    def of_one(choice: str) -> str:
        folder, name = split_last(choice)
        return folder if folder or is_known(name) else made_from("dirname", choice)

    return either(map(of_one, choices(path)))


def joined_path(*parts: Value) -> str:
    return reduce(join, map(as_text, parts), "") or "."


def _parents(path: str) -> list[str]:
    return [path := parent(path) for _ in range(_PARENTS)]


def _split_suffix(path: str) -> tuple[str, str]:
    return posixpath.splitext(path) if is_known(last_part(path)) else (path, made_from("suffix"))


def _spec(name: Value = "", *_: Value) -> Scope:
    folders = [module_folder(name)]
    return Scope({"origin": module_file(name), "submodule_search_locations": folders})


def _distribution(name: Value = "") -> Scope:
    return Scope({"location": SITE_PACKAGES, "locate_file": Imported("locate_file")})


def _matches(folder: str, pattern: Value = "*") -> list[Value]:
    name = last_part(as_text(pattern))
    ending = name.rpartition("*")[2]
    return [f"{folder}/{unknown('match')}{'/' if ending == name else ''}{ending}"]


def _walk(folder: Value = ".") -> list[Value]:
    return [(f"{as_text(folder)}/{unknown('folder')}", unknown("folders"), unknown("files"))]


def _same(path: Value = ".", *_: Value) -> str:
    return as_text(path)


CONSTANTS: dict[str, Value] = {
    **dict.fromkeys(("sys.prefix", "sys.exec_prefix", "sys.base_prefix"), INSTALLED),
    **dict.fromkeys(("os.sep", "os.path.sep"), "/"),
    "os.devnull": "/dev/null",
    "os.pathsep": ":",
    "site.USER_SITE": SITE_PACKAGES,
}

MODULE_ATTRIBUTES: dict[str, Callable[[Imported], Value]] = {
    "__file__": module_file,
    "__path__": lambda module: [module_folder(module)],
    "__spec__": _spec,
}

PATH_ATTRIBUTES: dict[str, Callable[[str], Value]] = {
    "name": last_part,
    "parent": parent,
    "parents": _parents,
    "stem": lambda path: _split_suffix(last_part(path))[0],
    "suffix": lambda path: _split_suffix(path)[1],
}

PATH_METHODS: dict[str, Callable[..., Value]] = {
    "absolute": _same,
    "as_posix": _same,
    "expanduser": _same,
    "glob": _matches,
    "iterdir": _matches,
    "joinpath": joined_path,
    "resolve": _same,
    "rglob": _matches,
    "with_name": lambda path, name: joined_path(parent(path), name),
    "with_suffix": lambda path, suffix: _split_suffix(path)[0] + as_text(suffix),
}

FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{f"pathlib.{name}": joined_path for name in ("Path", "PurePath", "PosixPath")},
    **{f"os.path.{name}": _same for name in ("abspath", "realpath", "normpath", "expanduser")},
    **{f"inspect.{name}": module_file for name in ("getfile", "getsourcefile", "getabsfile")},
    **{f"glob.{name}": lambda pattern: [as_text(pattern)] for name in ("glob", "iglob")},
    **{
        f"tempfile.{name}": lambda *_: f"/tmp/{unknown('mktemp')}"
        for name in ("mkdtemp", "mktemp", "TemporaryDirectory", "NamedTemporaryFile")
    },
    "distutils.sysconfig.get_python_lib": lambda *_: SITE_PACKAGES,
    "importlib.metadata.distribution": _distribution,
    "importlib.resources.files": module_folder,
    "importlib.util.find_spec": _spec,
    "locate_file": lambda path: joined_path(SITE_PACKAGES, path),
    "os.fspath": _same,
    "os.path.basename": lambda path: last_part(as_text(path)),
    "os.path.dirname": lambda path: parent(as_text(path)),
    "os.path.join": joined_path,
    "os.path.splitext": lambda path: _split_suffix(as_text(path)),
    "os.walk": _walk,
    "pathlib.Path.home": lambda: "/root",
    "pkg_resources.get_distribution": _distribution,
    "shutil.which": lambda name, *_: located(as_text(name)),
    "site.getsitepackages": lambda *_: [SITE_PACKAGES],
    "site.getusersitepackages": lambda: SITE_PACKAGES,
    "sysconfig.get_path": lambda *_: SITE_PACKAGES,
    "sysconfig.get_paths": lambda *_: dict.fromkeys(("purelib", "platlib"), SITE_PACKAGES),
    "tempfile.gettempdir": lambda: "/tmp",
}
