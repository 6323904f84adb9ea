"""Which files alter the serving stack, and the waivers that cover them."""

import hashlib
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.scope import Affected, affected
from reviewbot.facts.signoff import signoff
from reviewbot.facts.stack.alterations import alterations
from reviewbot.facts.stack.model import Alteration, Impact
from reviewbot.paths import is_under, last_part
from reviewbot.signoff.waiver import Waiver, parse_waiver
from reviewbot.text import decode_saved

_DIFFS = (".patch", ".diff")
# The name of a waiver whose pull request has no number yet.
PENDING = "PENDING.md"


@dataclass(frozen=True)
class Patcher:
    """What one file does to the stack, as far as that is alike in impact and in cover."""

    path: str
    impact: Impact
    # The points are only reached by the pull request, and did the same before it.
    inherited: bool
    # The best of the waivers that name it. It may still be invalid.
    waiver: Waiver | None
    alterations: tuple[Alteration, ...] = field(default=(), compare=False)
    points: tuple[Point, ...] = field(default=(), compare=False)

    @property
    def actions(self) -> tuple[Alteration, ...]:
        """The first of the alterations that are told in the same words."""
        firsts: dict[str, Alteration] = {}
        for one in self.alterations:
            firsts.setdefault(one.action, one)
        return tuple(firsts.values())


@fact
def patchers(facts: Facts) -> tuple[Patcher, ...]:
    groups: dict[Patcher, tuple[dict[object, Alteration], dict[Point, None]]] = {}
    for item in affected(facts):
        for found, inherited in _alterations(item, facts):
            waiver = _waiver_for(found, item) if found.impact > Impact.NOTABLE else None
            key = Patcher(found.where.path, found.impact, inherited, waiver)
            actions, points = groups.setdefault(key, ({}, {}))
            actions.setdefault((found.action, found.detail), found)
            points[item.point] = None
    return tuple(
        replace(key, alterations=tuple(actions.values()), points=tuple(points))
        for key, (actions, points) in groups.items()
    )


def _alterations(item: Affected, facts: Facts) -> Iterator[tuple[Alteration, bool]]:
    now = alterations(item.head, facts.head.project)
    base = item.base if now and not item.submitted else None
    before = (
        {(old.action, old.detail) for old in alterations(base, facts.base.project)}
        if base
        else set()
    )
    for found in now:
        is_unseen = found.impact is Impact.UNREADABLE and item.has_unread_change
        yield found, (found.action, found.detail) in before and not is_unseen


def _waiver_for(found: Alteration, item: Affected) -> Waiver | None:
    facts = item.facts
    naming = [waiver for waiver in waivers(facts) if _covers(waiver, found, item)]
    return min(naming, key=lambda waiver: _obstacles(waiver, facts), default=None)


def _covers(waiver: Waiver, found: Alteration, item: Affected) -> bool:
    """It names the script or the diff, or else their folder or the file that they change."""
    facts, effect = item.facts, found.effect
    script = found.where.path.rpartition(":")[2]
    if waiver.names(script):
        return True
    files = [script, *(_diffs_of(effect, item) if effect else ())]
    diff = last_part(found.source) if found.source.endswith(_DIFFS) else ""
    if any(waiver.names(name) for name in (*files[1:], diff, found.loaded) if name):
        return True
    # An earlier waiver was not written for a patch that this pull request brings.
    if _is_merged(waiver, facts) and not set(files).isdisjoint(facts.changed):
        return False
    if effect and effect.target.startswith("/") and "." in last_part(effect.target):
        # A package has the same last folders in its repository as where it is installed.
        tail = "/".join(effect.target.split("/")[-3:])
        if waiver.names(effect.target) or waiver.names(tail):
            return True
    project = facts.head.project
    shared = [item.head.source, *map(project.path, facts.policy.patches.repository_mounts.values())]
    folders = (file.rsplit("/", up)[0] for file in files for up in (1, 2) if "/" in file)
    own = [one for one in folders if not any(is_under(p, one) for p in shared)]
    return any(map(waiver.names_folder, own))


