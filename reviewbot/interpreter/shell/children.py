"""Running further shell code: `eval`, `source`, `bash` and executable scripts."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.shell.context import Action, Left, Shell
from reviewbot.interpreter.shell.expansion import split_fields
from reviewbot.interpreter.shell.files import File, Mark
from reviewbot.interpreter.shell.parser import parse
from reviewbot.interpreter.shell.processes import in_child
from reviewbot.interpreter.shell.state import EXPORTED, State, Variables, exported
from reviewbot.interpreter.shell.values import is_wholly_unknown, masked, written
from reviewbot.interpreter.shell.variables import lookup, scalar, store
from reviewbot.paths import absolute, last_part, split_last
from reviewbot.unknown import OPEN, PART, choices, expressions, is_known, unknown

OPTION_NAMES = {"a": "allexport", "e": "errexit", "f": "noglob", "n": "noexec", "u": "nounset"}

_URL = re.compile(r"""\w{2,9}://[^\s'"()|;]+""")
# Unknown text that is more than a fact of the machine: someone chose it, and it may be code.
_FETCHED = re.compile(r"\b(?:curl|wget|base64|xxd|openssl|gunzip|zcat|git show)\b")
_SYNTAX = re.compile(r"""[;&|<>$`\n'"\\]""")
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]*)?)?(\S+)")
_SHELL_NAMES = ("bash", "sh", "dash", "zsh", "ksh")


