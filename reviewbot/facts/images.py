"""The container images that a point runs."""

from reviewbot.evidence.registry import parse_image
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.servers import is_image, named_images
from reviewbot.location import Location
from reviewbot.patterns import fits
from reviewbot.policy.images import ImagesPolicy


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


def frontend_images(resolution: Resolution) -> dict[str, Location]:
    recipe = recipe_of(resolution)
    if recipe and is_image((frontend := recipe.section("frontend")).get("container_image")):
        return {frontend["container_image"]: frontend.at("container_image")}
    return {}


def is_official(written: str, policy: ImagesPolicy) -> bool:
    image = parse_image(written)
    return image is not None and fits(f"{image.host}/{image.repository}", policy.publishers)


def docker_hub_owner(written: str) -> str | None:
    """None for an image of another registry, or a file."""
    image = parse_image(written)
    if image is None or image.host != "docker.io" or image.repository.count("/") != 1:
        return None
    return image.repository.partition("/")[0]
