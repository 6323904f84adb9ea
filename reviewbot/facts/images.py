"""The container images that a point runs."""

from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.servers import named_images
from reviewbot.location import Location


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
