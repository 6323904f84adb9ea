"""`reviewbot backtest`."""

import gc
from dataclasses import replace
from datetime import date

import click

from reviewbot.cli import options, output
from reviewbot.engine.registry import selected_ids
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.history import Merge, merges, require_history, source_as_of
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.worktree import default_branch
from reviewbot.facts.core import Facts
from reviewbot.maintenance.backtest import Replayed, judged, judged_next
from reviewbot.policy.load import load_policy
from reviewbot.progress import tracked
from reviewbot.report.backtest import backtest_json, backtest_text

# Neighbours in history share most files, but a whole history does not fit in memory.
_MERGES_KEPT = 20


@click.command("backtest")
@options.repo
@click.option("--ref", metavar="REF", help="The branch. Default: the default branch.")
@click.option("--since", required=True, callback=options.to_day, metavar="YYYY-MM-DD")
@click.option("--until", callback=options.to_day, metavar="YYYY-MM-DD")
@click.option("--policy", metavar="NAME|FILE", help="A second policy, to compare verdicts with.")
@click.option(
    "--as-of",
    callback=options.to_day,
    metavar="YYYY-MM-DD",
    help="Apply the rules of this day; with --policy, to that policy alone.",
)
@options.together(options.only, options.offline, options.sources, options.formats("text", "json"))
def command(
    repo: str,
    ref: str | None,
    since: date,
    until: date | None,
    policy: str | None,
    as_of: date | None,
    only: list[str] | None,
    offline: bool,
    sources: options.Sources,
    format_name: str,
) -> None:
    """Judge the pull requests merged since a day, each under the rules of its own day.

    Git holds no sign-offs and no runs, so the checks that need them are skipped.
    """
    repository = GitRepository(repo)
    branch = ref or default_branch(repository)
    tip = repository.resolve(branch)
    if ref is None:
        output.say(f"Branch: {branch} at {tip[:9]}. Name another with --ref.")
    require_history(repository, tip, since)
    read_tip = repository.tree(tip).read
    candidate = load_policy(policy, read_tip) if policy else None
    selected_ids(candidate or load_policy(None, read_tip), only)
    history = [m for m in merges(repository, tip, since) if m.when.date() <= (until or date.max)]
    replays, known = [], None
    for index, merge in enumerate(tracked(history, "Judging pull requests")):
        if index % _MERGES_KEPT == 0:
            repository.forget()
            gc.collect()
        facts = _facts(repository, merge, Outside(offline, sources))
        chosen = replace(facts, policy=candidate or facts.policy, as_of=as_of or facts.as_of)
        # A check that only the second policy has cannot run under the first.
        first = only and [name for name in only if name in selected_ids(facts.policy)]
        actual, known = judged_next(facts if candidate else chosen, first, known)
        replays.append(Replayed(merge, actual, judged(chosen, only) if candidate else None))
        # Facts refer back to themselves, and would otherwise wait long for the collector.
        for each in (facts, chosen):
            each.memo.clear()
    render = backtest_json if format_name == "json" else backtest_text
    click.echo(render(replays), nl=False)


def _facts(repository: GitRepository, merge: Merge, outside: Outside) -> Facts:
    base, head = repository.tree(merge.parent), repository.tree(merge.commit)
    sources = {name: source_as_of(each, merge.when) for name, each in outside.sources.items()}
    return Facts(
        policy=load_policy(None, base.read),
        as_of=merge.when.date(),
        repository=repository,
        target_tree=base,
        base_tree=base,
        head_tree=head,
        outside=replace(outside, sources=sources),
        number=merge.number,
    )
