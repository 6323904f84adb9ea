"""Whether what was said about an earlier commit still holds for the head."""

from dataclasses import dataclass

from reviewbot.errors import InputError, ServiceError, Unreadable
from reviewbot.evidence.github.visit import Visit
from reviewbot.evidence.tree import changed_paths
from reviewbot.facts.core import Facts
from reviewbot.facts.merge import merged_files
from reviewbot.facts.scope import launch_changes, new_entries, submitted_points
from reviewbot.gate.facts import facts_at
from reviewbot.launch.diff import ConfigChange, compare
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


def drift_since(visit: Visit, now: Facts, commit: str, target: str) -> ChangesSinceSignoff:
    """`target` is the target branch as it is taken to have been then."""
    if (commit, target) == (now.head_tree.commit, now.target_tree.commit):
        return ChangesSinceSignoff()
    key = (ChangesSinceSignoff, commit, target)
    if key not in now.memo:
        try:
            now.memo[key] = _compared(facts_at(visit, now, commit, target), now)
        except ServiceError:
            raise
        except (Unreadable, InputError) as error:
            now.memo[key] = ChangesSinceSignoff(
                remarks=(f"The two commits could not be compared: {error}",)
            )
    drift: ChangesSinceSignoff = now.memo[key]
    return drift


def _compared(then: Facts, now: Facts) -> ChangesSinceSignoff:
    configs, earlier = own_configs(now), own_configs(then)
    launches = compare(then.head, now.head, sorted(configs | earlier))
    remarks = []
    # Such as by a merge that undoes what the target branch did to them.
    if joined := sorted(configs - earlier - {change.config for change in launches}):
        remarks.append(f"It now also affects {listed(f'`{config}`' for config in joined)}.")
    if _asked_for(then) != _asked_for(now):
        remarks.append("Its changelog entries changed in more than their wording.")
    # Merged into the same tip, the two differ only in what the author did.
    old, new = (merged_files(now, side.head_tree.commit) for side in (then, now))
    own = {*then.changed, *now.changed}.intersection(changed_paths(old, new))
    files = (path for path in sorted(own) if not _is_compared_by_meaning(now, path))
    return ChangesSinceSignoff(tuple(files), launches, tuple(remarks))


def own_configs(facts: Facts) -> set[str]:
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
