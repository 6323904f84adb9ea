"""Engines run from official images, and vLLM and SGLang come before any other engine."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.settings import hold
from reviewbot.facts.core import Facts
from reviewbot.facts.images import docker_hub_owner, frontend_images, images_of, is_official
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import uses_recipe
from reviewbot.launch.unknown import is_known, spelled
from reviewbot.policy.images import ImagesPolicy
from reviewbot.text import listed

TITLE = "Upstream images"
NOT_APPLICABLE = "No serving config is affected."
PASSED = "The images and the order of engines are as the rule asks."

_EXCEPTION = (
    "If upstream cannot run this yet, add `Exception upstream-images: <reason>` to the details."
)
_UNOFFICIAL = "is not from a publisher that the policy knows."


def applies(facts: Facts) -> bool:
    return bool(affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    policy = facts.policy.images
    rule = partial(_foreign_images, policy)
    for finding in judge_launches(facts, rule, (), lambda p: p.framework in policy.organisations):
        # Only a recipe can name another image than the master config does.
        is_gap = finding.status is Status.UNVERIFIED
        if not is_gap or uses_recipe(facts.head.project, finding.points[0]):
            yield finding
    for finding in judge_launches(facts, partial(_unofficial_images, policy), ()):
        # A point that cannot be read is judged by its master config's image alone.
        if _UNOFFICIAL in finding.message:
            yield finding
    closed = [
        item.point for item in affected(facts) if item.point.engine not in policy.open_engines
    ]
    for _, group in groupby(closed, lambda point: point.config):
        points = list(group)
        if _is_added(facts, points[0]):
            for point in points:
                yield from _out_of_order(facts, point)


def _foreign_images(policy: ImagesPolicy, resolution: Resolution) -> Iterator[Finding]:
    point = resolution.point
    allowed = policy.organisations[point.framework]
    for image, where in images_of(resolution).items():
        if not is_known(image):
            yield Finding(Status.UNVERIFIED, "The image is unknown.", "Write it out.", where)
        elif docker_hub_owner(image) not in allowed:
            names = listed(f"`{name}/`" for name in allowed)
            message = (
                f"`{image}` is not from {names} on Docker Hub, as `{point.framework}` must be."
            )
            fix = f"Use an upstream image. {_EXCEPTION}"
            yield from _on_hardware(policy, point, Finding(Status.FAIL, message, fix, where))


def _unofficial_images(policy: ImagesPolicy, resolution: Resolution) -> Iterator[Finding]:
    """The rule names no organisation for these, but wants an official build all the same."""
    point, engines = resolution.point, images_of(resolution)
    images = frontend_images(resolution) | engines
    fix = "Use an official image, or have its publisher added to `images.publishers` in the policy."
    for image, where in images.items():
        is_judged = image in engines and point.framework in policy.organisations
        if not (is_judged or is_official(image, policy) or _is_new_hardware(policy, point)):
            yield hold(f"`{spelled(image)}` {_UNOFFICIAL}", fix, where)


def _is_added(facts: Facts, point: Point) -> bool:
    """Whether the entry is new, as opposed to edited or renamed."""
    kept = facts.head.configs.keys() - {point.config}
    return not any(
        old.framework == point.framework and old.config not in kept and _same_curve(old, point)
        for old in facts.base.points
    )


def _out_of_order(facts: Facts, point: Point) -> Iterator[Finding]:
    policy = facts.policy.images

    def is_covered(points: tuple[Point, ...]) -> bool:
        return any(p.engine in policy.open_engines and _same_curve(p, point) for p in points)

    if is_covered(facts.snapshot(facts.target_tree).points):
        return
    engines = " or ".join(f"`{engine}`" for engine in policy.open_engines)
    subject = f"`{point.framework}` is added for `{point.model_prefix}` on `{point.sku}`"
    where = point.entry.at("framework")
    if is_covered(facts.head.points):
        message = f"{subject} together with its first {engines} entry, not after it."
        yield Finding(Status.WARN, message, "Keep both in this pull request.", where, (point,))
    else:
        message = f"{subject}, which has no {engines} entry yet."
        fix = f"Submit one of those first. {_EXCEPTION}"
        yield from _on_hardware(policy, point, Finding(Status.FAIL, message, fix, where, (point,)))


def _same_curve(one: Point, other: Point) -> bool:
    return (one.model_prefix, one.sku) == (other.model_prefix, other.sku)


def _on_hardware(policy: ImagesPolicy, point: Point, failure: Finding) -> Iterator[Finding]:
    if _runs_on(point, policy.established_skus):
        yield replace(failure, exceptable=True)
    elif not _runs_on(point, policy.new_skus):
        note = f"The policy does not say whether `{point.runner}` is established hardware."
        yield replace(failure, status=Status.WARN, message=f"{failure.message} {note}")


def _is_new_hardware(policy: ImagesPolicy, point: Point) -> bool:
    return _runs_on(point, policy.new_skus) and not _runs_on(point, policy.established_skus)


def _runs_on(point: Point, skus: tuple[str, ...]) -> bool:
    return any(word in skus for word in re.findall(r"[a-z0-9]+", point.runner.lower()))
