"""Redirections. Writing to a file is an effect, reported once the command has written."""

from collections.abc import Sequence

from reviewbot.interpreter.shell.context import Action, Input, Shell
from reviewbot.interpreter.shell.expansion import fields_of, text_of
from reviewbot.interpreter.shell.files import File
from reviewbot.interpreter.shell.syntax import Redirected, Redirection
from reviewbot.interpreter.shell.values import integer
from reviewbot.paths import absolute
from reviewbot.unknown import choices

_STANDARD = {"/dev/stdout": "1", "/dev/stderr": "2", "/dev/fd/1": "1", "/dev/fd/2": "2"}
_NO_FILES = ("/dev/null", "/dev/tty", "/dev/tcp/", "/dev/udp/")

_Descriptors = dict[int, str | Input]
# Each file opened for writing, and the length of what it already held.
_Opened = list[tuple[str, int]]


def run_redirected(shell: Shell, node: Redirected) -> None:
    redirected(shell, node.redirections, lambda: shell.run(node.body))


def redirected(
    shell: Shell, redirections: Sequence[Redirection], action: Action, lasting: bool = False
) -> None:
    before, where = shell.descriptors, shell.where
    descriptors = dict(before)
    opened: _Opened = []
    for redirection in redirections:
        _apply(shell, redirection, descriptors, opened)
    shell.descriptors = descriptors
    try:
        action()
    finally:
        shell.descriptors, shell.where = descriptors if lasting else before, where
        for path, length in opened:
            file = shell.state.files.get(shell.view.on_disk(path))
            text = file.text[length:] if isinstance(file, File) else ""
            for choice in choices(path):
                shell.report("write", shell.view.followed(choice), text)


def open_file(shell: Shell, path: str, appends: bool) -> int:
    """Make the file ready to be written to, and return the length of what stays in it."""
    old = shell.content(path) if appends else None
    kept = File(old.text, old.origin) if old and shell.find(path) else File("")
    shell.state.files[shell.on_disk(path)] = kept
    return len(kept.text)


def _apply(
    shell: Shell, redirection: Redirection, descriptors: _Descriptors, opened: _Opened
) -> None:
    sign, word = redirection.operator, redirection.target
    number = int(sign[0] != "<") if redirection.descriptor is None else redirection.descriptor
    if sign.startswith("<<"):
        descriptors[number] = Input(text_of(shell, word) + "\n" * (sign == "<<<"), word.at)
        return
    target = " ".join(fields_of(shell, [word]))
    if sign == "<":
        content = shell.content(target)
        descriptors[number] = Input(content.text, content.origin)
        return
    other = integer(target) if sign[-1] == "&" else integer(_STANDARD.get(target, ""))
    sink: str | Input = ""
    if other is not None:
        sink = descriptors.get(other, "")
    elif target not in ("", "-") and not target.startswith(_NO_FILES):
        path = absolute(target, shell.state.cwd)
        opened.append((path, open_file(shell, path, sign.endswith(">>") or sign == "<>")))
        sink = shell.view.on_disk(path)
    descriptors[number] = sink
    if sign[0] == "&":
        descriptors[2] = sink
