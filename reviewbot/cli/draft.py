"""`reviewbot draft`."""

from dataclasses import replace
from typing import Any

import click

from reviewbot.cli import local, options, output
from reviewbot.errors import InputError
from reviewbot.escape import without_commands
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.report.draft import draft_of
from reviewbot.text import counted, decode_saved


@click.command("draft")
@click.argument("url", required=False)
@options.local_change
def command(url: str | None, **change: Any) -> None:
    """Write the sign-off for the pull request at URL, or for a change in a local clone.

    What was verified or does not apply is ticked, and the evidence is filled in. Every other box
    has a note that does not show once posted. --signoff keeps the details of an earlier sign-off.
    Nothing is posted.
    """
    earlier, signer = change.pop("signoff"), (change.pop("signer") or "").removeprefix("@")
    signoff = SignoffText(decode_saved(earlier.read()) if earlier else "", signer)
    if url is None:
        _write(local.local_facts(**change), signoff)
        return
    if change["repo"] != "." or change["base"] or change["head"] or change["pr"]:
        raise InputError("give either a URL, or --repo, --base, --head and --pr")
    from reviewbot.evidence.github.access import token_login
    from reviewbot.gate.facts import pull_facts

    day = change["as_of"] or local.today()
    with pull_facts(url, day, change["policy"], change["offline"], change["sources"]) as facts:
        _write(facts, signoff if signer else replace(signoff, signer=token_login()))


def _write(facts: Facts, signoff: SignoffText) -> None:
    draft = draft_of(facts, signoff)
    click.echo(without_commands(draft.text), nl=False)
    left = counted(len(draft.unticked), "box is", "boxes are")
    output.say(f"{left} left for you, each with a note. Nothing was posted.")
