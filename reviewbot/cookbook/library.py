"""The pages that a sign-off's links lead to, or that a checkpoint suggests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reviewbot.cookbook.links import FileLink, NearMiss, PageLink, PullLink, RecipeLink
from reviewbot.cookbook.model import CookbookReader, Page, Wanted, same_checkpoint
from reviewbot.cookbook.sglang import reader as sglang
from reviewbot.cookbook.similar import likeness
from reviewbot.cookbook.vllm import reader as vllm
from reviewbot.errors import InputError, Skipped, Unreadable
from reviewbot.evidence.github.port import UpstreamPull
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.sources import Source, merged_in_clone, open_source
from reviewbot.policy.cookbook import Cookbook, CookbookPolicy

MAX_LINKS = 30

_READERS: dict[str, CookbookReader] = {"vllm": vllm, "sglang": sglang}


@dataclass
class Linked:
    """What one engine's links come to."""

    # As published now, then as each pull request left them.
    pages: list[Page] = field(default_factory=list)
    near_misses: list[NearMiss] = field(default_factory=list)
    # With their state.
    unmerged: list[tuple[PullLink, str]] = field(default_factory=list)
    # Pull requests that may be unmerged.
    unknown: list[tuple[PullLink, Unreadable | Skipped]] = field(default_factory=list)
    # Why there may be more pages.
    obstacles: list[Unreadable] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Library:
    """One engine's cookbook."""

    engine: str
    policy: CookbookPolicy
    outside: Outside
    _found: dict[str, Page | None] = field(default_factory=dict)

    @property
    def cookbook(self) -> Cookbook:
        return self.policy.engines[self.engine]

    @property
    def reader(self) -> CookbookReader:
        if self.engine not in _READERS:
            raise InputError(
                f"the policy names a cookbook for `{self.engine}`, which has no reader"
            )
        return _READERS[self.engine]

    @cached_property
    def main(self) -> Source:
        return open_source(self.outside, self.cookbook.repository)

    def page_for(self, checkpoint: str) -> Page | None:
        """The page with a command for the checkpoint; else one that is named after its model."""
        if checkpoint not in self._found:
            self._found[checkpoint] = self._search(checkpoint)
        return self._found[checkpoint]

    def follow(self, links: Sequence[RecipeLink]) -> Linked:
        if len(links) > MAX_LINKS:
            limit = f"the limit of {MAX_LINKS} links to {self.cookbook.repository} and its site"
            raise Unreadable(f"the sign-off has more than {limit}")
        linked = Linked()
        for link in links:
            try:
                self._follow(link, linked)
            except Unreadable as error:
                linked.obstacles.append(error)
        unique = {(page.source.commit, page.path): page for page in linked.pages}
        linked.pages = sorted(unique.values(), key=lambda page: page.source is not self.main)
        return linked

    def _search(self, checkpoint: str) -> Page | None:
        namesake = None
        for page in self.reader.likely_pages(self.main, checkpoint, self.policy):
            if documents(page, checkpoint):
                return page
            if not namesake and likeness(page.path, checkpoint)[1] == 0:
                namesake = page
        return namesake

    def _follow(self, link: RecipeLink, linked: Linked) -> None:
        match link:
            case NearMiss():
                linked.near_misses.append(link)
            case PageLink(url, address):
                page = self.reader.page_at(self.main, address, self.policy)
                self._add([page] if page else [], url, "is not a page of the site", linked)
            case FileLink(url, path):
                pages = self.reader.pages_using(self.main, [path], self.policy)
                self._add(pages, url, "is not a recipe file", linked)
            case PullLink():
                self._follow_pull(link, linked)

    def _add(self, pages: Sequence[Page], url: str, if_none: str, linked: Linked) -> None:
        linked.pages += pages
        if not pages:
            linked.near_misses.append(NearMiss(url, if_none))

    def _follow_pull(self, link: PullLink, linked: Linked) -> None:
        try:
            pull = self._pull(link.number)
        except (Unreadable, Skipped) as error:
            linked.unknown.append((link, error))
            return
        files = list(filter(self.reader.is_recipe_file, pull.files))
        if pull.files and not files:
            linked.near_misses.append(NearMiss(link.url, "touches no recipe file"))
        elif pull.state != "merged":
            linked.unmerged.append((link, "a draft" if pull.state == "draft" else pull.state))
        elif pull.base_branch not in ("", self.cookbook.branch):
            linked.unmerged.append((link, f"merged only into `{pull.base_branch}`"))
        else:
            merged = open_source(self.outside, self.cookbook.repository, pull.merge_commit)
            pages = self.reader.pages_using(merged, files, self.policy)
            self._add([*self._as_published(pages), *pages], link.url, "leaves no page", linked)

    def _as_published(self, pages: Iterable[Page]) -> Iterable[Page]:
        return filter(None, (self.reader.page_at(self.main, p.address, self.policy) for p in pages))

    def _pull(self, number: int) -> UpstreamPull:
        name = self.cookbook.repository
        if merged := merged_in_clone(self.outside, name, number):
            return merged
        # Imported here because it loads the HTTP client.
        from reviewbot.evidence.github.upstream import upstream_pull

        return upstream_pull(self.outside, name, number)


def documents(page: Page, checkpoint: str) -> bool:
    """Whether the page has any command for the checkpoint."""
    commands = page.commands(Wanted(checkpoint, None, False, lambda _: False))
    return any(same_checkpoint(command.checkpoint, checkpoint) for command in commands)
