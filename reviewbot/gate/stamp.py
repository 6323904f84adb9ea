"""What a status was decided from, kept in its link, so that a later run can tell a change."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from reviewbot.evidence.github.port import Comment, Pull, Run
from reviewbot.evidence.github.replies import StatusReply
from reviewbot.facts.runs.named import RUN_LINK
from reviewbot.facts.runs.tested import is_of
from reviewbot.gate.statements import ADDRESS, is_marked
from reviewbot.policy.runs import RunsPolicy
from reviewbot.signoff.comment import is_signoff

# The link must stay short.
MAX_WATCHED = 3

_STAMP = re.compile(r"\?reviewbot=([0-9a-f]{40}|)-([0-9a-f]{20}|)((?:-[0-9]{1,19}){0,3})(?:#|$)")


@dataclass(frozen=True)
class Stamp:
    # The target branch's tip. It and the digest are empty where only the runs must be kept.
    target: str
    digest: str
    # The runs that count and that the first page of the branch's runs lacks.
    watched: tuple[int, ...]

    def added_to(self, url: str) -> str:
        page, mark, place = url.partition("#")
        fields = "-".join([self.target, self.digest, *map(str, self.watched)])
        return f"{page}?reviewbot={fields}{mark}{place}"


def stamp_of(status: StatusReply | None) -> Stamp | None:
    found = _STAMP.search(status.target_url or "") if status else None
    return found and Stamp(found[1], found[2], tuple(map(int, found[3].split("-")[1:])))


def matters(body: str, author: str, policy: RunsPolicy) -> bool:
    """Whether the words of a comment can bear on a verdict."""
    return bool(
        ADDRESS.search(body)
        or any(command in body for command in policy.reuse_commands)
        or is_signoff(body, author)
    )


def state_of(
    pull: Pull, comments: Iterable[Comment], runs: Iterable[Run], policy: RunsPolicy
) -> list[object]:
    """All that people and sweeps can do to a pull request and that a verdict reads."""
    said, linked = [], set[str]()
    for each in comments:
        if each.objects or is_marked(each) or matters(each.body, each.author, policy):
            said.append((each.node_id, each.body.strip(), each.dismissed, each.objects))
        else:
            # A bot may rewrite the words around its link all the time.
            linked.update(RUN_LINK.findall(each.body))
    aim = pull.number, pull.head, pull.base_branch, pull.stack_base, pull.is_draft, pull.is_open
    labels = sorted(policy.unusable_labels.keys() & pull.labels)
    sweeps = sweeps_among(runs, policy)
    return [aim, pull.title, pull.body, labels, sorted(said), sorted(linked), sorted(sweeps)]


def sweeps_among(runs: Iterable[Run], policy: RunsPolicy) -> set[tuple[int, int, str]]:
    sweeps = (run for run in runs if is_of(run, policy.sweep) or is_of(run, policy.fork_sweep))
    return {
        (run.id, run.attempt, run.conclusion or "") for run in sweeps if run.conclusion != "skipped"
    }


def digest_of(state: list[object], status: StatusReply, choice: str | None) -> str:
    """With the status's own words, so that one which someone has replaced does not stand."""
    whole = ascii([state, status.state, status.description, choice])
    return hashlib.sha256(whole.encode()).hexdigest()[:20]
