"""Which page of the vLLM recipes a link, a changed file or a checkpoint means."""

import re
from collections.abc import Iterable, Iterator

from reviewbot.cookbook.model import Page
from reviewbot.cookbook.similar import similar_paths
from reviewbot.cookbook.vllm.page import LegacyPage, RecipePage
from reviewbot.cookbook.vllm.selections import variants_serving
from reviewbot.evidence.sources import Source
from reviewbot.policy.cookbook import CookbookPolicy

# How many files of similar name are opened in search of a checkpoint.
MAX_SEARCHED = 12

_RECIPE = re.compile(r"models/[^/]+/[^/]+\.yaml")
_LEGACY = re.compile(r"[A-Za-z0-9][^/]*/[^/]+\.md")
_LEGACY_ADDRESS = re.compile(r"en/[^/]+/(.+?)(?:\.html)?")


def page_at(source: Source, address: str, policy: CookbookPolicy) -> Page | None:
    """The recipe of that name, or else the one with a variant that serves it, as on the site."""
    if legacy := _LEGACY_ADDRESS.fullmatch(address):
        path = _named(source, f"{legacy[1]}.md", "")
        return LegacyPage(source, path, policy) if path else None
    checkpoint = "/".join(address.split("/")[:2]).removesuffix(".json")
    if path := _named(source, f"models/{checkpoint}.yaml", "models"):
        return RecipePage(source, path, policy)
    similar = _similar(source, checkpoint, policy)
    return next((page for page in similar if variants_serving(page.recipe, checkpoint)), None)


def is_recipe_file(path: str) -> bool:
    return bool(_RECIPE.fullmatch(path) or _LEGACY.fullmatch(path))


def pages_using(source: Source, files: Iterable[str], policy: CookbookPolicy) -> list[Page]:
    return [
        (RecipePage if _RECIPE.fullmatch(path) else LegacyPage)(source, path, policy)
        for path in files
        if is_recipe_file(path) and source.is_file(path)
    ]


def likely_pages(source: Source, checkpoint: str, policy: CookbookPolicy) -> Iterator[Page]:
    if page := page_at(source, checkpoint, policy):
        yield page
    # A guide may have a command for a checkpoint that is no variant.
    yield from _similar(source, checkpoint, policy)


def _named(source: Source, path: str, folder: str) -> str | None:
    """The site ignores case."""
    if path in source.entries:
        return path
    return next((other for other in source.under(folder) if other.lower() == path.lower()), None)


def _similar(source: Source, checkpoint: str, policy: CookbookPolicy) -> list[RecipePage]:
    recipes = filter(_RECIPE.fullmatch, source.under("models"))
    likely = similar_paths(recipes, checkpoint)[:MAX_SEARCHED]
    source.prefetch(likely)
    return [RecipePage(source, path, policy) for path in likely]
