"""What `git` does to a working tree."""

from collections.abc import Iterator

from reviewbot.effect import Effect
from reviewbot.interpreter.effects.files import patched, text_of
from reviewbot.interpreter.effects.model import Command
from reviewbot.interpreter.effects.options import parse_options
from reviewbot.paths import absolute, is_url, last_part
from reviewbot.unknown import is_known

_MOVES_THE_TREE = frozenset(
    {"checkout", "switch", "restore", "reset", "revert", "cherry-pick", "merge", "rebase"}
    | {"pull", "fetch", "stash", "rm", "mv", "submodule"}
)
_CLONE_OPTIONS = "-b -o -c -j --branch --origin --depth --filter --reference --config --jobs"


def git(command: Command) -> Iterator[Effect]:
    words = parse_options(command.argv[1:], "-C -c --git-dir --work-tree", ordered=True)
    folder = command.cwd
    for step in (
        *words.values("-C"),
        words.value("--work-tree") or command.env.get("GIT_WORK_TREE"),
    ):
        folder = absolute(step or ".", folder)
    verb, *rest = words.operands or ("",)
    if verb in ("apply", "am"):
        yield from _apply(command, folder, rest)
    elif verb == "clone" and (operands := parse_options(rest, _CLONE_OPTIONS).operands):
        name = operands[1] if len(operands) > 1 else last_part(operands[0]).removesuffix(".git")
        yield command.effect("write", absolute(name, folder), source=operands[0])
    elif (verb in _MOVES_THE_TREE or not is_known(verb)) and rest[:1] not in (["status"], ["list"]):
        yield command.effect("write", folder, source=next(filter(is_url, rest), ""))


def gh(command: Command) -> Iterator[Effect]:
    if command.argv[1:3] == ("pr", "checkout"):
        yield command.effect("write", command.cwd)
    elif command.argv[1:3] == ("repo", "clone") and (
        operands := parse_options(command.argv[3:]).operands
    ):
        name = operands[1] if len(operands) > 1 else last_part(operands[0])
        yield command.effect("write", absolute(name, command.cwd), source=operands[0])


def _apply(command: Command, folder: str, rest: list[str]) -> Iterator[Effect]:
    words = parse_options(rest, "-p -C --directory --include --exclude --whitespace")
    if words.has("--check", "--stat", "--numstat", "--summary") and not words.has("--apply"):
        return
    root = absolute(words.value("--directory") or ".", folder)
    for name in words.operands or ("-",):
        path = "" if name == "-" else absolute(name, folder)
        yield from patched(command, root, text_of(command, path or "-"), words.value("-p"), path)
