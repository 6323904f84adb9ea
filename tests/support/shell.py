"""Running a script of our own through the interpreter, in a container that holds nothing else."""

from dataclasses import dataclass, field
from functools import partial

from reviewbot.interpreter.shell.children import run_script
from reviewbot.interpreter.shell.files import Disk, File, Folder
from reviewbot.interpreter.shell.start import follow, make_shell
from reviewbot.interpreter.shell.state import EXPORTED, State, Variable
from reviewbot.location import Location
from tests.support.repo import tree_of

SCRIPT = "scripts/main.sh"


@dataclass
class Run:
    """Also the interpreter's world. The program `show` stands for a command of interest."""

    output: str = ""
    effects: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    error: Exception | None = None
    steps: int = 0

    def place(self):
        return "server"

    def record(self, shell, effect):
        self.effects.append(effect)

    def returned(self, shell, function):
        pass

    def intercept(self, shell, argv):
        if argv[0] == "show":
            self.shown.append(list(argv[1:]))
            shell.state.status = 0
        return argv[0] == "show"

    def targets(self, *kinds):
        return [effect.target for effect in self.effects if effect.kind in kinds]


def interpret(script, files=None):
    run, tree = Run(), tree_of({SCRIPT: script, **(files or {})})
    state = State({"PATH": Variable("/usr/bin", EXPORTED)}, "/repo", {"output": File("")})
    shell = make_shell(run, Disk([Folder("/repo", tree)]), state, Location(SCRIPT))
    shell.descriptors = {1: "output"}
    run.error = follow(shell, partial(run_script, shell, [SCRIPT]))
    run.output, run.steps = shell.state.files["output"].text, shell.steps
    return run
