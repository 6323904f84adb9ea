"""`reviewbot gate`: handle one GitHub Actions event."""

import os
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from reviewbot.cli import local, options, output
from reviewbot.cli.main import OUTAGE
from reviewbot.errors import InputError, ServiceError
from reviewbot.evidence.bundle import Bundle, Request, write_bundle
from reviewbot.evidence.github.api import Api, Refused
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.outside import Outside
from reviewbot.gate import job
from reviewbot.gate.events import ROUNDS, tasks_of
from reviewbot.gate.rounds import make_round
from reviewbot.gate.run import Gate
from reviewbot.gate.tasks import Judged, handle
from reviewbot.policy.load import read_file


@click.command("gate")
@click.option(
    "--bundles",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write an evidence bundle here for each pull request.",
)
@options.together(options.policy, options.sources)
def command(bundles: Path | None, policy: str | None, sources: options.Sources) -> None:
    """Judge the pull requests that an Actions event concerns, and publish the outcome.

    The commit status is the gate, so this exits with 0 for a rejection too.
    """
    repository, event = _variable("GITHUB_REPOSITORY"), _variable("GITHUB_EVENT_NAME")
    payload = read_file(_variable("GITHUB_EVENT_PATH"))
    if payload is None:
        raise InputError("GITHUB_EVENT_PATH names no file")
    host = find_host()
    if host.token is None:
        raise InputError("the gate needs a token in GITHUB_TOKEN")
    request = Request(repository=repository, number=0, as_of=local.today(), policy=policy)
    save = partial(_save, bundles) if bundles else None
    with closing(Api(host)) as api, closing(Clone(host, repository)) as clone:
        gate = Gate(api, clone, Outside(sources=sources), request, output.say, save)
        try:
            states = [_show(judged) for judged in _judged(gate, event, payload)]
        except Refused as refusal:
            raise ServiceError(refusal.reason) from None
    if "error" in states and event not in ROUNDS:
        raise click.exceptions.Exit(OUTAGE)


def _judged(gate: Gate, event: str, payload: bytes) -> Iterator[Judged]:
    if event in ROUNDS:
        yield from make_round(gate, after_push=event == "push")
        return
    tasks = tasks_of(event, payload, gate.api, gate.request.repository, gate.request.policy)
    if not tasks:
        output.say("This event concerns no open pull request.")
    yield from filter(None, (handle(gate, task) for task in tasks))


def _show(judged: Judged) -> str:
    """Returns the state that was ruled."""
    pull, ruling, is_trial = judged
    output.say(f"Pull request {pull.number}: {ruling.state}. {ruling.description}")
    for line in job.annotations(ruling):
        click.echo(line)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(job.summary(ruling, pull, is_trial))
    return ruling.state


def _save(folder: Path, pull: Pull, bundle: Bundle) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_bundle(folder / f"pr-{pull.number}-{pull.head[:12]}.json.gz", bundle)


def _variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise InputError(f"{name} is not set. Outside GitHub Actions, use `reviewbot verify`.")
    return value
