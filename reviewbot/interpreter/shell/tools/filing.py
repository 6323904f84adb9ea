"""Programs that make, copy and remove files."""

import re
from collections.abc import Sequence

from reviewbot.interpreter.effects.options import parse_options
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.files import Copy, File, Mark
from reviewbot.interpreter.shell.patterns import Unsupported
from reviewbot.interpreter.shell.redirection import open_file
from reviewbot.interpreter.shell.tools.common import content, options
from reviewbot.interpreter.shell.variables import scalar
from reviewbot.paths import absolute, is_under, last_part, split_last
from reviewbot.unknown import choices, unknown

_VALUED = "-t -m -o -g -e --target-directory --exclude --include"


def mkdir(shell: Shell, argv: Sequence[str]) -> None:
    for path in parse_options(argv[1:], "-m").operands:
        shell.state.files[shell.on_disk(path)] = _as_folder(shell, shell.on_disk(path))


def _as_folder(shell: Shell, path: str) -> File | Copy | Mark:
    entry = shell.state.files.get(path)
    return entry if isinstance(entry, Copy | File) else Mark.FOLDER


def mktemp(shell: Shell, argv: Sequence[str]) -> None:
    words = parse_options(argv[1:], "-p --suffix")
    shell.temporaries += 1
    name = re.sub("XXX+", f"mktemp{shell.temporaries}", (*words.operands, "XXX")[0], count=1)
    folder = words.value("-p", "--tmpdir") or scalar(shell, "TMPDIR") or "/tmp"
    in_folder = not words.operands or words.has("-p", "-t", "--tmpdir")
    path = (f"{folder}/{name}" if in_folder else name) + words.value("--suffix")
    is_folder = words.has("-d", "--directory")
    shell.state.files[shell.on_disk(path)] = Mark.FOLDER if is_folder else File("")
    shell.write(f"{path}\n")


def touch(shell: Shell, argv: Sequence[str]) -> None:
    for path in options(argv).operands:
        if shell.find(path) is not Mark.FOLDER:
            open_file(shell, path, appends=True)


def tee(shell: Shell, argv: Sequence[str]) -> None:
    words, given = options(argv, "-a -i --append"), content(shell, "-")
    descriptors = shell.descriptors
    for path in words.operands:
        if not path.startswith("/dev/"):
            open_file(shell, path, words.has("-a", "--append"))
            shell.descriptors = {1: shell.on_disk(path)}
            shell.write(given.text, given.origin)
            shell.descriptors = descriptors
    shell.write(given.text, given.origin)


def remove(shell: Shell, argv: Sequence[str]) -> None:
    for path in parse_options(argv[1:]).operands:
        if path:
            _remove(shell, shell.on_disk(path))


def _remove(shell: Shell, path: str) -> None:
    files = shell.state.files
    shell.handle(len(files))
    for below in [each for each in files if is_under(each, path)]:
        del files[below]
    files[path] = Mark.REMOVED


def copy(shell: Shell, argv: Sequence[str]) -> None:
    """`cp`, `mv`, `install`, `rsync` and Slurm's `sbcast`."""
    program, words = last_part(argv[0]), parse_options(argv[1:], _VALUED)
    folder = "" if program == "rsync" else words.value("-t", "--target-directory")
    if len(words.operands) < (1 if folder else 2):
        raise Unsupported
    *sources, destination = (*words.operands, folder) if folder else words.operands
    is_folder = folder or len(sources) > 1 or destination.endswith("/")
    into = not words.has("-T") and (is_folder or shell.find(destination) is Mark.FOLDER)
    for source in sources:
        whole = source.endswith("/.") or (program == "rsync" and source.endswith("/"))
        target = (
            f"{destination.rstrip('/')}/{last_part(source)}" if into and not whole else destination
        )
        _copy(shell, source, target)
        if program == "mv" and isinstance(shell.find(source), File):
            _remove(shell, shell.on_disk(source))


def _copy(shell: Shell, source: str, target: str) -> None:
    files, origin, path = shell.state.files, shell.on_disk(source), shell.on_disk(target)
    found = shell.find(source)
    if found is Mark.ABSENT:
        shell.message, shell.state.status = f"cp: `{source}` does not exist", 1
    elif found is Mark.FOLDER:
        shell.spend(len(files) // 10)
        for below in [each for each in files if each.startswith(path + "/")]:
            if isinstance(shell.disk.find(files, origin + below[len(path) :]), File):
                del files[below]
        old = files.get(path)
        files[path] = Copy((origin, *(old.sources if isinstance(old, Copy) else ())))
    elif isinstance(found, File) or len(choices(source)) > 1:
        text = shell.content(source)
        files[path] = File(text.text, text.origin)
    else:
        files[path] = File(unknown(f"a copy of {source}"), certain=False)
        shell.state.status = None


def link(shell: Shell, argv: Sequence[str]) -> None:
    words = parse_options(argv[1:])
    if len(words.operands) != 2:
        raise Unsupported
    source, name = words.operands
    if not words.has("-n", "-T") and (name.endswith("/") or shell.find(name) is Mark.FOLDER):
        name = f"{name.rstrip('/')}/{last_part(source)}"
    path = absolute(name, shell.state.cwd)
    target = absolute(source, split_last(path)[0] if words.has("-s") else shell.state.cwd)
    # The copy is for other containers, which do not share this one's links.
    shell.view.links.pop(path, None)
    _copy(shell, target, path)
    shell.handle(len(shell.view.links) * 20)
    shell.view.links[path] = shell.view.followed(target)
    shell.state.status = 0


def tar(shell: Shell, argv: Sequence[str]) -> None:
    """An archive of a whole folder is a copy of it."""
    words = parse_options(argv[1:], "-f -C --file --directory --exclude")
    archive, folder = words.value("-f", "--file"), words.value("-C", "--directory") or "."
    if archive not in ("", "-") and words.has("-c") and words.operands == (".",):
        shell.state.files[shell.on_disk(archive)] = Copy((shell.on_disk(folder),))
    elif archive and words.has("-x") and shell.find(archive) is Mark.FOLDER:
        _copy(shell, archive, folder)
    else:
        raise Unsupported
