"""The exact claims of the title, the description and the changelog entry are true of the head."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviewbot.benchmarks.changelog import ChangelogEntry, key_matches
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, warn
from reviewbot.errors import Skipped
from reviewbot.facts.changelog import naming
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.images import images_of
from reviewbot.facts.scope import affected, new_entries
from reviewbot.launch.speculation import speculation_of
from reviewbot.text import counted, listed, shortened

from .omissions import DescriptionRules as DescriptionRules
from .omissions import changes_between, is_told, outdated_statements

if TYPE_CHECKING:
    from .claims import Claim

TITLE = "PR description"
NOT_APPLICABLE = "Nothing that was read makes an exact claim about an affected config."
PASSED = "The description agrees with the head."
CODES = {
    "wrong-claim": "The head differs from what a text claims.",
    "unknown-config": "A text names a config that does not exist.",
    "too-many-claims": "The texts make over 200 claims.",
    "untold-change": "The changelog entry omits a change of precision.",
}

MAX_CLAIMS = 200

_UNREAD = "other flags and variables, parallelism, results, validation and loosely worded claims"


@dataclass(frozen=True)
class _Source:
    name: str
    text: str
    claims: Sequence["Claim"]
    entry: ChangelogEntry | None


def applies(facts: Facts) -> bool:
    if facts.audit:
        return False
    has_claims = any(source.claims for source in _sources(facts))
    return (has_claims and bool(affected(facts))) or bool(_omissions(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    claims = [(source, claim) for source in _sources(facts) for claim in source.claims]
    yield from _omissions(facts)
    if len(claims) > MAX_CLAIMS:
        message = f"The description makes more than the limit of {MAX_CLAIMS} exact claims."
        yield warn("too-many-claims", "", message, "Shorten it, or put logs in a code block.")
    elif findings := [one for pair in claims for one in _contradictions(facts, *pair)]:
        yield from findings
    elif not _omissions(facts):
        kinds = listed(dict.fromkeys(claim.kind for _, claim in claims))
        agreed = f"The head agrees with {counted(len(claims), 'exact claim')} ({kinds})."
        unread = _UNREAD if facts.github else f"the title and the description; {_UNREAD}"
        yield Finding(Status.PASS, f"{agreed} Not read: {unread}.")


@fact
def _sources(facts: Facts) -> list[_Source]:
    texts: list[tuple[str, str, ChangelogEntry | None]] = [
        ("changelog entry", _text_of(entry), entry) for entry in new_entries(facts)
    ]
    if facts.github:
        pull = facts.github.pull
        texts += [("title", pull.title, None), ("description", pull.body, None)]
    if not texts:
        raise Skipped("the description is on GitHub")
    return [_Source(name, text, _claims(facts, text), entry) for name, text, entry in texts]


def _text_of(entry: ChangelogEntry) -> str:
    written = entry.written.get("description") or []
    return "\n".join(map(str, written if isinstance(written, list) else [written]))


def _claims(facts: Facts, text: str) -> list["Claim"]:
    # Imported here because its expressions take long to compile.
    from .claims import claims_in, images_in

    named = set(images_in(text))
    return [
        claim
        for claim in claims_in(text)
        if claim.kind != "image" or _is_meant_for_head(facts, claim, named)
    ]


def _is_meant_for_head(facts: Facts, claim: "Claim", named: set[str]) -> bool:
    """A branch and a file's line have an image's form, and the old image is often named too."""
    (said,) = claim.values
    items = affected(facts)
    now = {image for item in items for image in images_of(item.head)}
    if any(_agree(claim, said, image) for image in now):
        return True
    before = {image for item in items if item.base for image in images_of(item.base)}
    if len(named) > 1 and any(_agree(claim, said, image) for image in before):
        return False
    name = said.partition(":")[0]
    is_known = any(_agree(claim, name, image.partition(":")[0]) for image in now | before)
    is_file = "." in name.rpartition("/")[2] or said.partition(":")[2].isdigit()
    return is_known or (not is_file and any(w in claim.quote.lower() for w in ("image", "镜像")))


@fact
def _omissions(facts: Facts) -> list[Finding]:
    found = []
    for entry in new_entries(facts):
        configs = filter(entry.names, facts.head.configs)
        points = (point for config in configs for point in facts.head.points_of(config))
        for said in outdated_statements(facts, _text_of(entry), points):
            message = f"The changelog entry says “{said}”, but none of its points has that."
            fix = "Delete that, or write the entry anew with `reviewbot changelog --replace`."
            found.append(warn("wrong-claim", said, message, fix, entry.where))
    for item in affected(facts) if new_entries(facts) else ():
        entries = naming(new_entries(facts), item.point)
        if not entries or item.base is None:
            continue
        text, where = "\n".join(map(_text_of, entries)), entries[0].where
        for change in changes_between(facts, item.base, item.head):
            if not is_told(change, item.point, text):
                before, after = (f"`{one}`" if one else "the default" for one in change[1:])
                what = change.name if " " in change.name else f"`{change.name}`"
                message = f"The changelog entry does not say that {what} changes."
                fix = f"Add to its `description`: Change {what} from {before} to {after}."
                subject = f"{change.name}={change.after}"
                found.append(warn("untold-change", subject, message, fix, where, (item.point,)))
    return found


def _contradictions(facts: Facts, source: _Source, claim: "Claim") -> Iterator[Finding]:
    says = f"The {source.name} says “{shortened(claim.quote, 200)}”, but"
    fix, where = (
        f"Bring the {source.name} up to date.",
        source.entry.where if source.entry else None,
    )
    if claim.kind == "config":
        (name,), keys = claim.values, [*facts.head.configs, *facts.base.configs]
        if not any(
            key_matches(name, key) or key.startswith(name.rstrip("-") + "-") for key in keys
        ):
            yield warn("unknown-config", name, f"{says} no config is named `{name}`.", fix, where)
        return
    points = _subjects(facts, source, claim)
    actual = dict.fromkeys(value for point in points for value in _values(facts, claim, point))
    wrong = [said for said in claim.values if not any(_agree(claim, said, v) for v in actual)]
    if wrong and points:
        has = f"The head has {_quoted(list(actual))}." if actual else "None could be read there."
        message = f"{says} no affected point has the {claim.kind} {_quoted(wrong)}. {has}"
        subject = f"{claim.kind} {wrong}"
        yield warn("wrong-claim", subject, message, fix, where or points[0].where, tuple(points))


def _subjects(facts: Facts, source: _Source, claim: "Claim") -> list[Point]:
    """The points of the configs that the sentence names, or its entry, or else all affected."""
    keys = [c.values[0] for c in source.claims if c.kind == "config" and c.quote == claim.quote]
    named = [point for key in keys for point in facts.head.points_of(key)]
    points = (item.point for item in affected(facts))
    return named or [one for one in points if not source.entry or source.entry.names(one.config)]


def _values(facts: Facts, claim: "Claim", point: Point) -> list[str]:
    if claim.kind == "concurrency":
        return list(map(str, point.concurrencies))
    resolution = facts.head.resolve(point)
    if claim.kind == "image":
        return list(images_of(resolution))
    drafts = speculation_of(resolution, facts.policy)
    if drafts is None:
        return ["0"] if claim.kind == "draft length" and resolution.launches else []
    value = drafts.length if claim.kind == "draft length" else drafts.acceptance_length
    return [] if value is None else [f"{value:g}"]


def _agree(claim: "Claim", said: str, actual: str) -> bool:
    if claim.kind == "image":
        # A claim may leave out the registry, the digest, or the end of the digest.
        said, actual = (
            "/" + image.replace("#", "/").removeprefix("docker.io/") for image in (said, actual)
        )
        return actual.partition("@")[0].endswith(said) or ("@" in said and said in actual)
    decimals = len(said.partition(".")[2])
    return abs(float(said) - float(actual)) <= (0.5 * 10**-decimals if decimals else 0)


def _quoted(values: list[str]) -> str:
    return listed((f"`{value}`" for value in values), most=12)
