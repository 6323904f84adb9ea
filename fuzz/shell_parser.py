"""Fuzz the shell parser: `python fuzz/shell_parser.py [FOLDER]`.

Needs atheris. Any exception but a clear refusal is a bug, and so is a slow input.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["reviewbot.interpreter.shell"]):
    from reviewbot.interpreter.shell.limits import Unfollowable
    from reviewbot.interpreter.shell.parser import parse
    from reviewbot.location import Location
    from reviewbot.unknown import without_marks

WORDS = Path(__file__).with_name("shell.dict")


def one_input(data: bytes) -> None:
    with suppress(Unfollowable):
        parse(without_marks(data.decode(errors="replace")), Location("fuzz.sh", 1))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-timeout=5", f"-dict={WORDS}", *sys.argv[1:]], one_input)
    atheris.Fuzz()
