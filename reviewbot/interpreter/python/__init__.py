"""Inline and helper Python, read with `ast` and never executed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from reviewbot.effect import Effect
from reviewbot.interpreter.effects import installers
from reviewbot.interpreter.effects.model import Command, Script
from reviewbot.interpreter.python.evaluator import Evaluator, Jump
from reviewbot.interpreter.python.memo import ProgramOutcome, outcome_of
from reviewbot.interpreter.python.process import PythonProcess
from reviewbot.interpreter.python.values import PastLimit, Raised, Scope
from reviewbot.interpreter.python.world import PythonLibrary
from reviewbot.paths import absolute, last_part, split_last
from reviewbot.unknown import choices, is_known

_CODE_OPTION = re.compile(r"-[bBdEiIOqsSuvP]*([cm])(.*)", re.DOTALL)
# Modules that are another program under a longer name.
_PROGRAM_MODULES = {
    "huggingface_hub.commands.huggingface_cli": "hf",
    "uv": "uv",
    "venv": "virtualenv",
    "virtualenv": "virtualenv",
    "build": "make",
}


def python_effects(command: Command) -> Iterator[Effect | Command]:
    """The effects of a `python` command, and the commands that it starts."""
    form, subject, arguments = _invocation(command.argv[1:])
    environment = installers.environment_of(command.argv[0], command)
    if form == "m" and subject == "pip":
        yield from installers.pip_with(command, arguments, environment)
    elif form == "m" and subject in _PROGRAM_MODULES:
        yield replace(command, argv=(_PROGRAM_MODULES[subject], *arguments))
    elif form == "m" and subject in ("zipfile", "tarfile") and "-e" in arguments:
        yield command.effect("write", absolute(arguments[-1], command.cwd))
    elif form == "file" and last_part(subject) == "setup.py":
        folder = split_last(absolute(subject, command.cwd))[0]
        installs = {"install", "develop"} & set(arguments)
        yield command.effect("install" if installs else "build", folder, into=environment)
    elif outcome := outcome_of(command, _followed):
        yield from outcome.results
    elif form == "m":
        yield replace(command, argv=(f"python -m {subject}", *arguments))


def python_output(command: Command) -> str | None:
    """What the command prints, or None when that cannot be told. Parts of it may be unknown."""
    outcome = outcome_of(command, _followed)
    return outcome.output if outcome else None


def _invocation(words: Sequence[str]) -> tuple[str, str, Sequence[str]]:
    """`c`, `m`, `file`, `stdin` or nothing; the code, module or file; and its arguments."""
    for index, word in enumerate(words):
        rest = words[index + 1 :]
        if option := _CODE_OPTION.fullmatch(word):
            return (
                (option[1], option[2], rest)
                if option[2]
                else (option[1], "".join(rest[:1]), rest[1:])
            )
        if word in ("-", "/dev/stdin"):
            return "stdin", "-", rest
        if word in ("-V", "--version", "-h", "--help"):
            return "", "", ()
        if not word.startswith("-") and words[max(index - 1, 0)] not in ("-W", "-X"):
            return "file", word, rest
    return "stdin", "", ()


def _followed(command: Command) -> ProgramOutcome | None:
    """None for a module of the image, or when no code is run."""
    form, subject, arguments = _invocation(command.argv[1:])
    name = "-c" if form == "c" else subject
    process = PythonProcess(
        command, [name, *arguments], lambda made: Evaluator(PythonLibrary(made))
    )
    if form == "m" and is_known(subject):
        subject = process.find_module(subject, "__main__.py") or ""
    if not form or (form == "m" and not subject):
        return None
    try:
        with suppress(Raised, Jump):
            _run(process, form, subject)
    except PastLimit as limit:
        process.cannot_read(f"Python code that passes the limit: {limit}")
    except RecursionError:
        process.cannot_read("Python code that is nested too deeply")
    results = {id(result): result for result in process.results}.values()
    output = None if process.output is None else "".join(process.output)
    return ProgramOutcome(tuple(results), output, process.reads_environment)


def _run(process: PythonProcess, form: str, subject: str) -> None:
    command, main = process.command, Scope({"__name__": "__main__"})
    if form == "c":
        process.run(Script(subject, command.where), main)
    elif form != "stdin":
        for path in choices(subject):
            process.run_file(absolute(path, command.cwd))
    elif command.stdin:
        process.run(command.stdin, main)
    else:
        process.cannot_read("Python code on standard input")
