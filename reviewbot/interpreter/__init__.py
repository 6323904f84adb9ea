"""Bash and Python, read without running them. Other packages import from this module alone."""

from reviewbot.interpreter.effects.installers import SYSTEM_INSTALLERS
from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.effects.options import parse_options
from reviewbot.interpreter.meaning import python_meaning, shell_meaning
from reviewbot.interpreter.shell.children import fresh_state, run_script, run_text, started
from reviewbot.interpreter.shell.context import Shell, World
from reviewbot.interpreter.shell.expansion import split_fields
from reviewbot.interpreter.shell.files import Disk, File, Folder, Overlay, View
from reviewbot.interpreter.shell.limits import Unfollowable, past
from reviewbot.interpreter.shell.parser import parse
from reviewbot.interpreter.shell.patterns import Unsupported
from reviewbot.interpreter.shell.programs import run_program
from reviewbot.interpreter.shell.start import follow, make_shell
from reviewbot.interpreter.shell.state import (
    EVERY_NAME,
    EXPORTED,
    Environment,
    NotedVariables,
    State,
    Variable,
    Variables,
    exported,
)
from reviewbot.interpreter.shell.syntax import Block, Function, Node
from reviewbot.interpreter.shell.tools.sed import Invocation, edited, invocation
from reviewbot.interpreter.shell.values import (
    WORD_BREAK,
    Spread,
    Written,
    integer,
    masked,
    place_of,
)
from reviewbot.interpreter.shell.wrappers import leading_options

__all__ = [
    "EVERY_NAME",
    "EXPORTED",
    "SYSTEM_INSTALLERS",
    "WORD_BREAK",
    "Block",
    "Disk",
    "Environment",
    "File",
    "Folder",
    "Function",
    "Invocation",
    "Node",
    "NotedVariables",
    "Overlay",
    "Script",
    "Shell",
    "Spread",
    "State",
    "Unfollowable",
    "Unsupported",
    "Variable",
    "Variables",
    "View",
    "World",
    "Written",
    "edited",
    "exported",
    "follow",
    "fresh_state",
    "integer",
    "invocation",
    "leading_options",
    "make_shell",
    "masked",
    "parse",
    "parse_options",
    "past",
    "place_of",
    "python_meaning",
    "run_program",
    "run_script",
    "run_text",
    "shell_meaning",
    "split_fields",
    "started",
]  # fmt: skip
