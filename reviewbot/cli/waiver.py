"""`reviewbot waiver`."""

from pathlib import Path
from typing import Any

import click

from reviewbot.cli import local, options, output
from reviewbot.errors import InputError
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.worktree import top_folder
from reviewbot.location import Location
from reviewbot_checks.engine_patches.new_waiver import new_waiver
from reviewbot_checks.engine_patches.patchers import PENDING, waiver_path


@click.command("waiver")
@options.together(options.repo, options.base, options.head, options.pr, options.rules)
@click.option("--print", "only_print", is_flag=True, help="Print it instead of writing the file.")
def command(only_print: bool, **change: Any) -> None:
    """Start docs/waiver/<PR>.md with the patches of a change filled in.

    Without --pr it is named PENDING.md, until the pull request has a number.
    """
    facts = local.local_facts(**change)
    if (text := new_waiver(facts)) is None:
        output.say("No patch of this change needs a new waiver, so none was started.")
        return
    if only_print:
        click.echo(text, nl=False)
        return
    if (root := top_folder(GitRepository(change["repo"]))) is None:
        raise InputError("a bare clone has no folder to write into: use --print")
    path = waiver_path(facts)
    pending = Path(path).with_name(PENDING).as_posix()
    if path != pending and (root / pending).exists():
        raise InputError(f"is started already: rename it to `{path}`", Location(pending))
    _write_new(root.resolve(), path, text)
    rename = "" if facts.number else " Rename it after the pull request's number, once it has one."
    click.echo(f"Started {path}. Replace each TODO, then link it in the sign-off.{rename}")


def _write_new(root: Path, path: str, text: str) -> None:
    file = root / path
    if not file.parent.resolve().is_relative_to(root):
        raise InputError("a symbolic link leads out of the repository", Location(path))
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
    except FileExistsError:
        reason = "exists already, and was left as it is; --print shows what would be written"
        raise InputError(reason, Location(path)) from None
