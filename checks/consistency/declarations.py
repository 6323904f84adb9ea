"""What a change does to the files that declare benchmarks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from reviewbot.benchmarks.point import Point
from reviewbot.errors import BrokenFile
from reviewbot.evidence.tree import Tree
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import submitted_points
from reviewbot.yamlfile import RepeatedKey


def touches_benchmarks(facts: Facts) -> bool:
    project, layout = facts.head.project, facts.policy.layout
    declarations = (layout.changelog, f"{layout.changelog_folder}/*", *layout.harness)
    return facts.audit or any(
        (path.startswith(f"{project.config_folder}/") and not path.endswith(".md"))
        or project.is_benchmark_file(path)
        or project.matches(path, declarations)
        for path in facts.changed
    )


def repeated_keys(facts: Facts) -> Iterator[RepeatedKey]:
    """All that a submitted recipe has, and those that the change adds to any other YAML file."""
    project = facts.head.project
    sources = {facts.head.resolve(point).source for point in submitted_points(facts)}
    others = project.masters if facts.audit else facts.changed
    for path in sorted({*sources, *others}):
        is_master = path in project.masters
        is_declaration = (
            is_master or path == project.runners_path or project.is_benchmark_file(path)
        )
        if not (path.endswith((".yaml", ".yml")) and is_declaration):
            continue
        is_whole = facts.audit or path in sources
        known = Counter(() if is_whole else (one.key for one in _repeats(facts.base_tree, path)))
        repeats = _repeats(facts.head_tree, path)
        added = Counter(one.key for one in repeats) - known
        # A repeated config key is a broken config, and is reported as one.
        yield from (
            one for one in repeats if one.key in added and not (is_master and one.depth == 1)
        )


def _repeats(tree: Tree, path: str) -> tuple[RepeatedKey, ...]:
    # A point that reads a broken file has a gap that says so.
    with suppress(BrokenFile):
        if document := tree.yaml(path):
            return document.repeated
    return ()


def name_collisions(facts: Facts) -> Iterator[list[Point]]:
    """For each submitted config, its agentic points that share an `exp-name` with another."""
    by_config: dict[str, dict[str, list[Point]]] = {}
    for point in submitted_points(facts):
        if point.agentic:
            by_config.setdefault(point.config, {}).setdefault(point.fields["exp-name"], []).append(
                point
            )
    for by_name in by_config.values():
        if shared := [point for group in by_name.values() if len(group) > 1 for point in group]:
            yield shared
