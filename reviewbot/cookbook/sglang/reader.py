"""Which page of the SGLang cookbook a link, a changed file or a checkpoint means."""

import json
import re
from collections.abc import Iterable

from reviewbot.cookbook.model import Edition
from reviewbot.cookbook.sglang.page import MdxPage
from reviewbot.cookbook.similar import similar_paths
from reviewbot.errors import Unreadable
from reviewbot.evidence.sources import Source
from reviewbot.evidence.tree import Tree
from reviewbot.policy.cookbook import Cookbook

# The documentation moved from the second to the first in August 2026.
ROOTS = ("docs", "docs_new")
# How many pages of similar name are evaluated in search of a checkpoint.
MAX_SEARCHED = 3


def page_at(edition: Edition, address: str) -> MdxPage | None:
    """The page published at `/cookbook/<address>`."""
    source, address = edition.main, re.sub(r"\.(?:html|mdx?)$", "", address)
    for find in (_exactly, _ignoring_case, _redirected):
        if path := next((found for root in ROOTS if (found := find(source, root, address))), None):
            return MdxPage(source, path, edition.policy)
    return None


def is_recipe_file(cookbook: Cookbook, repository: str, path: str) -> bool:
    return path.startswith(tuple(f"{r}/{f}/" for r in ROOTS for f in ("cookbook", "src/snippets")))


def pages_using(edition: Edition, source: Source, files: Iterable[str]) -> list[MdxPage]:
    """The pages among `files`, and those that import one of them."""
    paths = {path for path in files if path.endswith(".mdx") and "/cookbook/" in path}
    for snippet in (path for path in files if "/src/snippets/" in path):
        paths.update(_importers(source, snippet))
    return [MdxPage(source, path, edition.policy) for path in sorted(paths) if source.is_file(path)]


def likely_pages(edition: Edition, checkpoint: str) -> list[MdxPage]:
    paths = [path for root in ROOTS for path in _pages(edition.main, root)]
    likely = similar_paths(paths, checkpoint)[:MAX_SEARCHED]
    return [MdxPage(edition.main, path, edition.policy) for path in likely]


def _pages(source: Tree, root: str) -> list[str]:
    return [path for path in source.under(f"{root}/cookbook") if path.endswith(".mdx")]


def _exactly(source: Source, root: str, address: str) -> str | None:
    path = f"{root}/cookbook/{address}.mdx"
    return path if path in source.entries else None


def _ignoring_case(source: Source, root: str, address: str) -> str | None:
    wanted = f"{root}/cookbook/{address}.mdx".lower()
    return next((path for path in _pages(source, root) if path.lower() == wanted), None)


def _redirected(source: Source, root: str, address: str) -> str | None:
    try:
        redirects = json.loads(source.text(f"{root}/docs.json") or "{}").get("redirects", [])
        targets = {one["source"].lower(): one["destination"] for one in redirects}
    except (ValueError, AttributeError, KeyError, TypeError):
        raise Unreadable(f"the redirects in `{root}/docs.json` are not understood") from None
    target = str(targets.get(f"/cookbook/{address}".lower(), ""))
    return _exactly(source, root, target.removeprefix("/cookbook/")) if target else None


def _importers(source: Source, snippet: str) -> list[str]:
    root, _, inside = snippet.partition("/")

    def search() -> list[str]:
        tree = source.unrecorded()
        pages = _pages(tree, root)
        tree.prefetch(pages)
        return [path for path in pages if f"/{inside}" in (tree.text(path) or "")]

    question = f"source {source.name}@{source.commit} pages importing {snippet}"
    return source.ledger.ask(question, search, list[str])
