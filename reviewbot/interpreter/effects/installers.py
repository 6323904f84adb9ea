"""Package managers, build tools and model downloads."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from reviewbot.effect import Effect
from reviewbot.interpreter.effects.model import Command
from reviewbot.interpreter.effects.options import Words, parse_options
from reviewbot.paths import absolute, as_called, is_url, last_part, split_last
from reviewbot.unknown import is_known

MAX_REQUIREMENT_FILES = 32

_PIP_OPTIONS = """
    -r --requirement --requirements -e --editable -c --constraint -t --target -p --python --prefix
    --root -i --index-url --extra-index-url --index --default-index -f --find-links --trusted-host
    --cache-dir --src --upgrade-strategy --no-binary --only-binary -C --config-settings --timeout
    --retries --proxy --progress-bar --root-user-action --platform --python-version --log --report
    --index-strategy --prerelease --torch-backend --link-mode --override --directory --project
    --reinstall-package -P --upgrade-package --extra --group -w --wheel-dir -d --dest --color
"""
_INDEX_OPTIONS = (
    "-i", "--index-url", "--extra-index-url", "--index", "--default-index", "-f", "--find-links",
)  # fmt: skip
_INDEX_VARIABLES = (
    "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_CONFIG_FILE", "UV_INDEX",
    "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_FIND_LINKS", "UV_CONFIG_FILE",
)  # fmt: skip
# Interpreters in these folders are the image's own.
_SYSTEM_PREFIXES = ("", "/usr", "/usr/local")
_ARCHIVES = (".whl", ".tar.gz", ".tgz", ".zip", ".deb", ".rpm")
_INSTALLING = (
    "install", "reinstall", "localinstall", "add", "upgrade", "update", "downgrade", "in", "up",
)  # fmt: skip
_REMOVING = ("remove", "uninstall", "purge", "autoremove", "erase", "del", "rm")


def environment_of(program: str, command: Command) -> str:
    """The virtual environment that a `python` or `pip` belongs to; empty for the image's own."""
    if last_part(program) == program:
        return command.env.get("VIRTUAL_ENV", "")
    prefix = split_last(absolute(program, command.cwd))[0].removesuffix("/bin")
    return "" if prefix in _SYSTEM_PREFIXES else prefix


def pip(command: Command) -> Iterator[Effect]:
    return pip_with(command, command.argv[1:], environment_of(command.argv[0], command))


def pip_with(command: Command, arguments: Sequence[str], environment: str) -> Iterator[Effect]:
    words = parse_options(arguments, _PIP_OPTIONS)
    verb, *named = words.operands or ("",)
    if words.has("--help", "-h", "--dry-run"):
        return
    if verb == "config" and named[:1] == ["set"]:
        yield command.effect("write", "/root/.config/pip/pip.conf")
    elif verb in ("install", "uninstall", "sync"):
        indexes = [*_indexes(words), *(command.env.get(name, "") for name in _INDEX_VARIABLES)]
        for effect in _requested(command, words, _destination(command, words, environment)):
            yield _from_indexes(effect, indexes)


def _indexes(words: Words) -> list[str]:
    """pip takes an abbreviation of a long option."""
    return [
        value or name
        for name, value in words.options
        if any(option.startswith(name) for option in _INDEX_OPTIONS)
    ]


def _from_indexes(effect: Effect, indexes: Iterable[str]) -> Effect:
    source = " ".join(filter(None, (effect.source, *indexes)))
    return replace(effect, source=source) if effect.kind == "install" else effect


def _requested(command: Command, words: Words, into: str) -> Iterator[Effect]:
    verb, *named = words.operands
    files = words.values("-r", "--requirement", "--requirements")
    if verb == "sync":
        files, named = named, []
    for requirement in named:
        yield _install(command, requirement, into, removes=verb == "uninstall")
    for folder in words.values("-e", "--editable"):
        yield _install(command, folder if is_url(folder) else absolute(folder, command.cwd), into)
    yield from _requirement_files(command, [absolute(name, command.cwd) for name in files], into)


def _destination(command: Command, words: Words, environment: str) -> str:
    if folder := words.value("-t", "--target", "--prefix") or command.env.get("PIP_TARGET"):
        return absolute(folder, command.cwd)
    python = as_called(words.value("-p", "--python"))
    if re.search(r"/python[\d.]*$", python):
        return environment_of(python, command)
    if "/" in python:
        return absolute(python, command.cwd)
    return "" if words.has("--system") else environment


def _install(command: Command, requirement: str, into: str, removes: bool = False) -> Effect:
    is_path = requirement.startswith(".") or "/" in requirement or requirement.endswith(_ARCHIVES)
    if is_path and not is_url(requirement) and " @" not in requirement:
        requirement = absolute(re.sub(r"\[[\w,. -]*\]$", "", requirement), command.cwd)
    return command.effect("uninstall" if removes else "install", requirement, into=into)


def _requirement_files(command: Command, pending: list[str], into: str) -> Iterator[Effect]:
    indexes: list[str] = []
    for count, path in enumerate(pending):
        script = command.stdin if path.endswith(("/-", "/dev/stdin")) else command.read(path)
        if count == MAX_REQUIREMENT_FILES:
            limit = f"more than {MAX_REQUIREMENT_FILES} nested requirement files"
            yield command.effect("opaque", limit, into=into)
            return
        if script is None:
            yield command.effect("opaque", f"the requirements in {path}", into=into)
            continue
        lines = script.text.replace("\\\n", " ").splitlines()
        lines = [re.sub(r"(^|\s)(#|--hash).*", "", line).strip() for line in lines]
        indexes += _indexes(parse_options(" ".join(lines).split(), _PIP_OPTIONS))
        for line in lines:
            words = parse_options(line.split(), _PIP_OPTIONS)
            for name in words.values("-r", "--requirement"):
                pending.append(absolute(name, path.rpartition("/")[0]))
            if line := words.value("-e", "--editable") if line.startswith("-") else line:
                yield _from_indexes(_install(command, line, into), indexes)


