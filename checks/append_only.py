"""Rule 12: an append-only change adds points and leaves every existing launch as it was."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.benchmarks.jobs import is_video
from reviewbot.engine.finding import Finding, fail, unverified
from reviewbot.engine.launches import gap_finding
from reviewbot.facts.core import Facts
from reviewbot.facts.harness import harness_changes
from reviewbot.facts.scope import launch_changes, new_entries
from reviewbot.launch.describe import difference_text, runs_text
from reviewbot.launch.diff import Changed, ConfigChange
from reviewbot.location import Location
from reviewbot.text import counted, listed

TITLE = "Append-only"
NOT_APPLICABLE = "No new changelog entry is marked `append-only`."
PASSED = "Every existing point launches as before."
CODES = {
    "changes-points": "Old points launch differently.",
    "unreadable-change": "Old points may launch differently.",
    "removes-points": "Old points are gone.",
    "other-image": "An added point runs another image than its curve.",
    "no-curve": "An added point has no curve to join.",
    "selects-nothing": "The entry names no point.",
    "mixed-entries": "Another new entry lacks the mark.",
    "retirement": "An entry retires configs.",
    "video": "Video cannot be appended to.",
    "harness-change": "The pull request changes the harness.",
}

_FULL_SWEEP = "drop `append-only: true` and sweep the whole curve"


def applies(facts: Facts) -> bool:
    return any(entry.append_only for entry in new_entries(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    changes = launch_changes(facts)
    yield from _entries(facts)
    for change in changes:
        yield from _removed(facts, change)
        yield from _other_images(facts, change)
        yield from map(_altered, change.changed)
    for path in harness_changes(facts):
        message = f"`{path}` takes part in every run, and what its change does cannot be read."
        fix = f"Change it in another pull request, or {_FULL_SWEEP}."
        yield unverified("harness-change", "", message, fix, Location(path))


def _entries(facts: Facts) -> Iterator[Finding]:
    for entry in new_entries(facts):
        if entry.retired:
            message = "This new changelog entry retires configs, in an append-only pull request."
            fix = f"Retire them in another pull request, or {_FULL_SWEEP}."
            yield fail("retirement", "", message, fix, entry.where)
            continue
        if not entry.append_only:
            message = "This new changelog entry is not append-only, although another one is."
            fix = "Mark every new entry `append-only: true`, or none."
            yield fail("mixed-entries", "", message, fix, entry.where)
            continue
        curves = {(p.config, p.scenario) for p in facts.base.points if entry.names(p.config)}
        named = [p for p in facts.head.points if entry.names(p.config, p.scenario)]
        if not named:
            message = f"The entry selects no point: it names `{listed(entry.patterns)}`."
            fix = "Name an existing config."
            yield fail("selects-nothing", listed(entry.patterns), message, fix, entry.where)
        for point in named:
            if is_video(point):
                message = f"`{point.config}` generates video, for which append-only is refused."
                yield fail("video", point.config, message, _FULL_SWEEP, entry.where, (point,))
            elif (point.config, point.scenario) not in curves:
                message = f"There is no {point.scenario} curve of `{point.config}` to append to."
                fix = "Submit a new curve without `append-only: true`."
                subject = f"{point.config} {point.scenario}"
                yield fail("no-curve", subject, message, fix, entry.where, (point,))


def _removed(facts: Facts, change: ConfigChange) -> Iterator[Finding]:
    if change.removed and not any(entry.retires(change.config) for entry in new_entries(facts)):
        what = f"{counted(len(change.removed), 'existing point')} of `{change.config}`"
        yield fail(
            "removes-points",
            change.config,
            f"The change removes {what}: {runs_text(change.removed)}.",
            f"Restore what was removed, or {_FULL_SWEEP}.",
            facts.head.masters.places.get(change.config, change.removed[0].point.where),
            tuple(run.point for run in change.removed),
        )


def _other_images(facts: Facts, change: ConfigChange) -> Iterator[Finding]:
    """Added points must run the image of the curve that they join."""
    earlier = facts.base.points_of(change.config)
    for point in dict.fromkeys(run.point for run in change.added):
        curve = [old for old in earlier if old.scenario == point.scenario]
        images = {each.image for old in curve for each in facts.base.resolve(old).launches}
        resolution = facts.head.resolve(point)
        broken = (gap for gap in resolution.gaps if gap.broken and not resolution.launches)
        yield from (replace(gap_finding(gap), points=(point,)) for gap in broken)
        for launch in resolution.launches:
            # A new image for the whole config is reported as a change to its existing points.
            if curve and launch.image not in {*images, point.image}:
                message = f"An added point runs `{launch.image}`, which its curve does not."
                fix = f"Use the image `{curve[0].image}`, or {_FULL_SWEEP}."
                yield fail("other-image", launch.image, message, fix, launch.where, (point,))


def _altered(changed: Changed) -> Finding:
    difference, text = changed.difference, difference_text(changed.difference)
    if difference.kind == "unknown":
        message = f"Existing points read a changed file, and {text}."
        fix = f"Leave that file alone, or {_FULL_SWEEP}."
        where = difference.where
        return unverified("unreadable-change", difference.name, message, fix, where, changed.points)
    subject = f"{difference.role} {difference.name} {difference.before} {difference.after}"
    message = f"Existing points would launch differently: {text}."
    fix = f"Confine the change to the added points, or {_FULL_SWEEP}."
    return fail("changes-points", subject, message, fix, difference.where, changed.points)
