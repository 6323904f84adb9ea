"""`reviewbot doctor`."""

import os
from typing import Any

import click

from reviewbot.cli import local, options, output
from reviewbot.engine.finding import Status
from reviewbot.engine.verdict import Verdict
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.worktree import remote_name
from reviewbot.maintenance.doctor import diagnose
from reviewbot.report.json import SCHEMA, dumped, result_data
from reviewbot.report.text import results_text

_CONCLUSIONS = {
    Status.PASS: "reviewbot understands this repository.",
    Status.WARN: "reviewbot understands this repository, apart from the warnings above.",
    Status.FAIL: "reviewbot cannot judge this repository reliably.",
}


@click.command("doctor")
@options.local_commit
@options.formats("text", "json")
def command(format_name: str, **commit: Any) -> int:
    """Say whether reviewbot still understands the repository. Exits with 1 if it does not."""
    facts = local.commit_facts(**commit)
    _ = facts.target
    name = os.environ.get("GITHUB_REPOSITORY") or remote_name(GitRepository(commit["repo"]))
    results, ref = diagnose(facts, name), facts.head_tree.commit
    outcome = Verdict(ref, ref, results)
    if format_name == "json":
        checks = list(map(result_data, results))
        report = dumped({"schema": SCHEMA, "status": outcome.status, "ref": ref, "checks": checks})
    else:
        report = f"{results_text(results)}\n{_CONCLUSIONS[outcome.status]}\n"
    click.echo(report, nl=False)
    return output.exit_code(outcome)
