"""The commit that a comment was written for.

A commit's own dates are its author's to choose, so a push is dated by the branch's activity log.
Failing that, it is dated by the first workflow run that it started, and a push that started none
makes a comment look older than it is.
"""

import re
from datetime import datetime

from reviewbot.evidence.github.port import Comment
from reviewbot.evidence.github.visit import Visit
from reviewbot.markup import visible_lines

_ID = r"(?<![0-9a-z])([0-9a-f]{7,40})(?![0-9a-z])"
# Such as `Reviewed commit: abc1234` or `**Head:** abc1234`.
_LABELLED = re.compile(
    r"[\W_]*+(?:(?:reviewed|signed[ -]off|approved|assessed)(?: (?:at|on|for))?[\W_]++"
    rf"(?:head )?(?:commit|head|sha)?|(?:head )?(?:commit|head|sha))[\W_]*+{_ID}"
)
# The commit that a sweep tested, or that fixed something, need not be the one reviewed.
_OTHER_SUBJECT = re.compile(r"\b(?:sweep|runs?\b|ran\b|eval|validat|fix)")


def written_for(visit: Visit, comment: Comment) -> str | None:
    """None when that cannot be told. Editing a comment does not change the answer."""
    if comment.commit:
        return comment.commit
    edits = visit.github.edits(comment)
    first_text = (edits[0].text or "") if edits else comment.body
    lines = [line.text.lower() for line in visible_lines(first_text) if line.kind == "prose"]
    if labelled := next(filter(None, map(_LABELLED.match, lines)), None):
        return named_commit(visit, labelled[1], comment.created_at)
    on_topic = (line for line in lines if not _OTHER_SUBJECT.search(line))
    # A passing mention counts only for a commit that is known to have been there.
    if mentioned := tuple(name for line in on_topic for name in re.findall(_ID, line)):
        for commit in _pushed_before(visit, comment.created_at):
            if commit.startswith(mentioned):
                return commit
    return next(iter(_heads_before(visit, comment.created_at)), None)


def named_commit(visit: Visit, name: str, moment: datetime) -> str | None:
    """The pull request's commit that someone named at a moment.

    A later commit can be made to start with any seven digits, so a short name stands only for a
    commit that was there already.
    """
    if not re.fullmatch(_ID, name):
        return None
    if name == visit.github.pull.head or name in visit.github.commits():
        return name
    matches = {commit for commit in _pushed_before(visit, moment) if commit.startswith(name)}
    return matches.pop() if len(matches) == 1 else None


def _heads_before(visit: Visit, moment: datetime) -> list[str]:
    """Newest first."""
    pushes = visit.github.pushes()
    # Runs alone would let an author show one commit under `[skip ci]`, then go back to the last.
    if any(push.head == visit.github.pull.head for push in pushes):
        return [push.head for push in pushes if push.at < moment]
    return [run.head for run in visit.github.branch_runs() if run.created_at < moment]


def _pushed_before(visit: Visit, moment: datetime) -> list[str]:
    """Newest first, and last those that a force-push had removed."""
    heads = _heads_before(visit, moment)
    if not heads:
        return []
    return [*reversed(visit.git.commits_between(visit.github.target, heads[0])), *heads]
