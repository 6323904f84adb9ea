"""What commands print, and the exit code that goes with it."""

from collections.abc import Sequence
from typing import NoReturn

import click

from reviewbot.cli.main import OUTAGE, REJECTED
from reviewbot.engine.finding import Status
from reviewbot.engine.steps import Step
from reviewbot.engine.verdict import Verdict
from reviewbot.escape import printable, without_commands
from reviewbot.report.formats import render


def say(progress: str) -> None:
    """A line for standard error, which leaves the report on standard output alone."""
    click.echo(without_commands(printable(progress)), err=True)


def exit_code(verdict: Verdict) -> int:
    if verdict.status is not Status.FAIL:
        return 0
    return OUTAGE if verdict.is_outage else REJECTED


def finish(verdict: Verdict, format_name: str, steps: Sequence[Step] = ()) -> NoReturn:
    """Print the verdict, and leave with its exit code."""
    click.echo(render(verdict, format_name, steps), nl=False)
    raise click.exceptions.Exit(exit_code(verdict))
