"""Every vLLM and SGLang launch is one that the engine's own cookbook documents."""

from collections.abc import Iterator
from contextlib import suppress

from reviewbot.benchmarks.point import Point
from reviewbot.cookbook import wording
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.model import Page
from reviewbot.engine.finding import Actor, Finding, Link, Status, fail, graded
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.settings import doubt_findings
from reviewbot.errors import Skipped, Unreadable
from reviewbot.escape import code, link
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution

from .findings import comparison_findings, gathered, held, unreadable_finding
from .matcher import matcher
from .pages import libraries, linked, needs_recipe, recipe_link

TITLE = "Cookbook match"
NOT_APPLICABLE = "No config that needs a page in vLLM's or SGLang's cookbook is affected."
PASSED = "Every launch matches its cookbook."
CODES = {
    "mismatch": "A major setting differs from the cookbook.",
    "minor-differences": "Lesser settings differ. Beside a failure they are only counted.",
    "no-page": "No page is about the model.",
    "no-command": "The page has no command for the checkpoint and GPU.",
    "no-link": "The sign-off does not link the model's page.",
    "unmerged-link": "The sign-off links an unmerged pull request.",
    "unproven-mismatch": "A setting differs from a page that is not wholly understood.",
    "unknown-page-keys": "The launch matches a page that is not wholly understood.",
}


def applies(facts: Facts) -> bool:
    return any(needs_recipe(facts, item.point) for item in affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    def rule(resolution: Resolution) -> Iterator[Finding]:
        point = resolution.point
        if facts.signoff:
            links = linked(facts, point.engine)
            if not links.pages and not links.obstacles:
                yield from () if links.unmerged or links.unknown else [_no_link(facts, point)]
                return
        yield from _launches(facts, resolution)

    points = [item.point for item in affected(facts) if needs_recipe(facts, item.point)]
    for engine in sorted({point.engine for point in points}) if facts.signoff else ():
        yield from _pull_requests(facts, engine)
    yield from gathered(judge_launches(facts, rule, only=lambda point: needs_recipe(facts, point)))
    if not facts.signoff and not facts.audit:
        yield Finding(Status.SKIPPED, "With no sign-off to link a page, the model id found it.")


def details(facts: Facts) -> Iterator[str]:
    points = (item.point for item in affected(facts) if needs_recipe(facts, item.point))
    for point in {(point.engine, point.model): point for point in points}.values():
        if url := recipe_link(facts, point):
            yield f"Recipe for {code(point.model)}: {link('cookbook page', url)}"


def _pull_requests(facts: Facts, engine: str) -> Iterator[Finding]:
    links, cookbook = linked(facts, engine), facts.policy.cookbook.engines[engine]
    for pull, state in links.unmerged:
        message = f"The linked pull request {pull.url} is {state}, so its page is not published."
        fix = f"Get it merged into `{cookbook.branch}`, then confirm the sign-off again."
        yield fail("unmerged-link", pull.url, message, fix)
    for pull, error in links.unknown:
        # Beside a recipe link, a pull request to the engine is usually a fix that is merely cited.
        holds_engine = cookbook.holds_engine or pull.repository in cookbook.homes
        if isinstance(error, Skipped) and holds_engine and links.pages:
            yield Finding(Status.SKIPPED, error.reason)
        else:
            yield unreadable_finding(error, f"Whether {pull.url} is merged")


def _no_link(facts: Facts, point: Point) -> Finding:
    cookbook = facts.policy.cookbook.engines[point.engine]
    misses = "".join(f" {m.url} {m.reason}." for m in linked(facts, point.engine).near_misses[:5])
    message = f"The sign-off has no link to the {cookbook.title} for `{point.model}`.{misses}"
    repositories = " or ".join([*cookbook.homes, cookbook.repository])
    fix = f"Link the model's page, or a merged pull request to {repositories}."
    where = point.entry.where
    fix = _right_link(facts, point) or fix
    return fail("no-link", point.model, message, fix, where, actor=Actor.SIGNER)


def _right_link(facts: Facts, point: Point, linked_already: str = "") -> str:
    with suppress(Unreadable):
        if (url := recipe_link(facts, point)) and url != linked_already:
            return f"Link {url} in the sign-off's details."
    return ""


def _launches(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    classes = facts.policy.cookbook.classes.values()
    major = [name.rstrip("*") for one in classes if one.added == "fail" for name in one.settings]
    for server, match in matcher(facts).matches(resolution):
        yield from doubt_findings(server.settings.doubts_about(*major))
        if match.obstacles and not match.agrees:
            what = f"The {wording.title_of(match)}"
            yield from (unreadable_finding(error, what) for error in match.obstacles)
            continue
        point, page, found = resolution.point, match.page, list[Finding]()
        if page is None:
            yield _no_page(facts, point, match)
            continue
        if match.withdrawn or not match.comparison:
            found.append(_no_command(facts, point, match, page))
        if match.comparison:
            found += comparison_findings(match, match.comparison, point.config, server.launch.where)
        for one in found:
            yield held(one, match, page) if match.unknown and one.status is Status.FAIL else one


def _no_page(facts: Facts, point: Point, match: Match) -> Finding:
    title, subject, where = wording.title_of(match), match.arm.subject, point.entry.at("model")
    library, model = libraries(facts)[subject.engine], f"`{subject.checkpoint}`"
    message = f"No {title} documents {model}."
    homes = " or ".join(library.cookbook.homes or [library.cookbook.repository])
    fix = f"Get a page for it merged into {homes}."
    unlinked = f"No {title} that the sign-off links is about {model}."
    try:
        if own := library.page_for(subject.checkpoint):
            fix = f"Link {own.url} in the sign-off's details."
            return fail("no-link", subject.checkpoint, unlinked, fix, where)
        if near := library.nearest(subject.checkpoint):
            message += f" The nearest name is `{near.address}`, which is another model."
    except Unreadable:
        # The linked pages were read, so only the advice is less sure.
        message, fix = unlinked, "Link the model's own page in the sign-off's details."
    return fail("no-page", wording.subject_of(match), message, fix, where)


def _no_command(facts: Facts, point: Point, match: Match, page: Page) -> Finding:
    title, subject, status = wording.title_of(match), wording.subject_of(match), Status.FAIL
    message = f"The {title} `{page.address}` has no command for {subject}."
    if match.withdrawn:
        status = Status(facts.policy.cookbook.allowances.drift)
        note = "That is upstream drift: it had one when this config was merged."
    else:
        note = wording.only_for(match.gpus, facts.policy.cookbook.gpus, match)
    fix = _right_link(facts, point, page.url) or (
        f"Get a command for it merged into {page.source.name}: "
        f"{wording.patch_command(point.config)} prints the diff."
    )
    link, where = Link(wording.version(page), wording.permalink(page)), point.entry.at("model")
    return graded(
        status, "no-command", subject, f"{message} {note}".rstrip(), fix, where, links=(link,)
    )
