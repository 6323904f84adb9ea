"""Findings about the entries that a pull request adds to the changelog, and how it files them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from reviewbot.benchmarks.changelog import ChangelogEntry, is_set
from reviewbot.benchmarks.jobs import VIDEO, is_video
from reviewbot.engine.finding import Finding, fail, graded, warn
from reviewbot.engine.unswept import configs_text
from reviewbot.facts.changelog import configs_matching, unnamed_losses, unnamed_points
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import new_entries
from reviewbot.location import Location
from reviewbot.text import listed, shortened

_LINKED_NUMBER = re.compile(r"\S*/pull/([0-9]{1,9})(?:[/?#]\S*)?")


def changelog_findings(facts: Facts) -> Iterator[Finding]:
    entries, rewritten = new_entries(facts), list(rewritten_history(facts))
    for where in rewritten:
        message = f"An earlier entry of `{where.path}` changed, and the changelog may only grow."
        fix = "Restore the old text byte for byte, and add new entries at the end."
        yield fail("changelog-rewritten", "", message, fix, where)
    # An altered old entry looks new, and its link, name and keys would all be faulted again.
    altered = {where.path for where in rewritten}
    own = [entry for entry in entries if entry.where.path not in altered]
    yield from _filing(facts, own)
    for entry in own:
        yield from _fields(facts, entry)
        yield from _link(facts, entry)
        yield from _swept_keys(facts, entry)
        yield from _retired_keys(facts, entry)


def _fields(facts: Facts, entry: ChangelogEntry) -> Iterator[Finding]:
    written, rules = entry.written, facts.policy.consistency.changelog
    missing = [] if entry.patterns or entry.retired else ["config-keys"]
    missing += [key for key in rules.required if not written.get(key)]
    missing += ["pr-link"] if not entry.has_own_file and not written.get("pr-link") else []
    if missing:
        message = f"The new changelog entry has no {_quoted(missing)}."
        fix = "Add it, indented like the other keys."
        yield fail("changelog-field", " ".join(missing), message, fix, entry.where)
    for key, others in rules.excludes.items():
        if is_set(written, key) and (clash := [one for one in others if is_set(written, one)]):
            message = f"A changelog entry marked `{key}` cannot also have {_quoted(clash)}."
            fix = "Keep one or the other."
            yield fail("changelog-clash", key, message, fix, written.at(clash[0]))


def _link(facts: Facts, entry: ChangelogEntry) -> Iterator[Finding]:
    link = str(entry.written.get("pr-link") or "").strip()
    placeholder = facts.policy.consistency.changelog.link_placeholder
    if not link or link.endswith(placeholder):
        return
    linked = _LINKED_NUMBER.fullmatch(link)
    if not linked or facts.number not in (None, int(linked[1])):
        message = f"The new entry's `pr-link` is `{shortened(link)}`, not this pull request."
        fix = f"Link this pull request, or end the link in `{placeholder}` for the merge to fill."
        yield fail("changelog-link", link, message, fix, entry.written.at("pr-link"))


def _swept_keys(facts: Facts, entry: ChangelogEntry) -> Iterator[Finding]:
    for pattern in entry.patterns:
        if not configs_matching(pattern, facts.head.configs):
            message = f"The new changelog entry names `{pattern}`, which matches no config."
            fix = "Correct the key, or mark an entry for removed configs `retired: true`."
            yield fail("changelog-key", pattern, message, fix, entry.written.at("config-keys"))


def _retired_keys(facts: Facts, entry: ChangelogEntry) -> Iterator[Finding]:
    where = entry.written.at("retired-keys" if "retired-keys" in entry.written else "retired")
    for pattern in entry.retired:
        if staying := configs_matching(pattern, facts.head.configs):
            message = (
                f"The changelog calls {_quoted(staying)} retired, but the master files still "
                "have it, and nothing sweeps a retired key."
            )
            fix = "Delete the config, or name it in an entry that is not `retired`."
            points = tuple(point for config in staying for point in facts.head.points_of(config))
            yield fail("retired-but-kept", pattern, message, fix, where, points)
        elif not configs_matching(pattern, facts.base.configs):
            message = f"The changelog calls `{pattern}` retired, but there was no such config."
            fix = "Name only configs that this pull request deletes."
            yield fail("retired-unknown", pattern, message, fix, where)


def _filing(facts: Facts, entries: Sequence[ChangelogEntry]) -> Iterator[Finding]:
    """Whether the entries are where the target branch looks for them."""
    layout, head = facts.policy.layout, facts.head.project
    own_file = head.path(f"{layout.changelog_folder}/{facts.number or '<number>'}.yaml")
    files = list(dict.fromkeys(entry.where.path for entry in entries if entry.has_own_file))
    appended = next((entry for entry in entries if not entry.has_own_file), None)
    move = f"Keep a single entry, in `{own_file}`."
    for path in files:
        if fault := _file_fault(facts, path, own_file, is_first=path == files[0]):
            yield fail("changelog-place", "name", f"`{path}` {fault}.", move, Location(path))
    if appended and files:
        message = f"The pull request writes both `{appended.where.path}` and `{files[0]}`."
        yield fail("changelog-place", "both", message, "Keep only one of the two.", appended.where)
    elif appended and facts.target.find([facts.policy.consistency.changelog.folder_marker]):
        # When a pull request was opened is not in its commits.
        message = f"Only older pull requests may still append to `{appended.where.path}`."
        yield warn("changelog-place", "list", message, move, appended.where)
    elif files and not facts.target.find([layout.changelog_folder]):
        message = f"The target branch has no changelog folder, so it may never read `{files[0]}`."
        fix = f"Append the entry to `{head.path(layout.changelog)}` instead."
        yield warn("changelog-place", "folder", message, fix, Location(files[0]))


def _file_fault(facts: Facts, path: str, own_file: str, is_first: bool) -> str:
    if facts.number and path != own_file:
        return f"is not named after this pull request, as `{posixpath.basename(own_file)}` is"
    if not facts.number and not is_first:
        return "is a second changelog file, and a pull request has one"
    document = facts.head_tree.yaml(path)
    is_list = document is not None and isinstance(document.data, list)
    return "holds a list, and must hold one entry as a mapping" if is_list else ""


def _quoted(names: Sequence[str]) -> str:
    return listed((f"`{name}`" for name in names), most=4)


def untold_losses(facts: Facts) -> Iterator[Finding]:
    grades = facts.policy.consistency.changelog.unnamed
    retire = "Name it in an entry marked `retired: true`, or under `retired-keys`."
    name = "Name the config in a new changelog entry, whose `scenario-type` must not leave it out."
    wording = {
        "config": (grades.removed, "", retire),
        "scenario": (grades.removed, "a scenario of ", name),
        "points": (grades.trimmed, "points of ", "Name the config, to publish the shorter curve."),
    }
    for loss, points in unnamed_losses(facts).items():
        grade, part, fix = wording[loss]
        message = f"No new changelog entry tells of the removal of {part}{configs_text(points)}."
        where = facts.head.masters.places.get(points[0].config, Location(points[0].where.path))
        yield graded(grade, "untold-removal", loss, message, fix, where, tuple(points))


def unasked_video(facts: Facts) -> Iterator[Finding]:
    """An entry that does not state the video scenario may start no job for it."""
    unswept = {point for points in unnamed_points(facts).values() for point in points}
    video = [point for point in facts.head.points if is_video(point) and point not in unswept]
    for entry in new_entries(facts):
        # Beside other scenarios, a wildcard that happens to fit a video config is not meant for it.
        named = (point for point in video if entry.names(point.config))
        points = [point for point in named if not entry.scenarios or point.config in entry.patterns]
        if points and VIDEO not in entry.scenarios:
            message = f"The changelog entry for {configs_text(points)} does not ask for video jobs."
            fix = f"Add `scenario-type: [{VIDEO}]`."
            yield warn("video-not-asked", "", message, fix, entry.where, tuple(points))


_LINK = re.compile(rb"(?m)^[ -]*pr-link:.*")


_CONTENT = re.compile(rb"(?m)^[ \t]*[^\s#].*")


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
