"""`reviewbot audit`."""

import re
from dataclasses import replace
from typing import IO, Any

import click

from reviewbot.benchmarks.changelog import matching
from reviewbot.cli import local, options, output
from reviewbot.cli.untracked import name_untracked
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Verdict
from reviewbot.errors import InputError, ReviewbotError
from reviewbot.evidence.tree import DIRTY
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import audit_only
from reviewbot.maintenance.baseline import only_new, read_baseline, with_codes
from reviewbot.maintenance.selection import only_about, owned_by
from reviewbot.text import counted


@click.command("audit")
@options.local_commit
@options.only
@click.option("--config", "keys", multiple=True, metavar="KEY", help="Only these; * is a wildcard.")
@click.option("--owner", metavar="LOGIN|ORG/TEAM", help="Only the configs of this CODEOWNER.")
@click.option(
    "--baseline",
    type=click.File("rb"),
    metavar="FILE",
    help="An earlier audit in JSON. Only what it lacks is reported.",
)
@options.verdict_format
def command(
    only: list[str] | None,
    keys: tuple[str, ...],
    owner: str | None,
    baseline: IO[bytes] | None,
    format_name: str,
    **commit: Any,
) -> None:
    """Judge every config of a commit as if it were submitted today."""
    known = baseline and read_baseline(baseline.read(), baseline.name)
    facts = local.commit_facts(**commit)
    if keys or owner is not None:
        configs = _chosen(facts, keys, owner)
        output.say(f"Auditing {len(configs):,} of {counted(len(facts.head.configs), 'config')}.")
        audit_only(facts, configs)
        verdict = only_about(run_checks(facts, only), facts, configs)
    else:
        verdict = run_checks(facts, only)
    if commit["ref"] is None:
        name_untracked(facts, commit["repo"])
    if known and not known.has_codes:
        output.say("The baseline has no codes, and is converted. Save a new one to spare that.")
        known = with_codes(known, _audit_at(known.head, facts, only) or verdict)
    output.finish(only_new(verdict, known) if known else verdict, format_name)


def _chosen(facts: Facts, keys: tuple[str, ...], owner: str | None) -> set[str]:
    configs = matching(keys, facts.head.configs) if keys else list(facts.head.configs)
    if owner is not None and not (configs := owned_by(facts, owner, configs)):
        which = "none of those configs" if keys else "no config"
        raise InputError(
            f"CODEOWNERS gives `{owner}` {which}. For a member of a team, name the team instead."
        )
    return set(configs)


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
