"""The `reviewbot` command: finds the subcommand, and turns every failure into an exit code."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn, cast

import click

from reviewbot.cli.streams import reopened
from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.escape import printable, without_commands

REJECTED = 1
BAD_INPUT = 2
OUTAGE = 3
INTERRUPTED = 130

# Listed here so that `--help` imports none of them.
_COMMANDS = {
    "check": "Judge a change in a local clone.",
    "verify": "Judge a pull request on GitHub.",
    "explain": "Show what benchmark points launch, or how a change alters that.",
    "changelog": "Write the changelog entry for a change.",
    "cookbook": "Compare a config with the engine's cookbook, or document it there.",
    "draft": "Write a sign-off with what was verified filled in.",
    "waiver": "Start a waiver for the engine patches of a change.",
    "replay": "Judge a saved evidence bundle again, offline.",
    "audit": "Judge every config of a commit.",
    "backtest": "Judge merged pull requests from history.",
    "doctor": "Say whether reviewbot still understands the repository.",
    "init": "Install the merge gate in a repository.",
    "compare": "List our verdicts beside those of upstream's verifier.",
    "gate": "Handle a GitHub Actions event; the Action runs this.",
    "demo": "Judge a small example, rejected and then corrected.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return cast(click.Command, import_module(f"reviewbot.cli.{cmd_name}").command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 pass or warn, 1 rejected, 2 bad input, 3 an outside service failed.",
)
@click.version_option(package_name="reviewbot", message="reviewbot %(version)s")
def reviewbot() -> None:
    """Verify CODEOWNER sign-offs on InferenceX pull requests."""


def main(args: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    try:
        code = reviewbot.main(args, prog_name="reviewbot", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except ReviewbotError as error:
        _complain(str(error))
        return OUTAGE if isinstance(error, ServiceError) else BAD_INPUT
    except Exception as error:
        if os.environ.get("REVIEWBOT_DEBUG"):
            raise
        # Python's own exit code for a crash would read as "rejected".
        advice = "" if isinstance(error, OSError) else " REVIEWBOT_DEBUG=1 shows the traceback."
        _complain(f"{type(error).__name__}: {error}.{advice}")
        return BAD_INPUT
    return code if isinstance(code, int) else 0


def _complain(message: str) -> None:
    click.echo(without_commands(f"reviewbot: {printable(message)}"), err=True)


def run() -> NoReturn:
    sys.stdout, sys.stderr = (each and reopened(each) for each in (sys.stdout, sys.stderr))
    # A run builds many small objects and frees few, so frequent collections find nothing.
    gc.set_threshold(20_000, 200, 10)
    code = main()
    # Nor is there any point in looking for garbage as the process ends.
    gc.freeze()
    sys.exit(code)
