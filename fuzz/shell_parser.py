"""Fuzz the shell parser: `python fuzz/shell_parser.py [FOLDER]`.

Needs atheris. Any exception but a clear refusal is a bug, and so is a slow input.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["reviewbot.launch.shell"]):
    from reviewbot.launch.shell.limits import Unfollowable
    from reviewbot.launch.shell.parser import parse
    from reviewbot.launch.unknown import without_marks
    from reviewbot.location import Location

WORDS = Path(__file__).with_name("shell.dict")


def one_input(data: bytes) -> None:
    with suppress(Unfollowable):
        parse(without_marks(data.decode(errors="replace")), Location("fuzz.sh", 1))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-timeout=5", f"-dict={WORDS}", *sys.argv[1:]], one_input)
    atheris.Fuzz()
