"""Someone with write access has told the merge to publish the sweep's results."""

from collections.abc import Iterator

from reviewbot.engine.finding import Finding, Link, Status, warn
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.reuse import (
    reuse_command,
    reuse_commands,
    suggested_command,
    unusable_labels,
)
from reviewbot.facts.runs.scope import github
from reviewbot.facts.runs.sweeps import sweep
from reviewbot.facts.scope import new_entries

TITLE = "Reuse command"
NOT_APPLICABLE = "The pull request adds no changelog entry that starts a sweep."
PASSED = "A reuse command is in force."
CODES = {
    "missing": "No reuse command is in force.",
    "unusable-label": "A label rules out reuse.",
}


def applies(facts: Facts) -> bool:
    # First, so that a local run is skipped whatever its changelog holds.
    github(facts)
    return any(entry.patterns for entry in new_entries(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    if command := reuse_command(facts):
        comment = command.comment
        links = (Link("the command", comment.url),) if comment.url else ()
        yield Finding(Status.PASS, f"`{comment.author}` wrote `{command.line}`", links=links)
    else:
        yield _missing(facts)
    for label, effect in unusable_labels(facts).items():
        message = f"The label `{label}` {effect}, so the sweep cannot be reused"
        yield warn("unusable-label", label, message, "Remove the label, and sweep again.")


def _missing(facts: Facts) -> Finding:
    message = "No reuse command is in force, so the merge would publish no results."
    if ignored := next(iter(reuse_commands(facts)), None):
        message += f" `{ignored.comment.author}` wrote `{ignored.line}`, but has no write access."
    passed = sweep(facts)
    command = suggested_command(facts, passed.run_to_publish.id if passed else None)
    fix = f"Someone with write access comments `{command}`, on a line of its own."
    return warn("missing", "", message, fix)
