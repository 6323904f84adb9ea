"""`reviewbot compare`: our verdicts beside those of upstream's verifier."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict

import click

from reviewbot.cli import local, options, output
from reviewbot.errors import InputError
from reviewbot.escape import printable, without_commands
from reviewbot.evidence.bundle import Request
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.github.api import Api, Refused
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.lookup import recent_pulls
from reviewbot.evidence.github.url import REPOSITORY
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.worktree import remote_name
from reviewbot.gate.comparison import Comparison, compared
from reviewbot.gate.run import Gate
from reviewbot.progress import tracked
from reviewbot.report.json import SCHEMA, Json, dumped
from reviewbot.text import counted, shortened


@click.command("compare")
@click.argument("repository", required=False, metavar="[OWNER/NAME]")
@click.option(
    "--limit",
    type=click.IntRange(1, 100),
    default=30,
    show_default=True,
    metavar="N",
    help="How many of the most recently active pull requests to look at.",
)
@options.together(options.repo, options.policy, options.sources, options.formats("text", "json"))
def command(
    repository: str | None,
    limit: int,
    repo: str,
    policy: str | None,
    sources: options.Sources,
    format_name: str,
) -> None:
    """Judge recent pull requests that upstream's verifier has ruled on, and list the differences.

    Without OWNER/NAME, it takes the clone's remote. Nothing is posted.
    """
    host = find_host()
    name = repository or os.environ.get("GITHUB_REPOSITORY") or remote_name(GitRepository(repo))
    name = (name or "").removeprefix(f"{host.server}/").removesuffix("/").removesuffix(".git")
    if not re.fullmatch(REPOSITORY, name, re.ASCII):
        raise InputError("name the repository on GitHub as OWNER/NAME")
    request = Request(repository=name, number=0, as_of=local.today(), policy=policy, preview=True)
    with closing(Api(host)) as api, closing(Clone(host, name)) as clone:
        gate = Gate(api, clone, Outside(sources=sources), request, output.say)
        try:
            pulls = recent_pulls(api, name, limit)
        except Refused as refusal:
            raise InputError(f"{refusal.reason}. Check the name and the token.") from None
        found = [each for pull in tracked(pulls, "Comparing") if (each := compared(gate, pull))]
    if format_name == "json":
        listing = list(map(_data, found))
        click.echo(dumped({"schema": SCHEMA, "looked_at": len(pulls), "pulls": listing}), nl=False)
    else:
        click.echo("\n".join(without_commands(printable(it)) for it in _lines(found, len(pulls))))


def _data(each: Comparison) -> Json:
    return {
        "number": each.pull.number,
        "title": each.pull.title,
        "ours": each.ours,
        "upstream": each.theirs,
        "url": each.url,
        "other_commit": each.is_other_commit,
        "differences": list(map(asdict, each.differences)),
    }


def _lines(found: Sequence[Comparison], total: int) -> Iterator[str]:
    if found:
        yield f"{'Pull':<8}{'Ours':<7}{'Upstream':<11}Title"
    for each in found:
        title = shortened(each.pull.title, 70)
        yield f"#{each.pull.number:<7}{each.ours:<7}{each.theirs:<11}{title}"
        if each.is_other_commit:
            yield "        Upstream assessed an earlier commit."
        for one in each.differences:
            rule = f"Rule {one.number} ({one.check or 'no check'})"
            said = f"{rule}: ours {one.ours}, upstream {one.theirs}. {shortened(one.summary, 200)}"
            yield f"        {said.rstrip()}"
    differing = sum(bool(each.differences) for each in found)
    yield (
        f"Upstream's verifier ruled on {len(found)} of {counted(total, 'pull request')}. "
        f"We differ on a rule in {differing}."
    )
