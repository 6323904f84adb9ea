"""Differences from a recipe, in words that an author can act on."""

import json
import re
import shlex
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from reviewbot.cookbook.compare import RecipeDifference
from reviewbot.cookbook.hardware import described
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.model import Page
from reviewbot.cookbook.profile import ROLE
from reviewbot.evidence.tree import DIRTY
from reviewbot.launch.flags.model import Setting
from reviewbot.location import Location
from reviewbot.text import listed, shortened
from reviewbot.unknown import spelled

HEADER = ("Setting", "This PR", "Cookbook", "Note")

_EXCUSES = {
    "prose": "offered only in the page's text or Playground",
    "drift": "upstream drift: documented when this config was merged",
    "prescribed-draft": "the model list prescribes this draft",
}


def permalink(page: Page, where: Location | None = None) -> str:
    path, line = where or Location(page.path)
    commit = page.source.commit.removesuffix(DIRTY)
    url = f"https://github.com/{page.source.name}/blob/{commit}/{quote(path)}"
    plain = "?plain=1" if path.endswith((".md", ".mdx")) else ""
    return f"{url}{plain}#L{line}" if line else url


def version(page: Page) -> str:
    edits = " with uncommitted edits" if page.source.commit.endswith(DIRTY) else ""
    return f"{page.path} at {page.source.commit[:9]}{edits}"


def subject_of(match: Match) -> str:
    """`org/Model` on B200, with the role if there are several."""
    arm = match.arm
    role = f" ({arm.subject.router or arm.role})" if arm.subject.router or arm.role != "agg" else ""
    return f"`{arm.subject.checkpoint}` on {arm.subject.gpu.upper()}{role}"


def title_of(match: Match) -> str:
    subject = match.arm.subject
    return subject.policy.cookbook.engines[subject.engine].title


def row(difference: RecipeDifference) -> tuple[str, ...]:
    note = _EXCUSES[difference.excuse] if difference.excuse else ""
    if difference.opposed_at:
        note = "the page advises against it"
    return f"`{difference.name}`", cell(difference.ours), cell(difference.theirs), note


def mismatch(found: Sequence[RecipeDifference], match: Match) -> str:
    """`found` are differences of one kind in one flag."""
    first, page = found[0], f"the {title_of(match)} for {subject_of(match)}"
    ours = _as_written([one.ours for one in found if one.ours])
    theirs = arguments(one.theirs for one in found if one.theirs)
    if first.name == ROLE:
        return f"{page} has no disaggregated command."
    if first.kind == "omitted":
        return f"{page} has `{theirs}`, and this launch does not."
    instead = f", which has `{theirs}`" if theirs else ""
    return f"`{ours}` is not in {page}{instead}. {_context(first, match)}".rstrip()


def only_for(gpus: frozenset[str], among: Iterable[str], match: Match) -> str:
    names = described(gpus, among, match.arm.subject.policy.cookbook)
    return f"It is documented for {names} only." if gpus else ""


def _context(difference: RecipeDifference, match: Match) -> str:
    gpus = match.documented_on.get(difference.name, frozenset())
    if difference.ours and not match.arm.subject.can_run(difference.ours):
        return f"It does not run on {match.arm.subject.gpu.upper()}."
    if difference.opposed_at:
        return "The page advises against it."
    if difference.excuse:
        return f"Note: {_EXCUSES[difference.excuse]}."
    if match.arm.subject.gpu in gpus:
        return "Another of its commands has it, but not together with the rest of this launch."
    return only_for(gpus, match.gpus, match)


def upstream_addition(match: Match, found: Iterable[RecipeDifference]) -> str:
    """The arguments that a pull request to the cookbook has to add; empty if there are none."""
    ours = [one.ours for one in found if one.ours and one.kind != "omitted"]
    if not ours or not match.page or not all(map(match.arm.subject.can_run, ours)):
        return ""
    added, page, gpu = arguments(ours), match.page, match.arm.subject.gpu.upper()
    return f"get `{added}` added for {gpu} to `{page.path}` in {page.source.name}"


