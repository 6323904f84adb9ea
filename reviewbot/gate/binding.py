"""The commit that a comment was written for.

A commit's own dates are its author's to choose, so a push is dated by the branch's activity log.
Failing that, it is dated by the workflow runs that it started, as long as no push can have gone
without one.
"""

import re
from datetime import datetime
from itertools import pairwise

from reviewbot.evidence.github.port import Comment
from reviewbot.evidence.github.visit import Visit
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.named import RUN_LINK, find_run
from reviewbot.facts.runs.tested import tested_by
from reviewbot.markup import visible_lines

# Each run that is in no list costs a request.
MAX_LINKS_READ = 5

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
    labelled, mentioned = _names_in((edits[0].text or "") if edits else comment.body)
    if labelled:
        return named_commit(visit, labelled[0], comment.created_at)
    # A passing mention counts only for a commit that is known to have been there.
    pushed = _pushed_before(visit, comment.created_at) if mentioned else ()
    found = next((commit for commit in pushed if commit.startswith(mentioned)), None)
    return found or _head_at(visit, comment.created_at)


def renewal(visit: Visit, facts: Facts, signoff: Comment) -> tuple[str, datetime] | None:
    """The newest edit that quotes the head of its time, or links that head's sweep."""
    edits = visit.github.edits(signoff)
    for before, edit in reversed(list(pairwise(edits))):
        if before.text is None or edit.text is None:
            continue
        names, runs = (
            (read(edit.text) - read(before.text)) & read(signoff.body)
            for read in (_commits_quoted, _runs_linked)
        )
        head = next(iter(_heads_before(visit, edit.at)), None) if names or runs else None
        if head and (
            head.startswith(tuple(names))
            or any(_sweeps(facts, int(run), head) for run in sorted(runs)[-MAX_LINKS_READ:])
        ):
            return head, edit.at
    return None


def _sweeps(facts: Facts, run_id: int, commit: str) -> bool:
    run = find_run(facts, run_id)
    return run is not None and tested_by(facts, run).commit == commit


def _names_in(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The commits that it says were reviewed, and those that it mentions."""
    lines = [line.text.lower() for line in visible_lines(text) if line.kind == "prose"]
    on_topic = (line for line in lines if not _OTHER_SUBJECT.search(line))
    labelled = tuple(found[1] for found in map(_LABELLED.match, lines) if found)
    return labelled, tuple(name for line in on_topic for name in re.findall(_ID, line))


def _commits_quoted(text: str) -> set[str]:
    return {name for names in _names_in(text) for name in names}


def _runs_linked(text: str) -> set[str]:
    return set(RUN_LINK.findall(text))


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


def _head_at(visit: Visit, moment: datetime) -> str | None:
    head = next(iter(_heads_before(visit, moment)), None)
    if head is None or _has_log(visit):
        return head
    # An author could show one commit under `[skip ci]`, and then go back to the one before.
    github = visit.github
    commits, runs = github.commits(), github.branch_runs()
    if head not in commits or not {*commits[commits.index(head) :]} <= {run.head for run in runs}:
        return None
    started = [(run.path, run.created_at < moment) for run in runs if run.head == head]
    came_back = any((path, True) in started for path, is_before in started if not is_before)
    return None if came_back or github.force_pushed_since(moment) else head


def _has_log(visit: Visit) -> bool:
    return any(push.head == visit.github.pull.head for push in visit.github.pushes())


def _heads_before(visit: Visit, moment: datetime) -> list[str]:
    """Newest first."""
    if _has_log(visit):
        return [push.head for push in visit.github.pushes() if push.at < moment]
    return [run.head for run in visit.github.branch_runs() if run.created_at < moment]


def _pushed_before(visit: Visit, moment: datetime) -> list[str]:
    """Newest first, and last those that a force-push had removed."""
    heads = _heads_before(visit, moment)
    if not heads:
        return []
    return [*reversed(visit.git.commits_between(visit.github.target, heads[0])), *heads]