def run_text(shell: Shell, code: Script, label: str) -> None:
    """Run code in the current shell. What cannot be read of it is an opaque effect."""
    text = code.text
    if OPEN in text:
        parts = [found[0] for found in PART.finditer(text)]
        options = (masked(option)[0] for part in parts for option in choices(part))
        if len(texts := choices(text)) > 1 and (
            is_wholly_unknown(text) or any(map(_SYNTAX.search, options))
        ):
            shell.branch([partial(run_text, shell, Script(t, code.origin), label) for t in texts])
            return
        made_by = " ".join(expressions(text))
        if is_wholly_unknown(text) or _FETCHED.search(made_by):
            url = _URL.search(made_by)
            shell.report("opaque", label or text.strip(), text, url[0] if url else "")
        if is_wholly_unknown(text):
            _unknown_outcome(shell, text)
            return
    kept = shell.via, shell.evaluated, shell.where
    shell.via, shell.evaluated = shell.deeper(), (text, *shell.evaluated)
    if code.origin is None or code.origin.line != 1:
        shell.spend(len(text) // 40)
    try:
        shell.run(parse(str(text), code.origin))
    finally:
        shell.via, shell.evaluated = kept[:2]
    shell.where = kept[2]


def run_returnable(shell: Shell, body: Action, unwind: Callable[[State], None]) -> None:
    """Run a function's body or a sourced file, and join the ways in which it returns."""
    certain, since = shell.state.certain, len(shell.parked)
    try:
        body()
        ends = [shell.state]
    except Left:
        ends = []
    ends += shell.collect(since, "return")[::-1]
    if len(ends) > 1 and not shell.tested:
        # Under `set -e` a failure ends the script, so nothing of it reaches the next command.
        ends = [e for e in ends if not (e.status and "errexit" in e.options)] or ends
    for end in ends:
        unwind(end)
    shell.rejoin(ends, certain, since)


def evaluate(shell: Shell, argv: Sequence[str]) -> None:
    shell.handle(sum(map(len, argv)))
    run_text(shell, Script(written(" ".join(argv[1:]), None, argv[1:]), None), "")


def source(shell: Shell, argv: Sequence[str]) -> None:
    paths = choices(argv[1]) if len(argv) > 1 else ()
    shell.branch([partial(_source, shell, path, argv[2:]) for path in paths] or [lambda: None])


def bash(shell: Shell, argv: Sequence[str]) -> None:
    letters, options, words = "", set[str](), list(argv[1:])
    while words and words[0][:1] in ("-", "+") and words[0]:
        option = words.pop(0)
        letters += option[1:] if option[0] == "-" and not option.startswith("--") else ""
        if words and (
            option in ("--rcfile", "--init-file") or re.fullmatch(r"[-+]\w*[oO]", option)
        ):
            options.add(words.pop(0))
    options.update(OPTION_NAMES[letter] for letter in letters if letter in OPTION_NAMES)
    if "noexec" in options or "--version" in argv[:2]:
        _unknown_outcome(shell, " ".join(argv))
    elif "c" in letters and words:
        run = partial(run_text, shell, Script(words[0], None), "")
        new_shell(shell, run, words[1:] or ["bash"], options)
    elif words and "s" not in letters:
        scripts = ([path, *words[1:]] for path in choices(words[0]))
        shell.branch([partial(run_script, shell, script, options) for script in scripts])
    else:
        run = partial(run_text, shell, shell.read_input(), "")
        new_shell(shell, run, ["bash", *words], options)


def run_script(shell: Shell, argv: Sequence[str], options: Iterable[str] = ()) -> None:
    """Run the file `argv[0]` in a new shell."""
    found = shell.find(argv[0])
    shell.scripts.append(found.origin.path if isinstance(found, File) and found.origin else argv[0])
    new_shell(shell, partial(_run_file, shell, argv[0], found), argv, options)


def run_executable(shell: Shell, argv: Sequence[str]) -> bool:
    """Run the program if it is a script that can be read."""
    path = argv[0] if "/" in argv[0] else on_path(shell, argv[0])
    found = shell.find(path) if path else None
    if found is Mark.ABSENT:
        run_script(shell, argv)
        return True
    if not path or not isinstance(found, File) or "\0" in found.text:
        return False
    if not any(not is_wholly_unknown(text) for text in choices(found.text)):
        return False
    shebang = _SHEBANG.match(found.text)
    interpreter = last_part(shebang[1]) if shebang else "bash"
    if interpreter in _SHELL_NAMES:
        run_script(shell, [path, *argv[1:]])
    else:
        started(shell, [interpreter, path, *argv[1:]])
    return True


def started(shell: Shell, argv: Sequence[str], state: State | None = None) -> None:
    """Run a command as another program starts it."""
    via = shell.via
    shell.spend(1)
    shell.via = shell.deeper()
    in_child(shell, partial(shell.start, shell, argv), state)
    shell.via = via


def fresh_state(shell: Shell, variables: Variables | None = None, cwd: str = "") -> State:
    """What a new process inherits."""
    state = shell.state
    variables = exported(state.variables) if variables is None else variables
    functions = {n: f for n, f in state.functions.items() if f"BASH_FUNC_{n}%%" in variables}
    files = state.files.copy()
    return State(variables, cwd or state.cwd, files, functions=functions, certain=state.certain)


def new_shell(
    shell: Shell, action: Callable[[], None], argv: Sequence[str], options: Iterable[str] = ()
) -> None:
    def run() -> None:
        if startup := scalar(shell, "BASH_ENV"):
            source(shell, ["source", startup])
        action()

    state = fresh_state(shell)
    state.arguments, state.options = tuple(argv[1:]), frozenset(options)
    kept = shell.name, shell.sources, shell.callers, shell.tested
    shell.name, shell.sources, shell.callers, shell.tested = argv[0], (argv[0],), (), False
    in_child(shell, run, state)
    shell.name, shell.sources, shell.callers, shell.tested = kept


def _source(shell: Shell, path: str, arguments: Sequence[str]) -> None:
    found = shell.find(path)
    folder, name = split_last(absolute(path, shell.state.cwd))
    is_read = isinstance(found, File) and not is_wholly_unknown(found.text)
    if name == "activate" and last_part(folder) == "bin" and not is_read:
        store(shell, "VIRTUAL_ENV", split_last(folder)[0], EXPORTED)
        store(shell, "PATH", f"{folder}:{scalar(shell, 'PATH') or ''}", EXPORTED)
        shell.state.status = 0
        return
    sources, before = shell.sources, shell.state.arguments
    shell.sources, shell.state.arguments = (path, *sources), tuple(arguments) or before

    def unwind(end: State) -> None:
        end.arguments = before if arguments else end.arguments

    try:
        run_returnable(shell, partial(_run_file, shell, path, found), unwind)
    finally:
        shell.sources = sources


def _run_file(shell: Shell, path: str, found: File | Mark | None) -> None:
    target = absolute(path, shell.state.cwd)
    if isinstance(found, File):
        run_text(shell, Script(found.text, found.origin), target)
    elif found is Mark.ABSENT:
        shell.failure = shell.failure or (f"`{path}` does not exist", shell.where)
        shell.state.status = 127
    else:
        # Nothing here wrote it, so a known path leads to a file of the image or of the machine.
        is_own = is_known(target) and found is None and shell.view.is_private(target)
        shell.report("run" if is_own else "opaque", target)
        _unknown_outcome(shell, path)


def _unknown_outcome(shell: Shell, code: str) -> None:
    shell.write(unknown(f"$({code})"))
    shell.state.status = None


def on_path(shell: Shell, name: str) -> str | None:
    """A file of that name in a folder that a script has added to `PATH`."""
    value, _, changed_at = lookup(shell, "PATH")
    if not changed_at or not isinstance(value, str):
        return None
    paths = (
        f"{folder}/{name}" for option in choices(value) for folder in split_fields(option, ":")
    )
    found = (
        (path, shell.find(path)) for path in paths if not is_wholly_unknown(path[: -len(name) - 1])
    )
    return next(
        (p for p, f in found if isinstance(f, File) and not is_wholly_unknown(f.text)), None
    )


SHELLS = dict.fromkeys(_SHELL_NAMES, bash)
