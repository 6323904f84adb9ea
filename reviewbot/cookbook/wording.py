"""Differences from a recipe, in words that an author can act on."""

import json
import shlex
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from reviewbot.cookbook.compare import RecipeDifference
from reviewbot.cookbook.hardware import described
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.model import Page
from reviewbot.cookbook.profile import ROLE
from reviewbot.launch.flags.model import Setting
from reviewbot.location import Location
from reviewbot.text import shortened
from reviewbot.unknown import spelled

HEADER = ("Setting", "This PR", "Recipe", "Note")

_EXCUSES = {
    "prose": "offered only in the page's text or Playground",
    "drift": "upstream drift: documented when this config was merged",
    "prescribed-draft": "the model list prescribes this draft",
}


def permalink(page: Page, where: Location | None = None) -> str:
    path, line = where or Location(page.path)
    url = f"https://github.com/{page.source.name}/blob/{page.source.commit}/{quote(path)}"
    plain = "?plain=1" if path.endswith((".md", ".mdx")) else ""
    return f"{url}{plain}#L{line}" if line else url


def version(page: Page) -> str:
    return f"{page.path} at {page.source.commit[:9]}"


def subject_of(match: Match) -> str:
    """`org/Model` on B200, with the role if there are several."""
    arm = match.arm
    role = "" if arm.role == "agg" else f" ({arm.role})"
    return f"`{arm.subject.checkpoint}` on {arm.subject.gpu.upper()}{role}"


def title_of(match: Match) -> str:
    subject = match.arm.subject
    return subject.policy.cookbook.engines[subject.engine].title


def row(difference: RecipeDifference) -> tuple[str, ...]:
    note = _EXCUSES[difference.excuse] if difference.excuse else ""
    if difference.opposed_at:
        note = "the page advises against it"
    return f"`{difference.name}`", _cell(difference.ours), _cell(difference.theirs), note


def mismatch(found: Sequence[RecipeDifference], match: Match) -> str:
    """`found` are differences of one kind in one flag."""
    first, recipe = found[0], f"the {title_of(match)} for {subject_of(match)}"
    ours = _as_written([one.ours for one in found if one.ours])
    theirs = arguments(one.theirs for one in found if one.theirs)
    if first.name == ROLE:
        return f"{recipe} has no disaggregated command."
    if first.kind == "omitted":
        return f"{recipe} has `{theirs}`, and this launch does not."
    instead = f", which has `{theirs}`" if theirs else ""
    return f"`{ours}` is not in {recipe}{instead}. {_context(first, match)}".rstrip()


def only_for(gpus: frozenset[str], among: Iterable[str], match: Match) -> str:
    names = described(gpus, among, match.arm.subject.policy.cookbook)
    return f"It is documented for {names} only." if gpus else ""


def _context(difference: RecipeDifference, match: Match) -> str:
    gpus = match.documented_on.get(difference.name, frozenset())
    if difference.opposed_at:
        return "The page advises against it."
    if difference.excuse:
        return f"Note: {_EXCUSES[difference.excuse]}."
    if match.arm.subject.gpu in gpus:
        return "Another of its commands has it, but not together with the rest of this launch."
    return only_for(gpus, match.gpus, match)


def upstream_addition(match: Match, found: Iterable[RecipeDifference]) -> str:
    """The arguments that a pull request to the cookbook has to add; empty if there are none."""
    added = arguments(one.ours for one in found if one.ours and one.kind != "omitted")
    if not added or not match.page:
        return ""
    page, gpu = match.page, match.arm.subject.gpu.upper()
    return f"get `{added}` added for {gpu} to `{page.path}` in {page.source.name}"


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
            _put(nested, key, value)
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


def _put(nested: dict[str, object], path: str, text: str) -> None:
    key, _, rest = path.partition(".")
    if not rest:
        try:
            nested[key] = json.loads(text)
        except (ValueError, RecursionError):
            nested[key] = text
    elif isinstance(inner := nested.setdefault(key, {}), dict):
        _put(inner, rest, text)


def _flag(name: str, value: str | dict[str, object]) -> str:
    if value in ("true", "false"):
        return f"--{name}" if value == "true" else f"--no-{name}"
    text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    return f"--{name} {shlex.quote(text)}"


def _cell(setting: Setting | None) -> str:
    return f"`{shortened(spelled(_shown(setting)), 80)}`" if setting else "not set"
