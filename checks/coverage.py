"""Rule 21: every changed file and every key in use is understood, inert, or held."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.engine.finding import COVERAGE, Finding, ask_maintainer, fail, hold, warn
from reviewbot.engine.launches import judge_launches, unlisted_finding
from reviewbot.engine.registry import load_checks
from reviewbot.errors import InputError
from reviewbot.facts.core import Facts
from reviewbot.facts.files import untraced_files
from reviewbot.facts.policy_edit import PolicyEdit, loosened, policy_edit
from reviewbot.facts.scope import affected, new_entries
from reviewbot.facts.unlisted import unlisted_uses
from reviewbot.facts.weights import moved_weights
from reviewbot.launch.model import Unlisted
from reviewbot.location import Location
from reviewbot.text import listed
from reviewbot.yamlfile import place_of

TITLE = "Coverage"
NOT_APPLICABLE = "No file changes."
PASSED = "Every changed file, and every key in use, is understood or known to be inert."
CODES = {
    "unused-file": "No point uses a changed recipe or script.",
    "broken-policy": "The new policy does not load.",
    "softer-policy": "The new policy may soften a check.",
}

# Past this many, one finding names the rest.
MOST_FILES = 20


def applies(facts: Facts) -> bool:
    return facts.audit or bool(facts.changed)


def judge(facts: Facts) -> Iterator[Finding]:
    # A point that does not resolve has keys that were never read.
    yield from judge_launches(facts, lambda _: (), needs=())
    for use in unlisted_uses(facts):
        yield replace(unlisted_finding(use.unlisted, use.points), inherited=not use.is_new)
    for item in affected(facts):
        said = {one.where for one in item.head.unlisted}
        moved = (one for one in moved_weights(facts, item.point) if one.where not in said)
        yield from (unlisted_finding(one, (item.point,)) for one in moved)
    for key, where in unknown_entry_keys(facts):
        entry = f"`{key}` under `consistency.changelog.keys`"
        yield unlisted_finding(Unlisted(f"`{key}` is not a known changelog key", entry, where))
    yield from _files(facts)
    if edit := policy_edit(facts):
        yield from _policy(edit)


def _files(facts: Facts) -> Iterator[Finding]:
    files = untraced_files(facts)
    unknown = [path for path, kind in files.items() if kind == "unknown"]
    groups = [[path] for path in unknown] if len(unknown) <= MOST_FILES else [unknown]
    for paths in groups:
        names = listed((f"`{path}`" for path in paths), MOST_FILES)
        entry = f"`/{paths[0]}: inert` under `coverage.files`"
        reason = f"No launch is seen to read {names}, and nothing says that none can"
        yield unlisted_finding(Unlisted(reason, entry, Location(paths[0])))
    if idle := [path for path, kind in files.items() if kind == "idle"]:
        message = f"No point uses {listed(f'`{path}`' for path in idle)}, so no rule judged that."
        fix = "If one should, name it in a row or a script."
        yield warn("unused-file", "\n".join(idle), message, fix, Location(idle[0]))


def _policy(edit: PolicyEdit) -> Iterator[Finding]:
    """Once merged, it judges every other pull request."""
    where = Location(edit.files[0])
    try:
        if isinstance(edit.after, InputError):
            raise edit.after
        load_checks(edit.after)
    except InputError as error:
        message = f"The new policy does not load: {error.reason}"
        yield fail("broken-policy", error.reason, message, "Fix it.", error.where or where)
        return
    for key in loosened(edit.before, edit.after):
        dotted = ".".join(key)
        message = f"The new policy changes `{dotted}`, which may make a check more lenient."
        place = place_of(edit.after.written, key)
        fix, place = ask_maintainer(COVERAGE), place if place.path in edit.files else where
        yield hold("softer-policy", dotted, message, fix, place)


def unknown_entry_keys(facts: Facts) -> Iterator[tuple[str, Location]]:
    """The keys of new entries that the policy's `consistency.changelog.keys` does not list."""
    known = facts.policy.consistency.changelog.keys
    for entry in () if facts.audit else new_entries(facts):
        yield from ((str(key), entry.written.at(key)) for key in entry.written if key not in known)
