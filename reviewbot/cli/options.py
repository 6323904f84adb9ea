"""The options that commands share."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import click

from reviewbot.evidence.outside import LocalSource

F = TypeVar("F", bound=Callable[..., Any])
Sources = dict[str, LocalSource]


def _ids(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    ids = [name.strip() for text in given for name in text.split(",") if name.strip()]
    if given and not ids:
        raise click.BadParameter("name at least one check")
    return ids or None


def to_day(_: click.Context, __: click.Parameter, given: str | None) -> date | None:
    try:
        return None if given is None else date.fromisoformat(given)
    except ValueError:
        raise click.BadParameter(f"{given!r} is not a date in the form YYYY-MM-DD") from None


def _sources(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Sources:
    sources = {}
    for text in given:
        name, equals, place = text.partition("=")
        if not (equals and place and name.count("/") == 1):
            raise click.BadParameter(f"{text!r} is not in the form OWNER/NAME=DIR[@REF]")
        # A folder's own name may hold an @.
        is_whole = "@" not in place or Path(place).expanduser().is_dir()
        folder, ref = (place, None) if is_whole else place.rsplit("@", 1)
        if not Path(folder).expanduser().is_dir():
            raise click.BadParameter(f"{folder!r} is not a folder")
        sources[name.lower()] = LocalSource(str(Path(folder).expanduser()), ref or None)
    return sources


def _check_ids(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    from reviewbot.policy.load import shipped_policy

    done, comma, start = typed.rpartition(",")
    return [done + comma + name for name in shipped_policy().checks if name.startswith(start)]


def _policies(_: click.Context, __: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from reviewbot.policy.load import shipped_names

    names = [name for name in shipped_names() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


repo = click.option(
    "--repo", type=click.Path(), default=".", metavar="DIR", help="The clone, which may be bare."
)
ref = click.option("--ref", metavar="REF", help="The commit. Default: the working tree.")
base = click.option("--base", metavar="REF", help="The target branch. Default: the default branch.")
head = click.option("--head", metavar="REF", help="The change. Default: the working tree.")
pr = click.option("--pr", type=click.IntRange(1), metavar="N", help="The pull request's number.")
signoff = click.option(
    "--signoff", type=click.File("rb"), metavar="FILE", help="The sign-off's text; - reads stdin."
)
signer = click.option("--signer", metavar="LOGIN", help="Who signs it.")
only = click.option(
    "--only",
    multiple=True,
    callback=_ids,
    shell_complete=_check_ids,
    metavar="ID,...",
    help="Run only these checks.",
)
as_of = click.option(
    "--as-of", callback=to_day, metavar="YYYY-MM-DD", help="Apply the rules of this day."
)
policy = click.option(
    "--policy",
    shell_complete=_policies,
    metavar="NAME|FILE",
    help="Default: the target branch's, else `inferencex`.",
)
offline = click.option("--offline", is_flag=True, help="Ask no outside service.")
sources = click.option(
    "--source",
    "sources",
    multiple=True,
    callback=_sources,
    metavar="OWNER/NAME=DIR[@REF]",
    help="A local clone in place of an upstream repository.",
)


def formats(*names: str) -> Callable[[F], F]:
    """`--format`, passed as `format_name`. The first is the default."""
    choice = click.Choice(names)
    return click.option("--format", "format_name", type=choice, default=names[0], help="Output.")


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


verdict_format = formats("text", "markdown", "json", "sarif")
rules = together(as_of, policy, offline, sources)
# The keywords of `local_facts`, and of `commit_facts`.
local_change = together(repo, base, head, pr, signoff, signer, rules)
local_commit = together(repo, ref, rules)