def patch_command(config: str) -> str:
    return f"`reviewbot cookbook --config {shlex.quote(config)} --patch`"


def edit(found: Sequence[RecipeDifference], match: Match) -> str:
    """What to write in the launch's own file so that it agrees with the recipe."""
    changes: dict[tuple[int, str], list[str]] = {}
    for one in found:
        ours, theirs = one.ours, one.theirs
        if one.name == ROLE:
            return ""
        if ours and theirs and not ours.spelling.startswith("--no-"):
            step, text = "write", _in_place_of(ours, _shown(theirs))
        elif ours and one.name == match.arm.subject.draft_settings[0] and "." in one.name:
            # Without a method, the rest of the flag is of no use.
            return f"At line {ours.where.line}, remove `{one.name.partition('.')[0]}`"
        elif ours:
            step, text = "remove", _in_place_of(ours, ours.written or "true")
        else:
            step, text = "add", arguments(filter(None, [theirs]))
        changes.setdefault((ours.where.line if ours else 0, step), []).append(f"`{text}`")
    steps = (
        f"{f'at line {line}, ' if line else ''}{step} {listed(dict.fromkeys(texts))}"
        for (line, step), texts in sorted(changes.items())
    )
    return "; ".join(steps)


def _in_place_of(setting: Setting, value: str) -> str:
    """The setting with that value, in the spelling of the file that it stands in."""
    value, name = spelled(value), setting.spelling
    if " " in name or ("." in setting.name and not name.startswith("-")):
        return f'"{re.split("[ .]", name)[-1]}": {json.dumps(typed(value))}'
    if setting.where.path.endswith((".yaml", ".yml")):
        is_plain = setting.kind == "flag" and re.fullmatch(r"[\w./-]+", value)
        return f"{name.lstrip('-')}: {value if is_plain else json.dumps(value)}"
    if setting.kind != "flag":
        return f"{name}={shlex.quote(value)}"
    return name if value == "true" and not setting.written else f"{name} {shlex.quote(value)}"


def arguments(settings: Iterable[Setting]) -> str:
    """Settings as a command line spells them, with the keys of a JSON flag together."""
    variables: list[str] = []
    flags: dict[str, str | dict[str, object]] = {}
    for setting in settings:
        flag, _, key = setting.name.partition(".")
        value = spelled(_shown(setting))
        if setting.kind != "flag":
            variables.append(f"{setting.spelling}={shlex.quote(value)}")
        elif key and _is_whole_flag(setting):
            flags[setting.spelling.lstrip("-").replace("_", "-")] = value
        elif not key:
            flags[flag] = value
        elif isinstance(nested := flags.setdefault(flag, {}), dict):
            put(nested, key, value)
    return " ".join([*variables, *(_flag(name, value) for name, value in flags.items())])


def _as_written(settings: Sequence[Setting]) -> str:
    return (
        " ".join(map(str, settings)) if all(map(_is_whole_flag, settings)) else arguments(settings)
    )


def _is_whole_flag(setting: Setting) -> bool:
    """Rather than one key of a JSON value."""
    return setting.spelling.startswith("--") and not {" ", "."}.intersection(setting.spelling)


def _shown(setting: Setting) -> str:
    """As its author wrote it, unless that was a local path or no value at all."""
    plain = setting.written and "/" not in setting.value and setting.value not in ("true", "false")
    return setting.written if plain else setting.value


def typed(text: str) -> object:
    """A value in a JSON flag, from its text."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def put(nested: dict[str, object], path: str, text: str) -> None:
    key, _, rest = path.partition(".")
    if not rest:
        nested[key] = typed(text)
    elif isinstance(inner := nested.setdefault(key, {}), dict):
        put(inner, rest, text)


def _flag(name: str, value: str | dict[str, object]) -> str:
    if value in ("true", "false"):
        return f"--{name}" if value == "true" else f"--no-{name}"
    text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    return f"--{name} {shlex.quote(text)}"


def cell(setting: Setting | None) -> str:
    return f"`{shortened(spelled(_shown(setting)), 48)}`" if setting else "not set"
