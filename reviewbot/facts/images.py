"""The container images that a point runs, and whether the new ones exist."""

from typing import NamedTuple

from reviewbot.benchmarks.point import Point
from reviewbot.errors import Skipped, Unreadable
from reviewbot.evidence.registry import Presence, parse_image, presence
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.reference import additional_settings
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.servers import is_image, named_images
from reviewbot.location import Location

MAX_NEW_IMAGES = 32

_FRONTEND_KEYS = ("container_image", "nginx_container")


class NewImage(NamedTuple):
    name: str
    # The first line that names it.
    where: Location
    points: tuple[Point, ...]
    # What its registry says, or why that is not known. None for text that is no image's name.
    answer: Presence | Unreadable | Skipped | None


def images_of(resolution: Resolution) -> dict[str, Location]:
    """The master config's image, and any other that a role runs in."""
    point = resolution.point
    images = {point.image: point.entry.at("image")}
    recipe = recipe_of(resolution)
    named = named_images(recipe, point) if recipe else {}
    for launch in resolution.launches:
        if launch.image and launch.image.replace("#", "/") != point.image.replace("#", "/"):
            images.setdefault(launch.image, named.get(launch.image, launch.where))
    return images


def side_images(resolution: Resolution) -> dict[str, Location]:
    """Those that requests pass through, and any that a row hands to the launcher."""
    if (recipe := recipe_of(resolution)) is None:
        return {}
    frontend, settings = recipe.section("frontend"), additional_settings(resolution.point)
    named = [(frontend.get(key), frontend.at(key)) for key in _FRONTEND_KEYS]
    named += (one for name, one in settings.items() if name.endswith("_IMAGE"))
    return {str(name): where for name, where in named if is_image(name)}


@change_fact
def new_images(facts: Facts) -> tuple[NewImage, ...]:
    """Those that the merge base did not use."""
    old = {parse_image(name) or name for name in {point.image for point in facts.base.points}}
    found: dict[str, tuple[Location, list[Point]]] = {}
    for item in () if facts.audit else affected(facts):
        for name, where in _all_images(item.head).items():
            is_old = (parse_image(name) or name) in old
            if not (is_old or (item.base and name in _all_images(item.base))):
                found.setdefault(name, (where, []))[1].append(item.point)
    if len(found) > MAX_NEW_IMAGES:
        raise Unreadable(f"{len(found)} new images are past the limit of {MAX_NEW_IMAGES}")
    return tuple(
        NewImage(name, where, tuple(points), _answer(facts, name))
        for name, (where, points) in found.items()
    )


def _all_images(resolution: Resolution) -> dict[str, Location]:
    """The servers', and those of whatever a recipe runs beside them."""
    recipe = recipe_of(resolution)
    named = named_images(recipe, resolution.point) if recipe else {}
    return side_images(resolution) | named | images_of(resolution)


def _answer(facts: Facts, name: str) -> Presence | Unreadable | Skipped | None:
    try:
        image = parse_image(name)
        return image and presence(facts.outside, image, facts.policy.consistency.registries)
    except (Unreadable, Skipped) as error:
        return error
