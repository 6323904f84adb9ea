"""What a pull request changes that the changelog has to name, and what its entries leave out."""

from collections.abc import Iterable
from typing import Literal

from reviewbot.benchmarks.changelog import ChangelogEntry, key_matches
from reviewbot.benchmarks.point import VIDEO, Point
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.edits import only_comments_changed
from reviewbot.facts.harness import is_harness
from reviewbot.facts.scope import launch_changes, new_entries, submitted_points
from reviewbot.launch.differences import Difference, differences
from reviewbot.launch.reach import reachable
from reviewbot.patterns import fits

Change = Literal["submitted", "reached", "uncertain"]
Loss = Literal["config", "scenario", "points"]


def naming(entries: Iterable[ChangelogEntry], point: Point) -> list[ChangelogEntry]:
    return [entry for entry in entries if entry.names(point.config, point.scenario)]


@change_fact
def changed_points(facts: Facts) -> tuple[Point, ...]:
    """The points that are new, or that are or may be launched differently."""
    changed = _certainty(facts)
    return tuple(point for point in facts.head.points if point in changed)


def unnamed_points(facts: Facts) -> dict[Change, list[Point]]:
    """The changed points that no new entry has swept."""
    entries, submitted = new_entries(facts), frozenset(submitted_points(facts))
    found: dict[Change, list[Point]] = {}
    for point in changed_points(facts):
        if naming(entries, point):
            continue
        is_own = point in submitted or point.config in _configs_with_own_edits(facts)
        change: Change = "submitted" if is_own else "reached"
        found.setdefault(change if _certainty(facts)[point] else "uncertain", []).append(point)
    return found


def lost_points(facts: Facts) -> list[Point]:
    """The merge base's points that are gone, unless their config only moved to a new key."""
    moved = _renamed_configs(facts).values()
    runs = (run for change in launch_changes(facts) for run in change.removed)
    return list(dict.fromkeys(run.point for run in runs if run.point.config not in moved))


def unnamed_losses(facts: Facts) -> dict[Loss, list[Point]]:
    """The lost points that no new entry tells of."""
    entries = new_entries(facts)
    unnamed = {(p.config, p.scenario) for p in unnamed_points(facts).get("submitted", ())}
    found: dict[Loss, list[Point]] = {}
    for point in lost_points(facts):
        is_told = naming(entries, point) or any(entry.retires(point.config) for entry in entries)
        if not is_told and (point.config, point.scenario) not in unnamed:
            left = {each.scenario for each in facts.head.points_of(point.config)}
            loss: Loss = "points" if point.scenario in left else "scenario"
            found.setdefault(loss if left else "config", []).append(point)
    return found


def only_adds_points(facts: Facts) -> bool:
    """Whether all that changes is that curves of text generation get more points."""
    curves = {(p.config, p.scenario) for p in facts.base.points if p.scenario != VIDEO}
    return all(
        not (change.removed or change.changed)
        and all((change.config, run.point.scenario) in curves for run in change.added)
        for change in launch_changes(facts)
    )


def configs_matching(pattern: str, configs: Iterable[str]) -> list[str]:
    return [config for config in configs if key_matches(pattern, config)]


@change_fact
def _configs_with_own_edits(facts: Facts) -> frozenset[str]:
    """Those that alone read an edited file, such as a setup script or a patch."""
    project, layout = facts.head.project, facts.policy.layout
    readers: dict[str, set[str]] = {}
    for point in reachable(facts.base, facts.head, facts.changed):
        for path in facts.head.resolve(point).reads.intersection(facts.changed):
            readers.setdefault(path, set()).add(point.config)
    # These are there for all configs, however few use them.
    common = (f"/{project.runners_path}", *layout.shared_files, *facts.policy.scripts.libraries)
    return frozenset(
        config
        for path, (config, *others) in readers.items()
        if not (others or project.matches(path, common) or is_harness(facts.head, path))
        and not only_comments_changed(facts, path)
    )


@change_fact
def _certainty(facts: Facts) -> dict[Point, bool]:
    """Each changed point, and whether a difference is known rather than only possible."""
    found: dict[Point, bool] = {}
    for change in launch_changes(facts):
        if change.config in _renamed_configs(facts):
            continue
        for each in change.changed:
            for point in each.points if _matters(facts, each.difference) else ():
                found[point] = found.get(point, False) or each.difference.kind != "unknown"
        found |= {run.point: True for run in change.added}
    return found


def _matters(facts: Facts, difference: Difference) -> bool:
    if difference.kind == "file" and only_comments_changed(facts, difference.name):
        return False
    inert = facts.policy.consistency.changelog.needs_no_entry
    patterns = {"point": inert.config, "recipe": inert.recipe}.get(difference.kind, ())
    return not (fits(difference.name, patterns) or _follows_a_move(facts, difference))


def _follows_a_move(facts: Facts, difference: Difference) -> bool:
    """Whether a recipe only calls an unchanged file, such as its setup script, by a new name."""
    return difference.kind == "recipe" and any(
        f"/{old}".endswith(f"/{difference.before}") and f"/{new}".endswith(f"/{difference.after}")
        for old, new in _moved_files(facts)
    )


@change_fact
def _moved_files(facts: Facts) -> list[tuple[str, str]]:
    base, head = facts.base_tree, facts.head_tree
    gone = {base.blob_id(path): path for path in facts.changed if path not in head.entries}
    added = (path for path in facts.changed if path not in base.entries)
    return [(gone[blob], path) for path in added if (blob := head.blob_id(path)) in gone]


@change_fact
def _renamed_configs(facts: Facts) -> dict[str, str]:
    """The old key of each config that only moved to a new one. No result carries the key."""
    gone = [key for key in facts.base.configs if key not in facts.head.configs]
    renamed: dict[str, str] = {}
    for new in (key for key in facts.head.configs if key not in facts.base.configs):
        if old := next((key for key in gone if _launches_alike(facts, key, new)), None):
            gone.remove(old)
            renamed[new] = old
    return renamed


def _launches_alike(facts: Facts, old: str, new: str) -> bool:
    before, after = facts.base.points_of(old), facts.head.points_of(new)
    if [(p.scenario, p.label) for p in before] != [(p.scenario, p.label) for p in after]:
        return False
    changed = frozenset(facts.changed)
    return not any(
        _matters(facts, difference)
        for then, now in zip(before, after, strict=True)
        for difference in differences(facts.base.resolve(then), facts.head.resolve(now), changed)
    )
