"""What the links of a sign-off say about upstream recipes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from reviewbot.policy.cookbook import Cookbook

_URL = re.compile(r"(?:https?://)?(?:www\.)?(?P<place>[^?#]*)", re.IGNORECASE)
_GITHUB = re.compile(r"github\.com/(?P<name>[^/]+/[^/]+)(?:/(?P<rest>.*))?", re.IGNORECASE)
_PULL = re.compile(r"pull/(\d{1,9})(?:\.diff|\.patch|/.*)?")
# GitHub makes a link of `owner/name#1`, and people leave out `https://`.
_SHORTHAND = re.compile(r"(?<![\w/.-])([\w.-]{1,39}/[\w.-]{1,100})#(\d{1,9})\b", re.ASCII)
_BARE = re.compile(r"(?<![\w/.@=:-])(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,5}/[\w./%-]+", re.ASCII)
_FRONT_PAGE = re.compile(r"(?:en/[^/]+)?/?(?:index(?:\.html)?)?|(?:\w+/)?intro")


@dataclass(frozen=True)
class PageLink:
    url: str
    address: str


@dataclass(frozen=True)
class FileLink:
    """A file on the published branch."""

    url: str
    repository: str
    path: str


@dataclass(frozen=True)
class PullLink:
    url: str
    repository: str
    number: int


@dataclass(frozen=True)
class NearMiss:
    """A link that was probably meant as a recipe, and why it is none."""

    url: str
    reason: str


RecipeLink = PageLink | FileLink | PullLink | NearMiss


def unmarked_links(text: str) -> list[str]:
    """The links in `text` that do not start with a scheme, written out."""
    pulls = [f"https://github.com/{name}/pull/{n}" for name, n in _SHORTHAND.findall(text)]
    return pulls + [f"https://{place.rstrip('.')}" for place in _BARE.findall(text)]


def recipe_links(urls: Iterable[str], cookbook: Cookbook) -> list[RecipeLink]:
    """A page's query is dropped: it shows one selection, and a sweep has several."""
    found: dict[str, RecipeLink] = {}
    for url in urls:
        match = _URL.match(url)
        place = unquote(match["place"] if match else "").rstrip("/.,;: ")
        if link := _on_site(url, place, cookbook) or _on_github(url, place, cookbook):
            found.setdefault(place.lower(), link)
    return list(found.values())


def _on_site(url: str, place: str, cookbook: Cookbook) -> RecipeLink | None:
    for prefix in cookbook.pages:
        if f"{place.lower()}/".startswith(f"{prefix.lower()}/"):
            address = place[len(prefix) + 1 :]
            if _FRONT_PAGE.fullmatch(address):
                return NearMiss(url, "is the site's front page, not a model's")
            return PageLink(url, address)
    return None


def _on_github(url: str, place: str, cookbook: Cookbook) -> RecipeLink | None:
    if not (match := _GITHUB.fullmatch(place)):
        return None
    name, rest = match["name"].lower(), match["rest"] or ""
    if name in map(str.lower, cookbook.retired_repositories):
        return NearMiss(url, "is in a retired repository, so it needs the published page too")
    namesakes = (
        official
        for official in (cookbook.repository, *cookbook.homes)
        if official.lower().partition("/")[2] == name.partition("/")[2]
    )
    if not (official := next(namesakes, None)):
        return None
    if name != official.lower():
        return NearMiss(url, f"is not in {official}")
    if pull := _PULL.fullmatch(rest):
        return PullLink(url, official, int(pull[1]))
    if rest.startswith(published := f"blob/{cookbook.branch}/"):
        return FileLink(url, official, rest.removeprefix(published))
    return NearMiss(url, "is neither a published page nor a merged pull request")
