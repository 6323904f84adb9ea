"""What an outside program changes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from reviewbot.effect import Effect
from reviewbot.interpreter.effects import files, git, installers
from reviewbot.interpreter.effects.model import Command
from reviewbot.interpreter.effects.options import parse_options
from reviewbot.interpreter.effects.wrappers import WRAPPERS, wrapped
from reviewbot.interpreter.python import python_effects
from reviewbot.paths import absolute, as_called, is_url
from reviewbot.unknown import OPEN, is_known, unknown

MAX_NESTING = 8

# Programs that change the content of no file.
_HARMLESS = frozenset(
    """
    [ amd-smi base64 basename bc cat chgrp chmod chown cmp column comm cut date df diff dirname
    dmesg du echo egrep expr false fgrep file free fuser getconf getent grep head hostname
    ibdev2netdev ibstat ibv_devices ibv_devinfo id ifconfig ip jq kill killall ldconfig ldd ls
    lscpu lsof lspci md5sum mkdir mkfifo mktemp nc netstat nl nm nproc nvidia-smi objdump od paste
    pgrep ping pkill printenv printf ps pwd rdma readelf readlink realpath rev rg rmdir rocm-smi
    rocminfo sacct scancel scontrol seq sha1sum sha256sum sha512sum sinfo sleep squeue ss stat
    strings sync sysctl tac tail test tr tree true uname uniq uptime uuidgen wc whereis which whoami
    b2sum cksum fincore hexdump less more sha224sum sha384sum vmtouch zcat
    """.split()  # noqa: SIM905
)
# The words with which some of them tune the machine, which a comparison of launches must see.
_TUNING = {
    "sysctl": re.compile(r"-p|--system|[\w./-]+=.*"),
    "nvidia-smi": re.compile(r"-(ac|pl|pm|lgc|lmc)|--(lock|power-limit|applications-clocks).*"),
    "rocm-smi": re.compile(r"--(re)?set.*"),
    "amd-smi": re.compile(r"(re)?set"),
}
# Python modules that only read the files they are given.
_READERS = frozenset({"python -m compileall", "python -m py_compile"})
_OPTION = re.compile(r"\A-(?:[^=/]*=|\w(?=/)|.*)")
_SHELLS = ("sh", "bash", "dash", "zsh")
_VERSIONED = re.compile(r"(python|pip|easy_install)-?[\d.]*")


def effects_of(command: Command, depth: int = 0) -> Iterator[Effect]:
    """The effects of `command`, and of the commands that it starts in turn."""
    if not command.argv or command.program in _READERS:
        return
    if command.program in _HARMLESS:
        tuning = _TUNING.get(command.program)
        if tuning and any(map(tuning.fullmatch, command.argv[1:])):
            yield command.effect("run", command.program)
        return
    if depth > MAX_NESTING:
        yield command.effect("opaque", f"commands nested more than {MAX_NESTING} deep")
        return
    if (called := as_called(command.argv[0])) != command.argv[0]:
        command = replace(command, argv=(called, *command.argv[1:]))
    versioned = _VERSIONED.fullmatch(command.program)
    name = versioned[1] if versioned else command.program
    if name in ("uv", *installers.CONDAS) and command.argv[1:2] == ("run",):
        name = f"{name} run"
    for result in _PROGRAMS.get(name, _unknown_program)(command):
        if isinstance(result, Command):
            yield from effects_of(result, depth + 1)
        else:
            yield result


def _run(command: Command) -> Effect:
    program = command.argv[0]
    if not is_known(command.program):
        return command.effect("opaque", program)
    return command.effect("run", absolute(program, command.cwd) if "/" in program else program)


def _unknown_program(command: Command) -> Iterator[Effect]:
    yield replace(_run(command), folder=command.cwd)
    yield from files.named_in(command, files.text_of(command, "-"))
    for word in command.argv[1:]:
        path = _OPTION.sub("", word)
        if "/" in path and not is_url(path) and (path[0] in ("/", OPEN) or path.endswith(".py")):
            yield command.effect("touch", absolute(path, command.cwd))


def _find(command: Command) -> Iterator[Effect | Command]:
    words = command.argv[1:]
    tests = next((i for i, word in enumerate(words) if word[:1] in "-(!"), len(words))
    pairs = pairwise(words)
    pattern = next((b for a, b in pairs if a in ("-name", "-iname", "-path", "-wholename")), "*")
    for root in words[:tests] or (".",):
        found = f"{absolute(root, command.cwd).rstrip('/')}/{unknown('find')}/{pattern}"
        if "-delete" in words:
            yield command.effect("write", found)
        for index, word in enumerate(words):
            if word in ("-exec", "-execdir", "-ok"):
                rest = (*words[index + 1 :], ";")
                end = next(i for i, word in enumerate(rest) if word in (";", "+"))
                yield replace(command, argv=tuple(w.replace("{}", found) for w in rest[:end]))


def _xargs(command: Command) -> Iterator[Command]:
    words = parse_options(command.argv[1:], "-I -n -P -d -L -s -a -E", attached="i", ordered=True)
    items = command.stdin.text.split() if command.stdin else [unknown("input of xargs")]
    mark = words.value("-I") or ("{}" if words.has("-i") else "")
    if mark:
        for item in items:
            argv = tuple(word.replace(mark, item) for word in words.operands)
            yield replace(command, argv=argv, stdin=None)
    elif words.operands:
        yield replace(command, argv=(*words.operands, *items), stdin=None)


def _uv_run(command: Command) -> Iterator[Effect | Command]:
    words = parse_options(
        command.argv[2:], "-p -w --python --with --project --directory", ordered=True
    )
    for requirement in words.values("-w", "--with"):
        yield command.effect("install", requirement)
    is_python = words.has("-m", "--module") or "".join(words.operands[:1]).endswith(".py")
    python = ("python", "-m") if words.has("-m", "--module") else ("python",)
    yield replace(command, argv=(*python, *words.operands) if is_python else words.operands)


def _conda_run(command: Command) -> Iterator[Command]:
    words = parse_options(command.argv[2:], "-n -p --name --prefix --cwd", ordered=True)
    cwd = absolute(words.value("--cwd") or ".", command.cwd)
    yield replace(command, argv=words.operands, cwd=cwd)


def _wrapper(command: Command) -> Iterator[Effect | Command]:
    # Most of them change how the command runs, or tune a process that is already running.
    if command.program not in ("env", "flock"):
        yield _run(command)
    yield from wrapped(command)


def _shell(command: Command) -> Iterator[Effect]:
    """A shell that another program starts, out of the interpreter's reach."""
    yield command.effect("opaque", " ".join(command.argv))


_PROGRAMS: dict[str, Callable[[Command], Iterable[Effect | Command]]] = {
    **files.PROGRAMS,
    **installers.PROGRAMS,
    **dict.fromkeys(_SHELLS, _shell),
    **dict.fromkeys(WRAPPERS, _wrapper),
    **{f"{name} run": _conda_run for name in installers.CONDAS},
    "find": _find,
    "gh": git.gh,
    "git": git.git,
    "python": python_effects,
    "uv run": _uv_run,
    "xargs": _xargs,
}