def uv(command: Command) -> Iterator[Effect]:
    words = parse_options(command.argv[1:], _PIP_OPTIONS, ordered=True)
    verb, *rest = words.operands or ("",)
    if verb == "pip":
        yield from pip_with(command, rest, command.env.get("VIRTUAL_ENV", ""))
    elif verb == "venv":
        yield new_environment(command, rest)
    elif verb in ("sync", "add"):
        project = command.env.get("UV_PROJECT_ENVIRONMENT") or ".venv"
        into = absolute(project, command.cwd)
        yield new_environment(command, [into])
        for requirement in parse_options(rest, _PIP_OPTIONS).operands or (".",):
            yield _install(command, requirement, into)


def new_environment(command: Command, arguments: Sequence[str]) -> Effect:
    """The file that marks a virtual environment as made by this run, not shipped in the image."""
    folder, *_ = parse_options(arguments, "-p --python --prompt").operands or (".venv",)
    return command.effect("write", absolute(f"{folder}/pyvenv.cfg", command.cwd))


def system_packages(command: Command) -> Iterator[Effect]:
    valued = "-o -t -c -n -p --channel --name --prefix --option"
    words = parse_options(command.argv[1:], valued)
    verb, *names = words.operands or ("",)
    if command.program in ("dpkg", "rpm"):
        changes = words.has("-i", "-U", "-r", "-P", "-e", "--install", "--remove", "--purge")
        verb, names = "install" if changes else "", list(words.operands)
    # To these, `update` only refreshes the list of packages.
    if verb == "update" and command.program.startswith(("apt", "apk")):
        return
    if verb in _INSTALLING or verb in _REMOVING:
        for name in names:
            yield _install(command, name, "", verb in _REMOVING)


def conda(command: Command) -> Iterator[Effect]:
    words = parse_options(command.argv[1:], "-c -n -p -f --channel --name --prefix --file --solver")
    verb, *names = words.operands or ("",)
    if words.has("--help", "-h", "--dry-run"):
        return
    if (verb, *names[:1]) == ("env", "update") or (verb in _INSTALLING and words.has("--all")):
        yield command.effect("opaque", " ".join(command.argv))
    elif verb in _INSTALLING or verb in _REMOVING:
        # `-f` is a file to micromamba, and `--force` to conda.
        given = words.values("-f")
        files = [name for name in given if name.endswith((".txt", ".yml", ".yaml", ".lock"))]
        for name in (*names, *(name for name in given if name not in files)):
            yield _install(command, name.rpartition("::")[2], "", verb in _REMOVING)
        paths = [absolute(name, command.cwd) for name in (*files, *words.values("--file"))]
        yield from _requirement_files(command, paths, "")


def easy_install(command: Command) -> Iterator[Effect]:
    words = parse_options(
        command.argv[1:], "-d -f -i -s --install-dir --find-links --index-url --prefix"
    )
    folder = words.value("-d", "--install-dir", "--prefix")
    into = absolute(folder, command.cwd) if folder else environment_of(command.argv[0], command)
    for requirement in words.operands:
        yield _install(command, requirement, into)


def build(command: Command) -> Iterator[Effect]:
    """A build tool, run on a source folder."""
    words = parse_options(
        command.argv[1:], "-C -S -B -D -G -f --directory --build --install --target"
    )
    if not words.has("--version", "--help"):
        folder = words.value("-C", "-S", "--directory", "--build", "--install") or "."
        yield command.effect("build", absolute(folder, command.cwd))


def hub(command: Command) -> Iterator[Effect]:
    valued = "--local-dir --revision --repo-type --include --exclude --cache-dir --token"
    words = parse_options(command.argv[1:], f"{valued} --max-workers")
    if words.operands[:1] == ("download",) and len(words.operands) > 1:
        yield download(command, words.operands[1], words.value("--local-dir"))


def download(command: Command, repository: str, folder: str) -> Effect:
    """A model from the hub. Its detail is the local folder, or empty for the hub's cache."""
    if folder and is_known(command.cwd):
        folder = absolute(folder, command.cwd)
    return replace(command.effect("download", repository), detail=folder)


SYSTEM_INSTALLERS = ("apt", "apt-get", "aptitude", "dnf", "yum", "zypper", "apk", "dpkg", "rpm")
CONDAS = ("conda", "mamba", "micromamba")

PROGRAMS: dict[str, Callable[[Command], Iterable[Effect]]] = {
    **dict.fromkeys(SYSTEM_INSTALLERS, system_packages),
    **dict.fromkeys((*CONDAS, "python -m conda"), conda),
    **dict.fromkeys(("easy_install", "python -m easy_install"), easy_install),
    **dict.fromkeys(("make", "cmake", "ninja", "meson", "bazel", "maturin", "cargo"), build),
    **dict.fromkeys(("hf", "huggingface-cli"), hub),
    "pip": pip,
    "uv": uv,
    "virtualenv": lambda command: [new_environment(command, command.argv[1:])],
}
