"""Programs that start another program, where Python, `xargs` or `find` starts them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reviewbot.interpreter.effects.model import Command
from reviewbot.interpreter.effects.options import Words, parse_options
from reviewbot.paths import absolute
from reviewbot.unknown import PART

_MPI = "-n -np -N -H -x --host --hostfile --map-by --bind-to"
# Each one's options that take a value, and how many operands come before the command.
WRAPPERS = {
    **dict.fromkeys(("busybox", "eatmydata", "fakeroot", "nohup", "renice", "setsid"), ("", 0)),
    **dict.fromkeys(("tini", "trtllm-llmapi-launch", "unbuffer", "unshare"), ("", 0)),
    **dict.fromkeys(("chroot", "taskset"), ("", 1)),
    **dict.fromkeys(("doas", "runuser"), ("-u", 0)),
    **dict.fromkeys(("mpiexec", "mpirun"), (_MPI, 0)),
    **dict.fromkeys(("nice", "watch"), ("-n --adjustment --interval", 0)),
    **dict.fromkeys(("script", "su"), ("", 1)),
    "chrt": ("-T -P -D --sched-runtime --sched-period --sched-deadline", 1),
    "env": ("-u -C -S --unset --chdir --split-string", 0),
    "exec": ("-a", 0),
    "flock": ("-w -E --timeout --wait", 1),
    "ionice": ("-c -n --class --classdata", 0),
    "numactl": ("-N -m -C -i -p --cpunodebind --membind --physcpubind --interleave", 0),
    "prlimit": ("-o --output", 0),
    "stdbuf": ("-i -o -e", 0),
    "sudo": ("-u -g -C -D -h -p -R -T -U --user --group", 0),
    "time": ("-f -o", 0),
    "timeout": ("-k -s --kill-after --signal", 1),
}
# The options with which a wrapper acts on running processes instead.
_PROCESS_OPTIONS = {
    **dict.fromkeys(("chrt", "prlimit", "taskset"), ("-p", "--pid")),
    "ionice": ("-p", "-P", "-u", "--pid", "--pgid", "--uid"),
}
# `prlimit` takes a limit in the option's own word, as in `-n4096`.
_LIMIT_LETTERS = "cdefilmnqrstuvxy"
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_TAKES_CODE = re.compile(r"-[a-z]*c|--command(=.*)?", re.DOTALL)


def tunes_a_process(name: str, arguments: Sequence[str]) -> bool:
    """Whether the wrapper is given a process id, and so starts nothing."""
    if name not in _PROCESS_OPTIONS:
        return name == "renice"
    # The letters in an unknown's expression are not options.
    plain = [PART.sub("0", word) for word in arguments]
    attached = _LIMIT_LETTERS if name == "prlimit" else ""
    return parse_options(plain, WRAPPERS[name][0], attached, ordered=True).has(
        *_PROCESS_OPTIONS[name]
    )


def wrapped(command: Command) -> Iterator[Command]:
    """The command that a wrapper starts, in the surroundings that it gives it."""
    name, arguments = command.program, command.argv[1:]
    if tunes_a_process(name, arguments):
        return
    valued, skipped = WRAPPERS[name]
    words = parse_options(
        _as_getopt(arguments) if valued == _MPI else arguments, valued, ordered=True
    )
    rest = list(words.operands[skipped:])
    if _runs_a_shell(command, words, rest):
        yield replace(command, argv=("sh", "-c", " ".join(command.argv)))
        return
    env, cwd = dict(command.env), command.cwd
    if name == "env":
        if rest[:1] == ["-"]:
            env, rest = {}, rest[1:]
        if words.has("-i", "--ignore-environment"):
            env = {}
        for variable in words.values("-u", "--unset"):
            env.pop(variable, None)
        cwd = absolute(words.value("-C", "--chdir") or ".", cwd)
    while rest and _ASSIGNMENT.match(rest[0]):
        variable, _, value = rest.pop(0).partition("=")
        env[variable] = value
    yield replace(command, argv=tuple(rest), env=env, cwd=cwd)


def _runs_a_shell(command: Command, words: Words, rest: list[str]) -> bool:
    match command.program:
        case "env":
            return words.has("-S", "--split-string")
        case "flock":
            return any(map(_TAKES_CODE.fullmatch, rest[:1]))
        case "runuser":
            return not words.has("-u")
    return command.program in ("script", "su")


def _as_getopt(arguments: tuple[str, ...]) -> list[str]:
    """MPI has a long option with one dash, and an option with two values."""
    plain, rest = [], iter(arguments)
    for word in rest:
        if word in ("--mca", "-mca"):
            next(rest, None)
            word = "-x"
        plain.append("-n" if word == "-np" else word)
    return plain
