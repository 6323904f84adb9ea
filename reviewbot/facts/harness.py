"""Upstream's code that takes part in every run, and that reviewbot models instead of reading."""

import posixpath

from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.edits import only_comments_changed
from reviewbot.launch.snapshot import Snapshot


@change_fact
def harness_changes(facts: Facts) -> tuple[str, ...]:
    return tuple(
        path
        for path in facts.changed
        if any(is_harness(side, path) for side in (facts.base, facts.head))
        and not only_comments_changed(facts, path)
    )


def is_harness(snapshot: Snapshot, path: str, for_recipes: bool = True) -> bool:
    """The launchers are modelled only for recipes. For a script, they are read."""
    project, policy = snapshot.project, snapshot.project.policy
    layout = policy.layout
    curves = (f"{folder}/*.yaml" for folder in layout.golden_curves)
    if project.is_inert(path) or project.matches(path, (*layout.thresholds, *curves)):
        return False
    if project.matches(path, (*layout.harness, *layout.client_files, *policy.runs.eval_files)):
        return True
    is_shell = path.endswith(".sh") and project.matches(
        posixpath.dirname(path), layout.launcher_folders
    )
    is_launcher = for_recipes and (is_shell or project.matches(path, layout.launcher_files))
    return is_launcher and any("srt-recipe" in point.fields for point in snapshot.points)
