"""Which page of the vLLM recipes a link, a changed file or a checkpoint means."""

import re
from collections.abc import Iterable, Iterator
from posixpath import join

from reviewbot.cookbook.model import Edition, Page
from reviewbot.cookbook.similar import similar_paths
from reviewbot.cookbook.vllm.page import LegacyPage, RecipePage, address_of
from reviewbot.cookbook.vllm.selections import variants_serving
from reviewbot.evidence.sources import Source
from reviewbot.policy.cookbook import Cookbook

# How many files of similar name are opened in search of a checkpoint.
MAX_SEARCHED = 12
# The site has had this file since it began to take recipes from other repositories.
HOMES_FILE = "sources.yaml"

_LEGACY = re.compile(r"[A-Za-z0-9][^/]*/[^/]+\.md")
_LEGACY_ADDRESS = re.compile(r"en/[^/]+/(.+?)(?:\.html)?")


def page_at(edition: Edition, address: str) -> Page | None:
    """The recipe of that name, or else the one with a variant that serves it, as on the site."""
    if legacy := _LEGACY_ADDRESS.fullmatch(address):
        path = _named(edition.main, f"{legacy[1]}.md", "")
        return LegacyPage(edition.main, path, edition.policy) if path else None
    checkpoint = "/".join(address.split("/")[:2]).removesuffix(".json")
    for source, folder in _homes(edition):
        if path := _named(source, f"{folder}/{checkpoint}.yaml", folder):
            return RecipePage(source, path, edition)
    similar = _similar(edition, checkpoint)
    return next((page for page in similar if variants_serving(page.recipe, checkpoint)), None)


def is_recipe_file(cookbook: Cookbook, repository: str, path: str) -> bool:
    folder = _folder(cookbook, repository)
    is_legacy = folder == "models" and _LEGACY.fullmatch(path)
    return bool(is_legacy or re.fullmatch(rf"{re.escape(folder)}/[^/]+/[^/]+\.yaml", path))


def pages_using(edition: Edition, source: Source, files: Iterable[str]) -> list[Page]:
    return [
        LegacyPage(source, path, edition.policy)
        if path.endswith(".md")
        else RecipePage(source, path, edition)
        for path in files
        if source.is_file(path)
    ]


def likely_pages(edition: Edition, checkpoint: str) -> Iterator[Page]:
    if page := page_at(edition, checkpoint):
        yield page
    # A guide may have a command for a checkpoint that is no variant.
    yield from _similar(edition, checkpoint)


def _homes(edition: Edition) -> Iterator[tuple[Source, str]]:
    """Each repository with its folder of recipes. One is opened only when it is reached."""
    cookbook = edition.cookbook
    others = cookbook.homes if cookbook.homes and edition.main.is_file(HOMES_FILE) else {}
    for name in others:
        yield edition.open(name), _folder(cookbook, name)
    yield edition.main, "models"


def _folder(cookbook: Cookbook, repository: str) -> str:
    homes = {name.lower(): folder for name, folder in cookbook.homes.items()}
    return join(homes.get(repository.lower(), ""), "models")


def _named(source: Source, path: str, folder: str) -> str | None:
    """The site ignores case."""
    if path in source.entries:
        return path
    return next((other for other in source.under(folder) if other.lower() == path.lower()), None)


def _similar(edition: Edition, checkpoint: str) -> list[RecipePage]:
    published: dict[str, RecipePage] = {}
    for source, folder in _homes(edition):
        for path in source.under(folder):
            if is_recipe_file(edition.cookbook, source.name, path):
                name = f"{address_of(path).lower()}.yaml"
                published.setdefault(name, RecipePage(source, path, edition))
    pages = [published[name] for name in similar_paths(published, checkpoint)[:MAX_SEARCHED]]
    for source in dict.fromkeys(page.source for page in pages):
        source.prefetch(page.path for page in pages if page.source is source)
    return pages
