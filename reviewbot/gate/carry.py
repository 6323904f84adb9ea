"""Whether what was said about an earlier commit still holds for the head."""

from dataclasses import dataclass, replace

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.github.history import History
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import launch_changes, new_entries, submitted_points
from reviewbot.launch.diff import ConfigChange, compare
from reviewbot.launch.snapshot import Snapshot
from reviewbot.text import listed

# What a changelog entry may say differently without asking for another sweep.
_WORDING = ("description", "pr-link")


@dataclass(frozen=True)
class ChangesSinceSignoff:
    """How the pull request has changed since a commit. False when it has not."""

    files: tuple[str, ...] = ()
    launches: tuple[ConfigChange, ...] = ()
    # Whatever else changed, a sentence each.
    remarks: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.files or self.launches or self.remarks)


def drift_since(now: Facts, git: History, commit: str) -> ChangesSinceSignoff:
    if commit == now.head_tree.commit:
        return ChangesSinceSignoff()
    key = (ChangesSinceSignoff, commit)
    if key not in now.memo:
        try:
            now.memo[key] = _compared(now, git, commit)
        except ServiceError:
            raise
        except (Unreadable, InputError) as error:
            now.memo[key] = ChangesSinceSignoff(
                remarks=(f"The two commits could not be compared: {error}",)
            )
    drift: ChangesSinceSignoff = now.memo[key]
    return drift


def _compared(now: Facts, git: History, commit: str) -> ChangesSinceSignoff:
    configs = _own_configs(now)
    base = git.merge_base(now.target_tree.commit, commit)
    then = replace(now, base_tree=git.tree(base), head_tree=git.tree(commit))
    then.memo.update({key: one for key, one in now.memo.items() if isinstance(one, Snapshot)})
    earlier = _own_configs(then)
    launches = compare(then.head, now.head, sorted(configs | earlier))
    remarks = []
    # Such as by a merge that undoes what the target branch did to them.
    if joined := sorted(configs - earlier - {change.config for change in launches}):
        remarks.append(f"It now also affects {listed(f'`{config}`' for config in joined)}.")
    if _asked_for(then) != _asked_for(now):
        remarks.append("Its changelog entries changed in more than their wording.")
    files = (
        path
        for path in sorted({*then.changed, *now.changed})
        if not _is_compared_by_meaning(now, path) and not _is_carried(then, now, git, path)
    )
    return ChangesSinceSignoff(tuple(files), launches, tuple(remarks))


def _own_configs(facts: Facts) -> set[str]:
    changed = {change.config for change in launch_changes(facts)}
    return changed | {point.config for point in submitted_points(facts)}


def _asked_for(facts: Facts) -> list[dict[str, object]]:
    return [
        {key: value for key, value in entry.written.items() if key not in _WORDING}
        for entry in new_entries(facts)
    ]


def _is_compared_by_meaning(facts: Facts, path: str) -> bool:
    """Everyone appends to these files, so merging them often means resolving a conflict."""
    project, layout = facts.head.project, facts.policy.layout
    changelogs = (layout.changelog, f"{layout.changelog_folder}/*.yaml")
    return path in project.masters or project.matches(path, changelogs)


def _is_carried(then: Facts, now: Facts, git: History, path: str) -> bool:
    """Whether the file is what a clean merge of the target branch would have made it."""
    trees = (now.head_tree, then.head_tree, then.base_tree, now.base_tree)
    merged, ours, base, theirs = (tree.entries.get(path) for tree in trees)
    if theirs in (base, ours):
        return merged == ours
    if ours == base:
        return merged == theirs
    if not (merged and ours and base and theirs) or merged.mode != ours.mode:
        return False
    return git.merges_to(merged.id, ours.id, base.id, theirs.id)
