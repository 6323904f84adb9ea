"""Findings about how a launch differs from its upstream recipe."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reviewbot.cookbook import wording
from reviewbot.cookbook.closest import Comparison
from reviewbot.cookbook.compare import RecipeDifference
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.model import Page
from reviewbot.engine.finding import (
    TRY_AGAIN,
    Finding,
    Link,
    Status,
    ask_maintainer,
    fail,
    hold,
    unverified,
    warn,
)
from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.location import Location
from reviewbot.text import counted, listed, sentence

MINOR = "minor-differences"


def comparison_findings(
    match: Match, comparison: Comparison, config: str, where: Location
) -> Iterator[Finding]:
    """One for each flag with a major difference, and one table of all the lesser ones."""
    lesser = [one for one in comparison.differences if one.severity == "warn"]
    flags: dict[tuple[str, str], list[RecipeDifference]] = {}
    for one in comparison.failing:
        flags.setdefault((one.name.partition(".")[0], one.kind), []).append(one)
    for leads in flags.values():
        names = [lead.name for lead in leads]
        companions = [one for one in comparison.differences if one.lead in names]
        lesser = [one for one in lesser if one not in companions]
        yield _major(match, comparison, [*leads, *companions], config, where)
    named = f"the {wording.title_of(match)} for {wording.subject_of(match)}"
    page, command = comparison.page, comparison.command
    closest = Link(
        f"{wording.version(page)}: {command.selection}",
        wording.permalink(page, command.launch.where),
    )
    if lesser:
        # What only an excuse keeps from failing comes first, and is what upstream should add.
        lesser.sort(key=lambda one: one.weight != "fail")
        addition = wording.upstream_addition(match, (one for one in lesser if one.weight == "fail"))
        yield warn(
            MINOR,
            wording.subject_of(match),
            f"The launch differs from {named}, in ways that do not block.",
            addition or "Follow the cookbook, or document these settings upstream.",
            Location(where.path),
            table=(wording.HEADER, *map(wording.row, lesser)),
            links=(closest, *_evidence(match, comparison, lesser)),
        )
    elif not comparison.failing:
        yield Finding(Status.PASS, f"The launch matches {named}.", links=(closest,))
    if not comparison.failing and (keys := page.unknown(match.arm.subject.gpu)):
        unknown = listed(f"`{key}`" for key, _ in keys)
        yield warn(
            "unknown-page-keys",
            page.path,
            f"`{page.path}` has parts that reviewbot does not understand: {unknown}.",
            "Compare what they add by eye, and report them to reviewbot.",
            links=(Link(wording.version(page), wording.permalink(page, keys[0][1])),),
        )


def held(failure: Finding, match: Match, page: Page) -> Finding:
    """A page that is not wholly understood cannot prove that it lacks something."""
    names = listed(f"`{name}`" for name, _ in match.unknown)
    return hold(
        "unproven-mismatch",
        failure.subject,
        f"{sentence(failure.message)} But that may be documented in {names}, "
        f"which reviewbot does not understand in `{page.path}`.",
        ask_maintainer("recipe-match", "Follow the cookbook"),
        failure.where,
        only_if_new=False,
        table=failure.table,
        links=(
            Link(
                f"the page on {match.unknown[0][0]}", wording.permalink(page, match.unknown[0][1])
            ),
            *failure.links,
        ),
    )


def unreadable_finding(error: ReviewbotError, what: str) -> Finding:
    outage = isinstance(error, ServiceError)
    fix = TRY_AGAIN if outage else ""
    message = f"{what} could not be read: {error}"
    return unverified(
        "outage" if outage else "unreadable",
        f"{what} {error.reason}",
        message,
        fix,
        outage=outage,
        external=True,
    )


def gathered(findings: Iterable[Finding]) -> Iterator[Finding]:
    """The arms of a config say nearly the same, so those with one subject become one finding."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = finding.status, finding.inherited, finding.code, finding.subject, *finding.configs
        groups.setdefault(key, []).append(finding)
    rejected = {
        config
        for one, *_ in groups.values()
        if one.status is Status.FAIL and not one.inherited
        for config in one.configs
    }
    for group in groups.values():
        rows: dict[tuple[str, ...], dict[str, None]] = {}
        for name, ours, *rest in (row for finding in group for row in finding.table):
            rows.setdefault((name, *rest), {})[ours] = None
        links: dict[str, Link] = {}
        for link in (link for finding in group for link in finding.links):
            links.setdefault(link.url, link)
        first = group[0]
        fix = max((finding.fix for finding in group), key=len) if first.code == MINOR else first.fix
        whole = replace(
            first,
            fix=sentence(fix) + _also_at(group),
            points=tuple(point for finding in group for point in finding.points),
            table=tuple((name, listed(ours), *rest) for (name, *rest), ours in rows.items()),
            links=tuple(links.values()),
        )
        yield _counted(whole) if first.code == MINOR and first.configs[0] in rejected else whole


def _counted(lesser: Finding) -> Finding:
    """Beside a failure, what does not block is only counted."""
    count = counted(len({row[0] for row in lesser.table[1:]}), "more setting")
    listing = f"reviewbot cookbook --config {shlex.quote(lesser.configs[0])}"
    return replace(
        lesser,
        message=f"For {lesser.subject}, the cookbook differs in {count}, without blocking.",
        fix=f"`{listing}` lists the differences.",
        table=(),
        links=(),
    )


def _also_at(group: Sequence[Finding]) -> str:
    places = list(dict.fromkeys(one.where for one in group if one.where and one.where.line))
    others = [
        f"line {place.line}" if place.path == places[0].path else f"`{place}`"
        for place in places[1:]
    ]
    return f" The same is at {listed(others)}." if others else ""


def _major(
    match: Match,
    comparison: Comparison,
    found: Sequence[RecipeDifference],
    config: str,
    where: Location,
) -> Finding:
    lead, page = found[0], comparison.page
    if lead.ours and not lead.ours.known:
        message = f"The value of `{lead.ours.spelling}` is unknown, so it cannot be compared."
        fix = "Write it out, so that it can be read without running anything."
        return unverified("unknown-value", lead.name, message, fix, lead.ours.where)
    ways = [wording.edit(found, match)]
    if addition := wording.upstream_addition(match, found):
        ways.append(f"{addition}: {wording.patch_command(config)} prints the diff")
    sides = (side for one in found if not one.lead for side in (one.ours, one.theirs))
    differing = (side.canonical if side else "-" for side in sides)
    subject = " ".join([wording.subject_of(match), *differing])
    line = lead.theirs.where if lead.theirs else comparison.command.launch.where
    closest = f"{wording.version(page)}: {comparison.command.selection}"
    return fail(
        "mismatch",
        subject,
        wording.mismatch([one for one in found if not one.lead], match),
        ". Or ".join(filter(None, ways)),
        lead.ours.where if lead.ours else where,
        table=(wording.HEADER, *map(wording.row, found)),
        links=(Link(closest, wording.permalink(page, line)), *_evidence(match, comparison, found)),
    )


def _evidence(
    match: Match, comparison: Comparison, found: Sequence[RecipeDifference]
) -> Iterator[Link]:
    for one in found:
        if one.weight == "fail" and (said := one.opposed_at or one.offered_at):
            yield Link(f"the page on {one.name}", wording.permalink(comparison.page, said))
    if match.earlier and any(one.excuse == "drift" for one in found):
        yield Link(wording.version(match.earlier), wording.permalink(match.earlier))
