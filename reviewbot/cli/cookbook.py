"""`reviewbot cookbook`."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import click

from reviewbot.benchmarks.point import Point
from reviewbot.cli import local, options, output
from reviewbot.cookbook import wording
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.patch import documenting_diff
from reviewbot.cookbook.patch.commands import Deployment, published
from reviewbot.errors import InputError
from reviewbot.facts.core import Facts
from reviewbot.launch.flags.effective import Server
from reviewbot.report.cookbook import Compared, comparisons_text
from reviewbot.text import counted
from reviewbot.unknown import spelled
from reviewbot_checks.recipe_match.matcher import matcher

Matched = tuple[Point, list[tuple[Server, Match]]]


@click.command("cookbook")
@options.local_commit
@click.option("--config", "key", required=True, metavar="KEY", help="The config.")
@click.option("--patch", is_flag=True, help="Print a diff that documents it in the cookbook.")
def command(key: str, patch: bool, **commit: Any) -> None:
    """Show a config's launches beside the closest commands that its engine's cookbook documents."""
    matched = _matched(local.commit_facts(**commit), key)
    click.echo(_diff(key, matched) if patch else comparisons_text(_distinct(matched)), nl=False)


def _matched(facts: Facts, key: str) -> list[Matched]:
    if key not in facts.head.configs:
        near = "".join(
            f" Did you mean `{name}`?" for name in get_close_matches(key, facts.head.configs, 1)
        )
        raise InputError(f"no config `{key}`.{near}")
    matched = []
    for point in facts.head.points_of(key):
        if point.engine not in facts.policy.cookbook.engines:
            raise InputError(f"`{key}` runs {point.engine}, which has no cookbook")
        resolution = facts.head.resolve(point)
        pairs = list(matcher(facts).matches(resolution))
        for obstacle in (error for _, match in pairs for error in match.obstacles):
            raise obstacle
        gaps = [gap.reason for gap in resolution.gaps if gap.aspect == "server"]
        for reason in (*gaps, *(d.reason for server, _ in pairs for d in server.settings.doubts)):
            output.say(f"Unknown at {point.label}: {spelled(reason)}")
        matched += [(point, pairs)] if pairs else []
    if not matched:
        raise InputError(f"no launch of `{key}` could be worked out; `reviewbot audit` says why")
    return matched


def _distinct(matched: Sequence[Matched]) -> list[Compared]:
    """Launches that differ only in tuning are shown once, as the first of them has it."""
    found: dict[object, tuple[Server, Match, list[str]]] = {}
    for point, pairs in matched:
        for server, match in pairs:
            found.setdefault(_key(match), (server, match, []))[2].append(point.label)
    return list(found.values())


def _diff(key: str, matched: Sequence[Matched]) -> str:
    deployments: dict[object, Deployment] = {}
    for point, pairs in matched:
        if any(not match.comparison or match.comparison.differences for _, match in pairs):
            processes = tuple(published(server, match.arm) for server, match in pairs)
            same = tuple(_key(match) for _, match in pairs)
            known = deployments.setdefault(same, Deployment((), processes))
            together = dict.fromkeys((*known.concurrencies, *point.concurrencies))
            deployments[same] = replace(known, concurrencies=tuple(together))
    first = matched[0][1][0][1]
    if not (page := first.page):
        model = first.arm.subject.checkpoint
        raise InputError(
            f"no {wording.title_of(first)} documents `{model}`, so there is none to patch"
        )
    if not deployments:
        output.say(f"{page.url} documents every launch already.")
        return ""
    diff = documenting_diff(page, key, list(deployments.values()))
    added = counted(len(deployments), "deployment")
    output.say(f"This adds {added}. Run `git apply` on it in a clone of {page.source.name}.")
    return diff


def _key(match: Match) -> object:
    return match.arm.subject, match.arm.role, match.arm.profile.key
