"""Whether the images that a change brings in exist."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, fail, graded, unverified
from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.registry import Presence, parse_image, presence
from reviewbot.facts.core import Facts
from reviewbot.facts.images import images_of
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.servers import named_images
from reviewbot.location import Location
from reviewbot.unknown import is_known


def new_images(facts: Facts) -> dict[str, tuple[Location, list[Point]]]:
    """Images that the merge base did not use, each with the first line that names it."""
    if facts.audit:
        return {}
    old = {parse_image(name) or name for name in {point.image for point in facts.base.points}}
    found: dict[str, tuple[Location, list[Point]]] = {}
    for item in affected(facts):
        for name, where in _images(item.head).items():
            if (parse_image(name) or name) not in old and not (
                item.base and name in _images(item.base)
            ):
                found.setdefault(name, (where, []))[1].append(item.point)
    return found


def _images(resolution: Resolution) -> dict[str, Location]:
    """The servers', and those of whatever a recipe runs beside them."""
    recipe = recipe_of(resolution)
    return (named_images(recipe, resolution.point) if recipe else {}) | images_of(resolution)


MAX_NEW_IMAGES = 32


_PUBLISH = "Name a public image in a registry that the policy lists."


def image_findings(facts: Facts) -> Iterator[Finding]:
    images = new_images(facts)
    if len(images) > MAX_NEW_IMAGES:
        raise Unreadable(f"{len(images)} new images are past the limit of {MAX_NEW_IMAGES}")
    try:
        for name, (where, points) in images.items():
            yield replace(_image(facts, name), where=where, points=tuple(points))
    except Skipped as skipped:
        yield Finding(Status.SKIPPED, skipped.reason)


def _image(facts: Facts, name: str) -> Finding:
    if (image := parse_image(name)) is None:
        message = f"`{name}` is not the name of an image in a registry."
        return graded(
            Status.FAIL if is_known(name) else Status.UNVERIFIED,
            "image-name",
            name,
            message,
            _PUBLISH,
        )
    try:
        answer = presence(facts.outside, image, facts.policy.consistency.registries)
    except Unreadable as error:
        outage = isinstance(error, ServiceError)
        fix = "Try again when the registry is back." if outage else _PUBLISH
        message = f"Whether `{name}` exists is unknown: {error.reason}."
        return unverified("image-unreadable", name, message, fix, outage=outage)
    if answer is Presence.FOUND:
        return Finding(Status.PASS, f"`{name}` exists in its registry.")
    if answer is Presence.MISSING:
        return fail("image-missing", name, f"`{name}` does not exist in its registry.", _PUBLISH)
    message = f"`{name}` cannot be pulled anonymously: it is private, or does not exist."
    return unverified("image-private", name, message, _PUBLISH)