def _diffs_of(effect: Effect, item: Affected) -> list[str]:
    """Found by their content, since a diff on standard input has no name."""
    if effect.kind != "patch":
        return []
    # The text follows the command, and only in the first of the effects of one diff.
    text = ""
    for earlier in item.head.effects:
        if earlier.where == effect.where:
            text = earlier.detail.partition("\n")[2].strip() or text
        if earlier == effect:
            break
    tree = item.facts.head_tree
    files = (path for path in sorted(item.head.reads) if text and path in tree.entries)
    return [path for path in files if (tree.text(path) or "").strip() == text]


def _obstacles(waiver: Waiver, facts: Facts) -> tuple[bool, bool, bool]:
    unlinked = facts.signoff is not None and not is_linked(waiver, facts)
    return is_misnamed(waiver, facts), bool(waiver.missing), unlinked


@fact
def waivers(facts: Facts) -> tuple[Waiver, ...]:
    """Those at the head. One that the target branch has is read there, so it cannot be widened."""
    merged = {last_part(path): path for path in _waiver_paths(facts.target)}
    present = {last_part(path): path for path in _waiver_paths(facts.head.project)}
    deleted = {last_part(path) for path in _waiver_paths(facts.base.project)} - present.keys()
    found = []
    for name, path in sorted((merged | present).items()):
        is_merged = name in merged and name != f"{facts.number}.md"
        saved = facts.target_tree.read(merged[name]) if is_merged else facts.head_tree.read(path)
        if name not in deleted:
            text = decode_saved(saved or b"")
            found.append(parse_waiver(path, text, facts.policy.patches.own_repositories))
    return tuple(found)


def _waiver_paths(project: Project) -> list[str]:
    """Not the guide, the template or a translation."""
    paths = project.tree.under(project.path(project.policy.layout.waivers))
    other = re.compile(r"readme|template|.*_[a-z]{2}\.md$", re.IGNORECASE)
    return [path for path in paths if path.endswith(".md") and not other.match(last_part(path))]


def waiver_path(facts: Facts) -> str:
    """Where this pull request's own waiver belongs."""
    folder = facts.head.project.path(facts.policy.layout.waivers)
    return f"{folder}/{facts.number}.md" if facts.number else f"{folder}/{PENDING}"


def is_misnamed(waiver: Waiver, facts: Facts) -> bool:
    """Whether it is named after neither this pull request nor one that was merged."""
    name = last_part(waiver.path)
    if facts.audit or _is_merged(waiver, facts):
        return not re.fullmatch(r"[0-9]+\.md", name)
    return facts.number is not None and name != f"{facts.number}.md"


def _is_merged(waiver: Waiver, facts: Facts) -> bool:
    return last_part(waiver.path) in map(last_part, _waiver_paths(facts.target))


def is_linked(waiver: Waiver, facts: Facts) -> bool:
    """Raises `Skipped` without a sign-off."""
    posted = signoff(facts)
    text = "\n".join([posted.details, *posted.links, *(item.text for item in posted.items)])
    folder, name = posixpath.split(waiver.path)
    # A pull request's "Files changed" page names a file by the hash of its path.
    anchor = f"#diff-{hashlib.sha256(waiver.path.encode()).hexdigest()}"
    return anchor in text or f"{last_part(folder)}/{name}" in text


def needed_waivers(facts: Facts) -> tuple[str, ...]:
    """The paths of the waivers that name a patch of an affected point."""
    return tuple(sorted({patcher.waiver.path for patcher in patchers(facts) if patcher.waiver}))


def unneeded_waivers(facts: Facts) -> tuple[str, ...]:
    """In an audit, the paths of the waivers that no point needs any more."""
    # What could not be read may be the very patch that a waiver is for.
    unread = " ".join(
        f"{gap.reason} {gap.where.path if gap.where else ''} {item.head.source}"
        for item in affected(facts)
        for gap in item.head.gaps
        if gap.aspect != "client" and not gap.broken
    )
    files = set(re.findall(r"[\w./+-]+\.(?:sh|py)\b", unread))
    needed = needed_waivers(facts)
    return tuple(
        waiver.path
        for waiver in waivers(facts)
        if waiver.path not in needed and not any(map(waiver.names, files))
    )
