"""`reviewbot verify`: judge a pull request on GitHub."""

from contextlib import closing
from datetime import date
from pathlib import Path
from typing import NoReturn

import click

from reviewbot.cli import local, options, output
from reviewbot.errors import InputError
from reviewbot.evidence.bundle import Request, require_replaceable, write_bundle
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.reads import read_pull
from reviewbot.evidence.github.url import parse_url
from reviewbot.evidence.outside import Outside
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.run import Gate
from reviewbot.gate.sequence import failing_closed, judge_and_publish
from reviewbot.report.plot import require_plotting, write_plot


@click.command("verify")
@click.argument("url")
@click.option("--post", is_flag=True, help="Publish the comment and the commit status.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the evidence to a bundle, for `reviewbot replay`.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Draw the sweep's curves over the published ones, as PNG, SVG or PDF.",
)
@options.together(options.only, options.rules, options.verdict_format)
def command(
    url: str,
    post: bool,
    save: Path | None,
    plot: Path | None,
    only: list[str] | None,
    as_of: date | None,
    policy: str | None,
    offline: bool,
    sources: options.Sources,
    format_name: str,
) -> None:
    """Judge the pull request, or the sign-off comment, at URL. It needs no clone.

    The token comes from GITHUB_TOKEN, GH_TOKEN or `gh auth token`. With --offline, the pull request
    is still read, but no dashboard, model hub, image registry or other repository is.
    """
    # An earlier day would switch off each rule that has started since.
    if post and (only or offline or as_of):
        raise InputError(
            "--post publishes whole verdicts only: leave out --only, --offline and --as-of"
        )
    if plot:
        require_plotting(plot)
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
    if save:
        require_replaceable(save)
    keep = (lambda _, bundle: write_bundle(save, bundle)) if save else None
    with closing(Api(host)) as api:
        pull = read_pull(api, address)
        with closing(Clone(host, pull.repository)) as clone:
            gate = Gate(api, clone, outside, request, output.say, keep)
            visit = gate.visit(pull)
            if post:
                status = gate.status(visit)
                # A mistyped option is no reason to touch the status.
                with failing_closed(status, pull, harmless=(InputError,)):
                    ruling = judge_and_publish(gate, visit, status)
            else:
                ruling = gate.judge(visit)
    if plot and ruling.shown.charts:
        write_plot(ruling.shown.charts, plot)
    elif plot:
        output.say(f"{plot} was not written: `pareto` read no results of a sweep.")
    conclude(ruling, format_name)


def conclude(ruling: Ruling, format_name: str) -> NoReturn:
    if ruling.obstacle:
        raise InputError(ruling.obstacle)
    for note in ruling.notes:
        output.say(note)
    output.say(f"Gate: {ruling.state}. {ruling.description}.")
    output.finish(ruling.shown, format_name, ruling.steps)
