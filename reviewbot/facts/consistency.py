"""What a change does to the files that declare benchmarks, and the images that it brings in."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from reviewbot.benchmarks.point import Point
from reviewbot.errors import BrokenFile
from reviewbot.evidence.registry import parse_image
from reviewbot.evidence.tree import Tree
from reviewbot.facts.core import Facts
from reviewbot.facts.images import images_of
from reviewbot.facts.scope import affected, submitted_points
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.servers import named_images
from reviewbot.location import Location
from reviewbot.yamlfile import RepeatedKey

_LINK = re.compile(rb"(?m)^[ -]*pr-link:.*")
_CONTENT = re.compile(rb"(?m)^[ \t]*[^\s#].*")


def touches_benchmarks(facts: Facts) -> bool:
    project, layout = facts.head.project, facts.policy.layout
    declarations = (layout.changelog, f"{layout.changelog_folder}/*", *layout.harness)
    return facts.audit or any(
        (path.startswith(f"{project.config_folder}/") and not path.endswith(".md"))
        or project.is_benchmark_file(path)
        or project.matches(path, declarations)
        for path in facts.changed
    )


def rewritten_history(facts: Facts) -> Iterator[Location]:
    """The first altered line of each changelog file that the merge base already had."""
    base, head, layout = facts.base.project, facts.head.project, facts.policy.layout
    old_folder, folder = base.path(layout.changelog_folder), head.path(layout.changelog_folder)
    for old_path in base.tree.under(old_folder):
        path = folder + old_path.removeprefix(old_folder)
        if path.endswith((".yaml", ".yml")) and base.tree.blob_id(old_path) != head.tree.blob_id(
            path
        ):
            yield Location(path)
    old_path, path = base.path(layout.changelog), head.path(layout.changelog)
    if base.tree.blob_id(old_path) not in (None, head.tree.blob_id(path)):
        line = _first_rewrite(base.tree.read(old_path) or b"", head.tree.read(path) or b"")
        if line:
            yield Location(path, line)


def _first_rewrite(old: bytes, new: bytes) -> int | None:
    if new.startswith(old):
        # Appended lines that start no entry of their own become part of the last old one.
        first = _CONTENT.search(new, len(old))
        continues = old.strip() and first and not first[0].startswith(b"-")
        return new.count(b"\n", 0, first.start()) + 1 if first and continues else None
    # Upstream allows a pull request that does nothing but correct links.
    if _LINK.sub(b"", old) == _LINK.sub(b"", new):
        return None
    pairs = zip_longest(old.splitlines(keepends=True), new.splitlines(keepends=True))
    return next(line for line, (then, now) in enumerate(pairs, 1) if then != now)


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


def new_images(facts: Facts) -> dict[str, tuple[Location, list[Point]]]:
    """Images that the merge base did not use, each with the first line that names it."""
    if facts.audit:
        return {}
    old = {parse_image(name) or name for name in {point.image for point in facts.base.points}}
    found: dict[str, tuple[Location, list[Point]]] = {}
    for item in affected(facts):
        for name, where in _images(item.head).items():
            if (parse_image(name) or name) not in old and not (
                item.base and name in _images(item.base)
            ):
                found.setdefault(name, (where, []))[1].append(item.point)
    return found


def _images(resolution: Resolution) -> dict[str, Location]:
    """The servers', and those of whatever a recipe runs beside them."""
    recipe = recipe_of(resolution)
    return (named_images(recipe, resolution.point) if recipe else {}) | images_of(resolution)
