"""Engines run from official images, and vLLM and SGLang come before any other engine."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import groupby

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, ask_maintainer, fail, hold, unverified, warn
from reviewbot.engine.launches import judge_launches
from reviewbot.evidence.registry import parse_image
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.images import images_of, side_images
from reviewbot.facts.models import model_list
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import uses_recipe
from reviewbot.location import Location
from reviewbot.paths import last_part
from reviewbot.patterns import fits
from reviewbot.policy.images import ImagesPolicy
from reviewbot.policy.section import Section
from reviewbot.text import listed
from reviewbot.unknown import is_known, spelled

TITLE = "Upstream images"
NOT_APPLICABLE = "No serving config is affected."
PASSED = "The images and the order of engines are as the rule asks."
CODES = {
    "foreign-image": "The image is not the engine's own.",
    "unknown-publisher": "The image is from outside `images.publishers`.",
    "unknown-image": "The image's name cannot be read.",
    "engine-order": "Another engine comes before vLLM or SGLang.",
    "branch-image": "An established model runs a branch's build.",
    "floating-tag": "The tag moves, and no digest pins it.",
}

# The start of a model's name or prefix, such as `kimi`, `glm` or `dsr`.
_FAMILY = re.compile(r"[a-z]{3,}")
_EXCEPTION = (
    "If upstream cannot run this yet, the signer adds `Exception upstream-images: <reason>` "
    "to the sign-off's details."
)


class TagRules(Section):
    """What a tag gives away about a build. Regular expressions see it in lower case."""

    starts: date
    enablement_days: int
    branch: re.Pattern[str]
    usual: re.Pattern[str]
    floating: re.Pattern[str]


class ImageRules(ImagesPolicy):
    """Whose images count as upstream."""

    KEY = "images"
    organisations: dict[str, tuple[str, ...]]
    publishers: tuple[str, ...]
    tags: TagRules


def judge(facts: Facts) -> Iterator[Finding]:
    policy = facts.policy.of(ImageRules)
    for finding in judge_launches(facts, partial(_images, facts), ()):
        # A point that cannot be read is judged by its master config's image alone, unless the rule
        # binds it to an organisation and its recipe may name another.
        point = finding.points[0]
        is_bound = point.framework in policy.organisations
        if finding.status is Status.UNVERIFIED:
            is_told = is_bound and uses_recipe(facts.head.project, point)
        else:
            is_told = is_bound or finding.code in CODES
        if is_told:
            yield finding
    closed = [
        item.point for item in affected(facts) if item.point.engine not in policy.open_engines
    ]
    for _, group in groupby(closed, lambda point: point.config):
        points = list(group)
        if _is_added(facts, points[0]):
            for point in points:
                yield from _out_of_order(facts, point)


def _images(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    """The tag of an image that must be replaced anyway is not judged."""
    policy, point, engines = facts.policy.of(ImageRules), resolution.point, images_of(resolution)
    for image, where in (side_images(resolution) | engines).items():
        is_bound = image in engines and point.framework in policy.organisations
        source = list((_foreign if is_bound else _unofficial)(policy, point, image, where))
        yield from source
        if not any(one.status is Status.FAIL or one.needs_maintainer for one in source):
            yield from _tag(facts, point, image, where)


def _foreign(policy: ImageRules, point: Point, image: str, where: Location) -> Iterator[Finding]:
    allowed = policy.organisations[point.framework]
    if not is_known(image):
        yield unverified("unknown-image", "", "The image is unknown.", "Write it out.", where)
    elif docker_hub_owner(image) not in allowed:
        names = listed(f"`{name}/`" for name in allowed)
        message = f"`{image}` is not from {names} on Docker Hub, as `{point.framework}` must be."
        fix = f"Use an image from {names}. {_EXCEPTION}"
        yield from _on_hardware(policy, point, "foreign-image", image, message, fix, where)


def _unofficial(policy: ImageRules, point: Point, image: str, where: Location) -> Iterator[Finding]:
    """The rule names no organisation for these, but wants an official build all the same."""
    if not (is_official(image, policy) or _is_new_hardware(policy, point)):
        message = f"`{image}` is not from a publisher that the policy knows."
        fix = (
            "Use an official image, or have its publisher added to `images.publishers` in the "
            "policy."
        )
        yield hold("unknown-publisher", spelled(image), message, fix, where)


def _tag(facts: Facts, point: Point, written: str, where: Location) -> Iterator[Finding]:
    """A tag is only a lead, so a maintainer decides."""
    policy, image = facts.policy.of(ImageRules), parse_image(written)
    if image is None or facts.as_of < policy.tags.starts:
        return
    tag = last_part(written.partition("@")[0]).partition(":")[2].lower()
    if policy.tags.floating.fullmatch(image.reference.lower()):
        message = f"`{written}` has a floating tag, so the next run may pull another build."
        fix = "Add the image's digest, or use the tag of a release or a dated nightly."
        yield hold("floating-tag", written, message, fix, where)
    elif _runs_on(point, policy.established_skus) and (added := _branch_since(facts, point, tag)):
        message = (
            f"By its tag, `{written}` was built from a branch. `{point.model_prefix}` was "
            f"added on {added}, and may use one for {policy.tags.enablement_days} days."
        )
        fix = (
            "Use a release or a nightly, or link the build's source, the engine's pull "
            "requests and its maintainers' approval in the sign-off. "
            f"{ask_maintainer('upstream-images')}"
        )
        yield warn("branch-image", written, message, fix, where, needs_maintainer=True)


def _branch_since(facts: Facts, point: Point, tag: str) -> date | None:
    """The day on which an established model was added, if the tag is not one of the main branch."""
    rules, models = facts.policy.of(ImageRules).tags, model_list(facts)
    model = models.model(point.model_prefix)
    if not (model and model.added) or (facts.as_of - model.added).days <= rules.enablement_days:
        return None
    names = (name.lower() for one in models.models for name in (one.name, *one.prefixes))
    families = {found[0] for name in names if (found := _FAMILY.match(name))}
    names_model = any(word.startswith(tuple(families)) for word in re.split(r"[-_.]", tag))
    is_usual = not tag or rules.usual.search(tag) or rules.floating.fullmatch(tag)
    return model.added if names_model or rules.branch.search(tag) or not is_usual else None


def _is_added(facts: Facts, point: Point) -> bool:
    """Whether the entry is new, as opposed to edited or renamed."""
    configs = _configs_by_curve(facts).get((point.framework, point.model_prefix, point.sku), ())
    return point.config not in configs and all(name in facts.head.configs for name in configs)


@fact
def _configs_by_curve(facts: Facts) -> dict[tuple[str, str, str], set[str]]:
    found: dict[tuple[str, str, str], set[str]] = {}
    for old in facts.base.points:
        found.setdefault((old.framework, old.model_prefix, old.sku), set()).add(old.config)
    return found


def _out_of_order(facts: Facts, point: Point) -> Iterator[Finding]:
    policy = facts.policy.of(ImageRules)

    def is_covered(points: tuple[Point, ...]) -> bool:
        return any(p.engine in policy.open_engines and _same_curve(p, point) for p in points)

    if is_covered(facts.snapshot(facts.target_tree).points):
        return
    engines = " or ".join(f"`{engine}`" for engine in policy.open_engines)
    subject = f"`{point.framework}` is added for `{point.model_prefix}` on `{point.sku}`"
    where, curve = (
        point.entry.at("framework"),
        f"{point.framework} {point.model_prefix} {point.sku}",
    )
    if is_covered(facts.head.points):
        message = f"{subject} together with its first {engines} entry, not after it."
        fix = "Keep both in this pull request."
        yield warn("engine-order", curve, message, fix, where, (point,))
    else:
        message = f"{subject}, which has no {engines} entry yet."
        fix = f"Submit one of those first. {_EXCEPTION}"
        yield from _on_hardware(policy, point, "engine-order", curve, message, fix, where)


def _same_curve(one: Point, other: Point) -> bool:
    return (one.model_prefix, one.sku) == (other.model_prefix, other.sku)


def _on_hardware(
    policy: ImageRules,
    point: Point,
    code: str,
    subject: str,
    message: str,
    fix: str,
    at: Location,
) -> Iterator[Finding]:
    if _runs_on(point, policy.established_skus):
        yield fail(code, subject, message, fix, at, (point,), exceptable=True)
    elif not _runs_on(point, policy.new_skus):
        message += f" The policy does not say whether `{point.runner}` is established hardware."
        yield warn(code, f"{subject} {point.runner}", message, fix, at, (point,))


def _is_new_hardware(policy: ImageRules, point: Point) -> bool:
    return _runs_on(point, policy.new_skus) and not _runs_on(point, policy.established_skus)


def _runs_on(point: Point, skus: tuple[str, ...]) -> bool:
    return any(word in skus for word in re.findall(r"[a-z0-9]+", point.runner.lower()))


def is_official(written: str, policy: ImageRules) -> bool:
    image = parse_image(written)
    return image is not None and fits(f"{image.host}/{image.repository}", policy.publishers)


def docker_hub_owner(written: str) -> str | None:
    """None for an image of another registry, or a file."""
    image = parse_image(written)
    if image is None or image.host != "docker.io" or image.repository.count("/") != 1:
        return None
    return image.repository.partition("/")[0]
