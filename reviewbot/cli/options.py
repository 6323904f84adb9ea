"""The options that commands share, and the facts of a local run that they lead to."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

import click

from reviewbot.cli.main import OUTAGE, REJECTED
from reviewbot.engine.finding import Status
from reviewbot.engine.verdict import Verdict
from reviewbot.errors import InputError
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.evidence.tree import Tree
from reviewbot.evidence.worktree import DIRTY, default_branch, working_tree
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.policy.load import load_policy
from reviewbot.policy.model import Policy
from reviewbot.report.escape import printable, without_commands
from reviewbot.report.formats import render
from reviewbot.text import decode_saved, listed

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


repo = click.option("--repo", default=".", metavar="DIR", help="The clone, which may be bare.")
ref = click.option("--ref", metavar="REF", help="The commit. Default: the working tree.")
base = click.option("--base", metavar="REF", help="The target branch. Default: the default branch.")
head = click.option("--head", metavar="REF", help="The change. Default: the working tree.")
pr = click.option("--pr", type=click.IntRange(1), metavar="N", help="The pull request's number.")
signoff = click.option(
    "--signoff", type=click.File("rb"), metavar="FILE", help="The sign-off's text; - reads stdin."
)
signer = click.option("--signer", metavar="LOGIN", help="Who signs it.")
only = click.option(
    "--only", multiple=True, callback=_ids, metavar="ID,...", help="Run only these checks."
)
as_of = click.option(
    "--as-of", callback=to_day, metavar="YYYY-MM-DD", help="Apply the rules of this day."
)
policy = click.option(
    "--policy", metavar="NAME|FILE", help="Default: the target branch's, else `inferencex`."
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


def today() -> date:
    return datetime.now(UTC).date()


def say(progress: str) -> None:
    """A line for standard error, which leaves the report on standard output alone."""
    click.echo(without_commands(printable(progress)), err=True)


def local_facts(
    repo: str = ".",
    base: str | None = None,
    head: str | None = None,
    pr: int | None = None,
    signoff: IO[bytes] | None = None,
    signer: str | None = None,
    as_of: date | None = None,
    policy: str | None = None,
    offline: bool = False,
    sources: Sources | None = None,
) -> Facts:
    """The facts of a change in a clone."""
    if signoff and not signer:
        raise InputError("--signoff needs --signer, the login of its author")
    repository = GitRepository(repo)
    if head is None and pr and repository.is_bare:
        head = f"refs/pull/{pr}/head"
    branch = base or default_branch(repository)
    target = repository.tree(repository.resolve(branch))
    if base is None:
        say(f"Base: {branch} at {target.commit[:9]}. Name another with --base.")
    head_tree = _tree(repository, head)
    fork = repository.merge_base(target.commit, head_tree.commit.removesuffix(DIRTY))
    chosen = load_policy(policy, target.read)
    return Facts(
        policy=chosen,
        as_of=as_of or today(),
        repository=repository,
        target_tree=target,
        base_tree=repository.tree(fork),
        head_tree=head_tree,
        outside=_outside(chosen, offline, sources or {}),
        number=pr,
        signoff=SignoffText(decode_saved(signoff.read()), signer.removeprefix("@"))
        if signoff and signer
        else None,
    )


def commit_facts(
    repo: str,
    ref: str | None,
    as_of: date | None,
    policy: str | None,
    offline: bool,
    sources: Sources,
) -> Facts:
    """The facts of one commit, in which every config counts as submitted."""
    repository = GitRepository(repo)
    tree = _tree(repository, ref)
    chosen = load_policy(policy, tree.read)
    outside = _outside(chosen, offline, sources)
    day = as_of or today()
    return Facts(chosen, day, repository, tree, tree, tree, outside, audit=True)


def _outside(policy: Policy, offline: bool, sources: Sources) -> Outside:
    read = [
        policy.recipes.repository,
        *(one.repository for one in policy.cookbook.engines.values()),
    ]
    for name in sorted(sources.keys() - {each.lower() for each in read}):
        say(f"--source {name} is not used: only {listed(read)} are read.")
    return Outside(offline, sources)


def _tree(repository: GitRepository, ref: str | None) -> Tree:
    return working_tree(repository) if ref is None else repository.tree(repository.resolve(ref))


def exit_code(verdict: Verdict) -> int:
    if verdict.status is not Status.FAIL:
        return 0
    return OUTAGE if verdict.is_outage else REJECTED


def finish(verdict: Verdict, format_name: str) -> NoReturn:
    """Print the verdict, and leave with its exit code."""
    click.echo(render(verdict, format_name), nl=False)
    raise click.exceptions.Exit(exit_code(verdict))
