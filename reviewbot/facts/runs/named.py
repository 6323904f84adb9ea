"""The runs that an event or a comment names, and that GitHub's list lacks because it lags."""

import re
from collections.abc import Iterator

from reviewbot.evidence.github.port import Comment, Run
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.runs.reuse import reuse_commands
from reviewbot.facts.runs.scope import github

RUN_LINK = re.compile(r"/actions/runs/([0-9]{1,19})")
# Each costs a request, and a lagging list lacks only the newest. Bots link their own runs all the
# time, and anyone can make up a number, so neither may crowd out what a writer names.
_MOST = {"writer": 10, "bot": 3, "other": 2}


def find_run(facts: Facts, run_id: int) -> Run | None:
    pull = github(facts)
    return next((run for run in pull.branch_runs() if run.id == run_id), None) or pull.run(run_id)


@change_fact
def unlisted_runs(facts: Facts) -> tuple[Run, ...]:
    pull = github(facts)
    listed = {run.id for run in pull.branch_runs()}
    named: dict[str, set[int]] = {kind: set() for kind in _MOST}
    for comment, run_id in _mentions(facts):
        if run_id not in listed:
            is_writer = not comment.by_bot and pull.permission(comment.author).can_write
            named["bot" if comment.by_bot else "writer" if is_writer else "other"].add(run_id)
    newest = (each for kind, most in _MOST.items() for each in sorted(named[kind])[-most:])
    return tuple(filter(None, map(pull.run, sorted({*pull.announced, *newest} - listed))))


def named_ids(facts: Facts) -> set[int]:
    """Those that people name. Bots link every run."""
    return {run_id for comment, run_id in _mentions(facts) if not comment.by_bot}


def _mentions(facts: Facts) -> Iterator[tuple[Comment, int]]:
    for comment in github(facts).comments():
        yield from ((comment, int(number)) for number in RUN_LINK.findall(comment.body))
    yield from ((each.comment, each.run_id) for each in reuse_commands(facts) if each.run_id)
