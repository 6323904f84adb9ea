"""`reviewbot gate`: handle one GitHub Actions event."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from reviewbot.cli import local, options, output
from reviewbot.cli.main import OUTAGE
from reviewbot.errors import InputError, ServiceError
from reviewbot.evidence.bundle import Bundle, Request, write_bundle
from reviewbot.evidence.github.api import Api, Refused
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.url import Address
from reviewbot.evidence.github.visit import find_pull
from reviewbot.evidence.outside import Outside
from reviewbot.gate import job
from reviewbot.gate.events import Task, tasks_of
from reviewbot.gate.publish import Publisher
from reviewbot.gate.sequence import rule_on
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
    """Judge the pull request that an Actions event concerns, and publish the outcome.

    The commit status is the gate, so this exits with 0 for a rejection too.
    """
    repository, event = _variable("GITHUB_REPOSITORY"), _variable("GITHUB_EVENT_NAME")
    payload = read_file(_variable("GITHUB_EVENT_PATH"))
    if payload is None:
        raise InputError("GITHUB_EVENT_PATH names no file")
    host = find_host()
    if host.token is None:
        raise InputError("the gate needs a token in GITHUB_TOKEN")
    with closing(Api(host)) as api:
        try:
            tasks = tasks_of(event, payload, api, repository, policy)
        except Refused as refusal:
            raise ServiceError(refusal.reason) from None
        if not tasks:
            output.say("This event concerns no open pull request.")
        states = []
        for task in tasks:
            today = local.today()
            request = Request(repository=repository, number=task.number, as_of=today, policy=policy)
            states.append(_handle(api, task, request, Outside(sources=sources), bundles))
    if "error" in states:
        raise click.exceptions.Exit(OUTAGE)


def _handle(
    api: Api, task: Task, request: Request, outside: Outside, bundles: Path | None
) -> str | None:
    """Returns the state that the gate ruled, if it judged."""
    pull = find_pull(api, Address(request.repository, request.number), outside.ledger)
    publisher = Publisher(api, pull, output.say, task.queued)
    if not task.is_manual and (pull.is_draft or not pull.is_open):
        publisher.status("pending", "A draft is not judged")
        output.say(f"Pull request {pull.number} is {'a draft' if pull.is_open else 'closed'}.")
        return None
    save = (
        partial(_save, bundles / f"pr-{pull.number}-{pull.head[:12]}.json.gz") if bundles else None
    )
    ruling = rule_on(api, pull, request, outside, save, publisher)
    output.say(f"Pull request {pull.number}: {ruling.state}. {ruling.description}")
    for line in job.annotations(ruling):
        click.echo(line)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(job.summary(ruling, pull))
    return ruling.state


def _save(path: Path, bundle: Bundle) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bundle(path, bundle)


def _variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise InputError(f"{name} is not set. Outside GitHub Actions, use `reviewbot verify`.")
    return value
