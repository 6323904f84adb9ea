"""The comment that tells the merge which sweep's results to publish."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from reviewbot.evidence.github.port import Comment
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.runs.scope import github

_LINE = re.compile(r"(\S+)(?:\s+([0-9]{1,19}))?")


@dataclass(frozen=True)
class ReuseCommand:
    comment: Comment
    line: str
    # None leaves the choice to the merge, which takes the newest successful sweep.
    run_id: int | None


@change_fact
def reuse_commands(facts: Facts) -> tuple[ReuseCommand, ...]:
    """The last command of each conversation comment, whoever wrote it, newest first."""
    found = (
        _last_command(comment, facts.policy.runs.reuse_commands)
        for comment in reversed(github(facts).comments())
        if comment.kind == "issuecomment"
    )
    return tuple(filter(None, found))


@change_fact
def reuse_command(facts: Facts) -> ReuseCommand | None:
    """The command in force: the newest from someone with write access."""
    for command in reuse_commands(facts):
        if github(facts).permission(command.comment.author).can_write:
            return command
    return None


def suggested_command(facts: Facts, run_id: int | None) -> str:
    return f"{next(iter(facts.policy.runs.reuse_commands), '/use')} {run_id or '<run id>'}"


def unusable_labels(facts: Facts) -> dict[str, str]:
    """The pull request's labels that keep a sweep from being published, and what each does."""
    labels = github(facts).pull.labels
    return {name: why for name, why in facts.policy.runs.unusable_labels.items() if name in labels}


def _last_command(comment: Comment, commands: Mapping[str, str]) -> ReuseCommand | None:
    for line in reversed(comment.body.split("\n")):
        words = _LINE.fullmatch(line.strip())
        if words and words[1] in commands and (words[2] or commands[words[1]] == "run-optional"):
            run_id = int(words[2]) if words[2] else None
            return ReuseCommand(comment, " ".join(line.split()), run_id)
    return None
