"""Whether anything that bears on a verdict has changed since it was made."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import NamedTuple

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.bundle import Request
from reviewbot.evidence.github.api import Api, TooLong
from reviewbot.evidence.github.glance import glance_at_comments
from reviewbot.evidence.github.port import Comment, Pull, Run
from reviewbot.evidence.github.reads import newest_runs, read_run
from reviewbot.evidence.github.replies import StatusReply
from reviewbot.evidence.github.visit import Visit
from reviewbot.evidence.tree import changed_paths
from reviewbot.facts.core import Facts
from reviewbot.gate.carry import own_configs
from reviewbot.gate.facts import facts_at, facts_of, policy_of
from reviewbot.gate.run import Gate
from reviewbot.gate.stamp import digest_of, stamp_of, state_of, sweeps_among
from reviewbot.gate.statements import is_marked
from reviewbot.launch.diff import compare
from reviewbot.policy.load import shipped_policy


class Seen(NamedTuple):
    state: list[object]
    watched: tuple[int, ...]


def is_settled(gate: Gate, visit: Visit, status: StatusReply | None) -> bool:
    """Told from the pull request's state, since an event may have displaced another."""
    stamp, pull = stamp_of(status), visit.github.pull
    if not (status and stamp and stamp.digest) or is_shaken(visit, gate.request, stamp.target):
        return False
    try:
        comments = glance_at_comments(gate.api, pull)
    except TooLong:
        return False
    runs = _read(gate.api, pull, stamp.watched)
    runs += () if _is_swept_by_dispatch(runs) else newest_runs(gate.api, pull)
    state = state_of(pull, comments, runs, policy_of(visit, gate.request.policy).runs)
    return digest_of(state, status, gate.request.policy) == stamp.digest


def unchanged_state(
    gate: Gate, visit: Visit, now: Pull, comments: Sequence[Comment]
) -> Seen | None:
    """None if it is no longer the state that the visit judged. `comments` have just been read."""
    github, policy = visit.github, shipped_policy().runs
    with suppress(InputError):
        policy = policy_of(visit, gate.request.policy).runs
    listed = github.branch_runs()
    by_id = list(filter(None, map(github.run, sorted(github.consulted - {r.id for r in listed}))))
    page = () if _is_swept_by_dispatch(by_id) else newest_runs(gate.api, now)
    watched = tuple(sorted(github.consulted - {run.id for run in page}))
    runs = [*_read(gate.api, now, watched), *page]
    # Our own comment has changed, and is meant to.
    old, new = (filterfalse(is_marked, each) for each in (github.comments(), comments))
    is_same = (
        state_of(github.pull, old, (), policy) == state_of(now, new, (), policy)
        and sweeps_among(runs, policy) <= sweeps_among([*listed, *by_id], policy)
        and not is_shaken(gate.visit(now), gate.request, github.target)
    )
    return Seen(state_of(now, comments, runs, policy), watched) if is_same else None


def _read(api: Api, pull: Pull, runs: Iterable[int]) -> list[Run]:
    return [run for each in runs if (run := read_run(api, pull.repository, each))]


def _is_swept_by_dispatch(watched: Iterable[Run]) -> bool:
    """A fork's branch has no sweeps of its own to list."""
    return any(run.event == "workflow_dispatch" for run in watched)


def is_shaken(visit: Visit, request: Request, earlier: str) -> bool:
    """Whether what the target branch has gained since a commit can affect the pull request."""
    try:
        if earlier == visit.github.target:
            return False
        now = facts_of(visit, policy_of(visit, request.policy), request.as_of)
        return _can_affect(facts_at(visit, now, now.head_tree.commit, earlier), now)
    except ServiceError:
        raise
    except (InputError, Unreadable):
        return True


def _can_affect(then: Facts, now: Facts) -> bool:
    moved = changed_paths(then.target_tree, now.target_tree)
    if not all(_is_only_for_launches(now, path) for path in moved):
        return True
    if then.conflicts or now.conflicts:
        return then.conflicts != now.conflicts
    own = own_configs(now) | own_configs(then)
    changed = {change.config for change in compare(then.head, now.head)}

    # Rules such as the order of engines look at a model's other configs.
    def models(configs: set[str]) -> set[str]:
        points = (side.head.points_of(config) for side in (then, now) for config in configs)
        return {point.model_prefix for each in points for point in each}

    return bool(own & changed or models(own) & models(changed))


def _is_only_for_launches(facts: Facts, path: str) -> bool:
    """Whether no rule is read from the file, so that it can matter only by changing a launch."""
    project, layout = facts.target, facts.policy.layout
    if project.matches(path, (*layout.checklist, *layout.models, f"{layout.waivers}/*")):
        return False
    return project.is_traced(path) or project.is_inert(path)
