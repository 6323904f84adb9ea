"""`find` and `xargs`, which start commands on the names that they come by."""

import shlex
from collections.abc import Iterator, Sequence

from reviewbot.interpreter.shell.children import started
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.files import File, Mark
from reviewbot.interpreter.shell.patterns import Unsupported, matches
from reviewbot.interpreter.shell.tools.common import content, known, number
from reviewbot.interpreter.shell.values import masked
from reviewbot.interpreter.shell.wrappers import leading_options
from reviewbot.paths import last_part

_TESTS = ("-name", "-type", "-maxdepth")
_DEEPEST = 16


def find(shell: Shell, argv: Sequence[str]) -> None:
    """Only in a folder that holds files of the repository, and with the plainest tests."""
    root, *words = argv[1:] or ["."]
    tests = {}
    while len(words) > 1 and words[0] in _TESTS and words[0] not in tests:
        tests[words[0]], words = known(words[1]), words[2:]
    starts = words[:1] == ["-exec"] and words[-1] in (";", "+") and words.count("-exec") == 1
    if shell.find(root) is not Mark.FOLDER or not (
        starts or words in ([], ["-print"], ["-print0"])
    ):
        raise Unsupported
    found = list(_below(shell, root.rstrip("/"), number(tests.get("-maxdepth", str(_DEEPEST)))))
    if not any(is_tracked for _, _, is_tracked in found):
        raise Unsupported
    paths = [
        path
        for path, kind, _ in [(root, "d", True), *found]
        if tests.get("-type", kind) == kind and matches(last_part(path), tests.get("-name", "*"))
    ]
    for path in paths:
        if starts:
            started(shell, [word.replace("{}", path) for word in words[1:-1]] or [":"])
        else:
            shell.write(path + ("\0" if words == ["-print0"] else "\n"))


def _below(shell: Shell, folder: str, depth: int) -> Iterator[tuple[str, str, bool]]:
    """Each path, its letter for `-type`, and whether its text stands in the repository."""
    for name in (
        sorted(shell.disk.names(shell.state.files, shell.on_disk(folder))) if depth > 0 else ()
    ):
        shell.spend(1)
        entry = shell.find(path := f"{folder}/{name}")
        if entry is Mark.FOLDER:
            yield path, "d", False
            yield from _below(shell, path, min(depth, _DEEPEST) - 1)
        else:
            yield path, "f", isinstance(entry, File) and entry.origin is not None


def xargs(shell: Shell, argv: Sequence[str]) -> None:
    listed, command = leading_options(argv[1:], "-I -n -P -L -d")
    given = dict(listed)
    mark = given.get("-I") or ("{}" if "-i" in given or "-i{}" in given else "")
    if given.keys() - {"-I", "-i", "-i{}", "-n", "-P", "-r", "-t", "-0", "--no-run-if-empty"}:
        raise Unsupported
    hidden, table = masked(content(shell, "-").text)
    try:
        pieces = (
            hidden.split("\0" if "-0" in given else "\n")
            if mark or "-0" in given
            else shlex.split(hidden)
        )
    except ValueError as error:
        raise Unsupported from error
    items = [piece.translate(table) for piece in pieces if piece]
    shell.handle(len(hidden) * 10)
    size = 1 if mark else max(number(given.get("-n", "0")), 0) or len(items) or 1
    command = command or ["echo"]
    may_skip = mark or {"-r", "--no-run-if-empty"} & given.keys()
    for start in range(0, len(items) or not may_skip, size):
        batch = items[start : start + size]
        words = [word.replace(mark, batch[0]) for word in command] if mark else command + batch
        started(shell, words)
    shell.state.status = None if table else shell.state.status
