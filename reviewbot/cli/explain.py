"""`reviewbot explain`."""

from collections.abc import Sequence
from typing import Any

import click

from reviewbot.benchmarks.changelog import matching
from reviewbot.benchmarks.master import BrokenConfig
from reviewbot.cli import local, options, output
from reviewbot.cli.untracked import name_untracked
from reviewbot.errors import InputError
from reviewbot.escape import without_commands
from reviewbot.facts.core import Facts
from reviewbot.facts.files import untraced_files
from reviewbot.facts.scope import launch_changes
from reviewbot.launch.diff import ConfigChange, compare
from reviewbot.report.changes import changes_list, changes_text
from reviewbot.report.json import SCHEMA, Json, change_data, dumped
from reviewbot.report.launches import launches_text, resolution_data


@click.command("explain")
@options.together(options.repo, options.ref, options.base, options.head, options.rules)
@click.option("--config", "keys", multiple=True, metavar="KEY", help="Only these; * is a wildcard.")
@click.option("--point", metavar="WORDS", help="Only points with these words, such as 'tp8 c64'.")
@options.formats("text", "json", "markdown")
def command(
    ref: str | None,
    base: str | None,
    head: str | None,
    keys: tuple[str, ...],
    point: str | None,
    format_name: str,
    **rest: Any,
) -> None:
    """Show what benchmark points launch, as commands that can be pasted into a shell.

    With --base or --head, show how a change alters the launches instead.
    """
    if not (base or head):
        if format_name == "markdown":
            raise click.UsageError("--format markdown needs --base or --head")
        facts = local.commit_facts(ref=ref, **rest)
        report = _launches(facts, keys, point, format_name)
    elif ref or point:
        raise click.UsageError("--ref and --point do not go with --base or --head")
    else:
        facts = local.local_facts(base=base, head=head, **rest)
        report = _changes(facts, keys, format_name)
    if not (ref or head):
        name_untracked(facts, rest["repo"])
    click.echo(report, nl=False)


def _launches(facts: Facts, keys: Sequence[str], words: str | None, format_name: str) -> str:
    snapshot = facts.head
    configs = matching(keys, snapshot.configs) if keys else list(snapshot.configs)
    problems = [
        problem
        for problem in snapshot.problems
        if not isinstance(problem, BrokenConfig) or not keys or problem.config in configs
    ]
    points = [point for config in configs for point in snapshot.points_of(config)]
    if problems and not points:
        raise problems[0]
    for problem in problems:
        output.say(f"Left out: {problem}")
    if words:
        wanted = set(words.split())
        points = [
            point
            for point in points
            if wanted <= {*point.label.split(), *(f"c{conc}" for conc in point.concurrencies)}
        ]
        if not points:
            raise InputError(f"no point's label has the words `{words}`")
    resolutions = list(map(snapshot.resolve, points))
    if format_name == "text":
        return launches_text(resolutions, facts.policy)
    listing = [resolution_data(each, facts.policy) for each in resolutions]
    document = {"schema": SCHEMA, "ref": facts.head_tree.commit, "points": listing}
    return dumped(document | {"problems": list(map(str, problems))}, indent=None)


def _changes(facts: Facts, keys: Sequence[str], format_name: str) -> str:
    if keys:
        known = dict.fromkeys([*facts.head.configs, *facts.base.configs])
        changes = compare(facts.base, facts.head, matching(keys, known))
    else:
        changes = launch_changes(facts)
    untraced = list(untraced_files(facts))
    for path in untraced:
        output.say(f"No benchmark point was traced to {path}.")
    if format_name == "text":
        return changes_text(changes)
    if format_name == "markdown":
        return without_commands(changes_list(changes) or "No launch changes.") + "\n"
    commits = {"base": facts.base_tree.commit, "head": facts.head_tree.commit}
    listing = list(map(_change_data, changes))
    return dumped({"schema": SCHEMA, **commits, "changes": listing, "untraced": untraced})


def _change_data(change: ConfigChange) -> Json:
    """`added` and `removed` also hold the runs that only have another label or key."""
    relabelled = [
        {"config": step.then.point.config, "before": step.then.label, "after": step.now.label}
        for step in change.steps
        if step.then and step.now in change.added
    ]
    return change_data(change) | {"relabelled": relabelled}
