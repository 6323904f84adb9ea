"""The pages that a sign-off's links lead to, or that a checkpoint suggests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property, partial
from posixpath import basename

from reviewbot.cookbook.links import FileLink, NearMiss, PageLink, PullLink, RecipeLink
from reviewbot.cookbook.model import CookbookReader, Edition, Page, Wanted, same_checkpoint
from reviewbot.cookbook.sglang import reader as sglang
from reviewbot.cookbook.similar import model_of, same_model
from reviewbot.cookbook.vllm import reader as vllm
from reviewbot.errors import InputError, Skipped, Unreadable
from reviewbot.evidence.github.port import UpstreamPull
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.sources import Source, merged_in_clone, open_source, source_at
from reviewbot.policy.cookbook import Cookbook, CookbookPolicy

MAX_LINKS = 30

_READERS: dict[str, CookbookReader] = {"vllm": vllm, "sglang": sglang}


@dataclass
class Linked:
    """What one engine's links come to."""

    # A pull request gives its pages as published now, and then as it left them.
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
    def now(self) -> Edition:
        return Edition(self.cookbook, self.policy, cache(partial(open_source, self.outside)))

    def page_then(self, page: Page, moment: datetime) -> Page | None:
        """The page as it stood at that time, in whichever repository held it."""

        def opened(name: str) -> Source:
            if source := source_at(self.outside, name, moment):
                return source
            raise Unreadable(f"{name} has no commit before {moment:%Y-%m-%d}")

        return self.reader.page_at(Edition(self.cookbook, self.policy, opened), page.address)

    def page_for(self, checkpoint: str) -> Page | None:
        """The page with a command for the checkpoint; else the one about its very model."""
        if checkpoint not in self._found:
            self._found[checkpoint] = self._search(checkpoint)
        return self._found[checkpoint]

    def nearest(self, checkpoint: str) -> Page | None:
        """The page with the most similar name. It is a suggestion, and proves nothing."""
        return next(iter(self.reader.likely_pages(self.now, checkpoint)), None)

    def is_about(self, page: Page, checkpoint: str) -> bool:
        """Whether the page is named after the checkpoint's model, or has another format of it."""
        model = model_of(checkpoint, self.policy.formats)
        names = [basename(page.path).rpartition(".")[0], *page.checkpoints(model)]
        return any(same_model(model_of(name, self.policy.formats), model) for name in names)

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
        linked.pages = list({(one.source.commit, one.path): one for one in linked.pages}.values())
        return linked

    def _search(self, checkpoint: str) -> Page | None:
        namesake = None
        for page in self.reader.likely_pages(self.now, checkpoint):
            if documents(page, checkpoint):
                return page
            if not namesake and self.is_about(page, checkpoint):
                namesake = page
        return namesake

    def _follow(self, link: RecipeLink, linked: Linked) -> None:
        match link:
            case NearMiss():
                linked.near_misses.append(link)
            case PageLink(url, address):
                page = self.reader.page_at(self.now, address)
                self._add([page] if page else [], url, "is not a page of the site", linked)
            case FileLink(url, repository, path):
                is_recipe = self.reader.is_recipe_file(self.cookbook, repository, path)
                pages = self._pages(self.now.open(repository), [path]) if is_recipe else []
                self._add(pages, url, "is no cookbook page", linked)
            case PullLink():
                self._follow_pull(link, linked)

    def _add(self, pages: Sequence[Page], url: str, if_none: str, linked: Linked) -> None:
        linked.pages += pages
        if not pages:
            linked.near_misses.append(NearMiss(url, if_none))

    def _follow_pull(self, link: PullLink, linked: Linked) -> None:
        try:
            pull = self._pull(link.repository, link.number)
        except (Unreadable, Skipped) as error:
            linked.unknown.append((link, error))
            return
        files = [
            path
            for path in pull.files
            if self.reader.is_recipe_file(self.cookbook, link.repository, path)
        ]
        if pull.files and not files:
            linked.near_misses.append(NearMiss(link.url, "touches no cookbook page"))
        elif pull.state != "merged":
            linked.unmerged.append((link, "a draft" if pull.state == "draft" else pull.state))
        elif pull.base_branch not in ("", self.cookbook.branch):
            linked.unmerged.append((link, f"merged only into `{pull.base_branch}`"))
        else:
            merged = open_source(self.outside, link.repository, pull.merge_commit)
            self._add(self._pages(merged, files), link.url, "leaves no page", linked)

    def _pages(self, source: Source, files: Sequence[str]) -> list[Page]:
        """Those that use the files, each after the one that is published in its place."""
        found = []
        for page in self.reader.pages_using(self.now, source, files):
            published = self.reader.page_at(self.now, page.address)
            found += [published] if published else []
            # A copy that stays behind when a recipe moves documents nothing.
            moved = published and published.source.name != source.name
            found += [] if moved else [page]
        return found

    def _pull(self, name: str, number: int) -> UpstreamPull:
        if merged := merged_in_clone(self.outside, name, number):
            return merged
        # Imported here because it loads the HTTP client.
        from reviewbot.evidence.github.upstream import upstream_pull

        return upstream_pull(self.outside, name, number)


def documents(page: Page, checkpoint: str) -> bool:
    """Whether the page has any command for the checkpoint."""
    commands = page.commands(Wanted(checkpoint, None, True))
    return any(same_checkpoint(command.checkpoint, checkpoint) for command in commands)
