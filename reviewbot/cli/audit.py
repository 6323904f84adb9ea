"""`reviewbot audit`."""

from typing import IO, Any

import click

from reviewbot.cli import options
from reviewbot.engine.baseline import only_new, read_baseline
from reviewbot.engine.run import run_checks


@click.command("audit")
@options.local_commit
@options.only
@click.option(
    "--baseline",
    type=click.File("rb"),
    metavar="FILE",
    help="An earlier audit in JSON. Only what it lacks is reported.",
)
@options.verdict_format
def command(
    only: list[str] | None, baseline: IO[bytes] | None, format_name: str, **commit: Any
) -> None:
    """Judge every config of a commit as if it were submitted today."""
    known = baseline and read_baseline(baseline.read(), baseline.name)
    facts = options.commit_facts(**commit)
    verdict = run_checks(facts, only)
    options.finish(only_new(verdict, known) if known else verdict, format_name)
