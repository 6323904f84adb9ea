"""Fuzz the shell interpreter: `python fuzz/shell_interpreter.py [FOLDER]`.

Needs atheris. The scripts are only interpreted, never run. Any exception is a bug, and so is a slow
input.
"""

import sys
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["reviewbot.launch"]):
    from reviewbot.interpreter.shell.children import run_script
    from reviewbot.interpreter.shell.files import Disk, File
    from reviewbot.interpreter.shell.start import follow, make_shell
    from reviewbot.interpreter.shell.state import State
    from reviewbot.launch.bash_launchers.host import Host
    from reviewbot.location import Location
    from reviewbot.policy.load import shipped_policy
    from reviewbot.unknown import without_marks

WORDS = Path(__file__).with_name("shell.dict")
POLICY = shipped_policy().scripts
START = Location("fuzz.sh", 1)
# Values of each kind, so that short inputs reach the code for arrays, choices and unknowns.
PRELUDE = "s='x y' n=3 a=(p 'q r') u=$(probe); probe && c=1 || c=2; f() { echo \"$@\"; }\n"


def one_input(data: bytes) -> None:
    script = File(PRELUDE + without_marks(data.decode(errors="replace")), START)
    state = State({}, "/", {"/fuzz.sh": script, "output": File("")})
    shell = make_shell(Host(POLICY), Disk([]), state, START)
    shell.descriptors = {1: "output"}
    follow(shell, partial(run_script, shell, ["/fuzz.sh"]))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-timeout=25", f"-dict={WORDS}", *sys.argv[1:]], one_input)
    atheris.Fuzz()
