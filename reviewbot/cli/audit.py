"""`reviewbot audit`."""

import re
from dataclasses import replace
from typing import IO, Any

import click

from reviewbot.cli import local, options, output
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Verdict
from reviewbot.errors import ReviewbotError
from reviewbot.evidence.worktree import DIRTY
from reviewbot.facts.core import Facts
from reviewbot.maintenance.baseline import only_new, read_baseline, with_codes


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
    facts = local.commit_facts(**commit)
    verdict = run_checks(facts, only)
    if known and not known.has_codes:
        output.say("The baseline has no codes, and is converted. Save a new one to spare that.")
        known = with_codes(known, _audit_at(known.head, facts, only) or verdict)
    output.finish(only_new(verdict, known) if known else verdict, format_name)


def _audit_at(commit: str, facts: Facts, only: list[str] | None) -> Verdict | None:
    """None for the commit that is being audited, and for one that the clone lacks."""
    commit = commit.removesuffix(DIRTY)
    if not re.fullmatch("[0-9a-f]{40,64}", commit) or commit == facts.head_tree.commit:
        return None
    try:
        tree = facts.repository.tree(commit)
    except ReviewbotError:
        output.say(f"The clone lacks its commit, {commit[:12]}, so edits are told by file alone.")
        return None
    return run_checks(replace(facts, target_tree=tree, base_tree=tree, head_tree=tree), only)
