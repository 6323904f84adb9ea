"""What the pull request's description claims in exact terms is true of its head."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviewbot.benchmarks.changelog import key_matches
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, warn
from reviewbot.errors import Skipped
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.images import images_of
from reviewbot.facts.scope import affected
from reviewbot.launch.speculation import speculation_of
from reviewbot.text import counted, listed, shortened

if TYPE_CHECKING:
    from .claims import Claim

TITLE = "PR description"
NOT_APPLICABLE = "The description makes no exact claim about an affected config."
PASSED = "The description agrees with the head."
CODES = ("wrong-claim", "unknown-config", "too-many-claims")

MAX_CLAIMS = 200

_FIX = "Bring the description up to date."


def applies(facts: Facts) -> bool:
    return not facts.audit and bool(_claims(facts)) and bool(affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    if len(_claims(facts)) > MAX_CLAIMS:
        message = f"The description makes more than the limit of {MAX_CLAIMS} exact claims."
        yield warn("too-many-claims", "", message, "Shorten it, or put logs in a code block.")
        return
    findings = [finding for claim in _claims(facts) for finding in _contradictions(facts, claim)]
    agreed = f"The head agrees with {counted(len(_claims(facts)), 'exact claim')}."
    yield from findings or [Finding(Status.PASS, agreed)]


@fact
def _claims(facts: Facts) -> list["Claim"]:
    if facts.github is None:
        raise Skipped("the description is on GitHub")
    # Imported here because its expressions take long to compile, and a local run needs none.
    from .claims import claims_in

    return [claim for claim in claims_in(facts.github.pull.body) if not _is_file_line(facts, claim)]


def _is_file_line(facts: Facts, claim: "Claim") -> bool:
    """`folder/file.sh:12` has the form of an image."""
    name, _, tag = claim.values[0].partition(":")
    return claim.kind == "image" and ("." in name.rpartition("/")[2] or tag.isdigit())


def _contradictions(facts: Facts, claim: "Claim") -> Iterator[Finding]:
    says = f"The description says “{shortened(claim.quote, 200)}”, but"
    if claim.kind == "config":
        (name,), keys = claim.values, [*facts.head.configs, *facts.base.configs]
        if not any(
            key_matches(name, key) or key.startswith(name.rstrip("-") + "-") for key in keys
        ):
            yield warn("unknown-config", name, f"{says} no config is named `{name}`.", _FIX)
        return
    points = _subjects(facts, claim)
    actual = dict.fromkeys(value for point in points for value in _values(facts, claim, point))
    wrong = [said for said in claim.values if not any(_agree(claim, said, v) for v in actual)]
    if wrong:
        has = f"The head has {_quoted(list(actual))}." if actual else "None could be read there."
        message = f"{says} no affected point has the {claim.kind} {_quoted(wrong)}. {has}"
        subject = f"{claim.kind} {wrong}"
        yield warn("wrong-claim", subject, message, _FIX, points[0].where, tuple(points))


def _subjects(facts: Facts, claim: "Claim") -> list[Point]:
    """The points of the configs that the same sentence names, or else all affected ones."""
    keys = [c.values[0] for c in _claims(facts) if c.kind == "config" and c.quote == claim.quote]
    named = [point for key in keys for point in facts.head.points_of(key)]
    return named or [item.point for item in affected(facts)]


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
