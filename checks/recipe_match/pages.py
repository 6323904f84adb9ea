"""The upstream recipes that a sign-off links, and the page that documents a point."""

from datetime import date

from reviewbot.benchmarks.point import Point
from reviewbot.cookbook.library import Library, Linked, documents
from reviewbot.cookbook.links import recipe_links, unmarked_links
from reviewbot.facts.core import Facts, change_fact, fact
from reviewbot.facts.signoff import signoff
from reviewbot.policy.section import Section


class RecipeScope(Section):
    """From when multi-node launches need a recipe too."""

    KEY = "cookbook"
    multi_node_from: date


def needs_recipe(facts: Facts, point: Point) -> bool:
    exempt = point.multinode and facts.as_of < facts.policy.of(RecipeScope).multi_node_from
    return point.engine in facts.policy.cookbook.engines and not exempt


@change_fact
def libraries(facts: Facts) -> dict[str, Library]:
    """By engine. None of them reads anything until it is asked."""
    policy = facts.policy.cookbook
    return {engine: Library(engine, policy, facts.outside) for engine in policy.engines}


def recipe_link(facts: Facts, point: Point) -> str | None:
    """The published page that has a command for the point's checkpoint. Raises `Unreadable`."""
    library = libraries(facts).get(point.engine)
    page = library.page_for(point.model) if library else None
    return page.url if page and documents(page, point.model) else None


def linked(facts: Facts, engine: str) -> Linked:
    """Only for the engine that is asked for, so that other links cost nothing."""
    followed = _followed(facts)
    if engine not in followed:
        library, comment = libraries(facts)[engine], signoff(facts)
        text = "\n".join([*(item.text for item in comment.items), comment.details])
        urls = [*comment.links, *unmarked_links(text)]
        followed[engine] = library.follow(recipe_links(urls, library.cookbook))
    return followed[engine]


@fact
def _followed(facts: Facts) -> dict[str, Linked]:
    return {}
