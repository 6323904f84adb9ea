"""`reviewbot verify`: judge a pull request on GitHub."""

from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from reviewbot.cli import local, options, output
from reviewbot.errors import InputError
from reviewbot.evidence.bundle import Request, write_bundle
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.url import parse_url
from reviewbot.evidence.github.visit import find_pull
from reviewbot.evidence.outside import Outside
from reviewbot.gate.publish import Publisher
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.sequence import rule_on


@click.command("verify")
@click.argument("url")
@click.option("--post", is_flag=True, help="Publish the comments and the commit status.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the evidence to a bundle, for `reviewbot replay`.",
)
@options.together(options.only, options.rules, options.verdict_format)
def command(
    url: str,
    post: bool,
    save: Path | None,
    only: list[str] | None,
    as_of: date | None,
    policy: str | None,
    offline: bool,
    sources: options.Sources,
    format_name: str,
) -> None:
    """Judge the pull request, or the sign-off comment, at URL. It needs no clone.

    The token comes from GITHUB_TOKEN, GH_TOKEN or `gh auth token`. With --offline, the pull request
    is still read, but no model hub, image registry or other repository is.
    """
    # An earlier day would switch off each rule that has started since.
    if post and (only or offline or as_of):
        raise InputError(
            "--post publishes whole verdicts only: leave out --only, --offline and --as-of"
        )
    host, outside = find_host(), Outside(offline, sources)
    address = parse_url(url, host.server)
    if post and host.token is None:
        raise InputError("--post needs a token: set GITHUB_TOKEN, or run `gh auth login`")
    request = Request(
        repository=address.repository,
        number=address.number,
        comment=address.comment,
        as_of=as_of or local.today(),
        policy=policy,
        only=tuple(only) if only else None,
        offline=offline,
        preview=True,
    )
    with closing(Api(host)) as api:
        pull = find_pull(api, address, outside.ledger)
        # A mistyped option is no reason to touch the status.
        publisher = Publisher(api, pull, output.say, harmless=(InputError,)) if post else None
        keep = partial(write_bundle, save) if save else None
        ruling = rule_on(api, pull, request, outside, keep, publisher)
    conclude(ruling, format_name)


def conclude(ruling: Ruling, format_name: str) -> NoReturn:
    if ruling.obstacle:
        raise InputError(ruling.obstacle)
    for remark in ruling.remarks:
        output.say(remark)
    output.say(f"Gate: {ruling.state}. {ruling.description}.")
    output.finish(ruling.shown, format_name)
