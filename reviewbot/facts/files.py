"""The changed files that nothing accounts for."""

from collections.abc import Iterator, Set
from typing import Literal

from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.edits import only_comments_changed
from reviewbot.facts.harness import is_harness
from reviewbot.facts.policy_edit import policy_edit
from reviewbot.launch.reach import reachable


@change_fact
def untraced_files(facts: Facts) -> dict[str, Literal["idle", "unknown"]]:
    """Those that no launch reads, and that are neither rules, harness nor inert."""
    found: dict[str, Literal["idle", "unknown"]] = {}
    edit = policy_edit(facts)
    for path in facts.changed:
        is_policy = edit and path in edit.files
        if (
            path in facts.head_tree.entries
            and not is_policy
            and (kind := _kind(facts, path)) != "inert"
        ):
            found[path] = kind
    for reads in _reads(facts) if found else ():
        found = {path: kind for path, kind in found.items() if path not in reads}
        if not found:
            break
    return {path: kind for path, kind in found.items() if not only_comments_changed(facts, path)}


def _kind(facts: Facts, path: str) -> Literal["inert", "idle", "unknown"]:
    """What the file is, unless a launch reads it. The policy's last pattern that fits wins."""
    project, layout = facts.head.project, facts.policy.layout
    rules = (*layout.thresholds, *(f"{folder}/*.yaml" for folder in layout.golden_curves))
    if (
        project.is_inert(path)
        or project.matches(path, rules)
        or (project.is_declaration(path) and path.endswith((".yaml", ".yml")))
        or path == project.runners_path
        or is_harness(facts.head, path)
    ):
        return "inert"
    listed = reversed(facts.policy.coverage.files.items())
    return next((kind for pattern, kind in listed if project.matches(path, [pattern])), "unknown")


def _reads(facts: Facts) -> Iterator[Set[str]]:
    for eval_only in (False, True):
        points = reachable(facts.base, facts.head, facts.changed, eval_only)
        yield from (facts.head.resolve(point, eval_only).reads for point in points)
