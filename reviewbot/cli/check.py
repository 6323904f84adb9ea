"""`reviewbot check`."""

from typing import Any

import click

from reviewbot.cli import local, options, output
from reviewbot.cli.untracked import name_untracked
from reviewbot.engine.run import run_checks


@click.command("check")
@options.local_change
@click.option("--staged", is_flag=True, help="Judge only what `git commit` would commit.")
@options.only
@options.verdict_format
def command(only: list[str] | None, format_name: str, **change: Any) -> None:
    """Judge a change in a local clone, without running any of its code.

    The rules come from the tip of --base, and --head is judged as merged into that tip. In a
    bare clone, --pr N without --head judges refs/pull/N/head.
    """
    if change["staged"] and change["head"]:
        raise click.UsageError("--staged does not go with --head")
    facts = local.local_facts(**change)
    verdict = run_checks(facts, only)
    if change["head"] is None:
        name_untracked(facts, change["repo"], change["staged"])
    output.finish(verdict, format_name)
